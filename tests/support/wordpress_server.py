"""The posts route of WordPress's REST API, on loopback."""

from base64 import b64encode

from tests.support.site_server import Page, SiteServer

USER, PASSWORD = "desk", "abcd EFGH 1234 ijkl"


def _error(status, code, message=""):
    return Page({"code": code, "message": message, "data": {"status": status}}, status)


class WordPressServer(SiteServer):
    """`posts` is by id. With `lose_next_reply`, the next write takes effect and the connection drops."""

    def __init__(self, *, pretty=True, strips_authorization=False):
        super().__init__({"*": self._answer})
        self.pretty = pretty
        self.strips_authorization = strips_authorization
        self.lose_next_reply = False
        self.posts = {}
        self._last_id = 0

    @property
    def settings(self):
        return {"WORDPRESS_URL": self.url(), "WORDPRESS_USER": USER, "WORDPRESS_PASSWORD": PASSWORD}

    def _answer(self, visit):
        route = visit.query.get("rest_route")
        if self.pretty and visit.path.startswith("/wp-json/"):
            route = visit.path.removeprefix("/wp-json")
        if not route:
            return Page("<h1>Nothing here</h1>", 404)
        if self.strips_authorization:
            if visit.method == "GET":
                return _error(400, "rest_invalid_param", "Invalid parameter(s): status")
            return _error(401, "rest_cannot_create")
        if visit.headers["Authorization"] != "Basic " + b64encode(f"{USER}:{PASSWORD}".encode()).decode():
            return _error(401, "incorrect_password")
        number = int(route.removeprefix("/wp/v2/posts").strip("/") or 0)
        if number and number not in self.posts:
            return _error(404, "rest_post_invalid_id")
        if visit.method == "POST":
            return self._write(number, visit.json)
        if number:
            return self._shown(number)
        return [
            self._shown(number)
            for number, post in self.posts.items()
            if visit.query["search"] in post["content"]
            and post["status"] != "trash"
            and visit.query.get("status", "publish") in ("any", post["status"])
        ]

    def _write(self, number, fields):
        status = 200 if number else 201
        if not number:
            number = self._last_id = self._last_id + 1
        self.posts.setdefault(number, {}).update(fields)
        if self.lose_next_reply:
            self.lose_next_reply = False
            return Page(raw=[])
        return Page(self._shown(number), status)

    def _shown(self, number):
        post = self.posts[number]
        link = self.url(f"/?p={number}")
        texts = {name: {"raw": post[name]} for name in ("title", "content")}
        return {"id": number, "link": link, "status": post["status"], **texts}
