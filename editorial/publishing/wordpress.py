"""Sending a piece to WordPress as a draft: only once, and never over a person's edits."""

import hashlib
from collections.abc import Callable, Collection
from dataclasses import dataclass
from html import escape, unescape
from typing import Any, TypeVar

import httpx
from django.conf import settings

from common.errors import ProofdeskError, TemporaryError
from common.network import call_service, is_loopback, retry_after
from common.urls import is_web

Result = TypeVar("Result")

SECONDS = 30.0
_POSTS = "/wp/v2/posts"
_EDITABLE = ("draft", "pending")
_STATES = {"publish": "published", "future": "scheduled", "private": "published privately"}


@dataclass(frozen=True)
class Post:
    id: int
    link: str
    fingerprint: str
    """Of its title and text as WordPress keeps them."""


class LeftAlone(ProofdeskError):
    """The post is live, or somebody has worked on it in WordPress."""


class _NoApi(ProofdeskError):
    def __init__(
        self, cause: str = "did not answer as WordPress does. Check it, and that the REST API is on"
    ) -> None:
        super().__init__(f"WORDPRESS_URL {cause}.")


@dataclass(frozen=True)
class _Api:
    pretty: bool
    """Only a site with pretty permalinks answers at /wp-json."""

    def call(self, method: str, route: str, query: dict[str, str] | None = None, json: Any = None) -> Any:
        """The JSON reply, or None for a post that does not exist."""
        site = site_address()
        url, routing = (f"{site}wp-json{route}", {}) if self.pretty else (site, {"rest_route": route})
        try:
            reply = call_service(
                method,
                url,
                seconds=SECONDS,
                params=routing | (query or {}),
                json=json,
                auth=(settings.WORDPRESS_USER.strip(), settings.WORDPRESS_PASSWORD.strip()),
                headers={"Cache-Control": "no-cache"},
            )
        except ConnectionError as error:
            raise TemporaryError(
                f"WordPress could not be reached: {error}. Sending again will not make a second post."
            ) from None
        try:
            body = reply.json()
        except ValueError:
            body = None
        if reply.is_success and body is not None:
            return body
        error_body = body if isinstance(body, dict) else {}
        if method == "GET" and error_body.get("code") == "rest_post_invalid_id":
            return None
        raise _failure(reply, error_body)


def wordpress_is_set() -> bool:
    return bool(settings.WORDPRESS_URL and settings.WORDPRESS_USER and settings.WORDPRESS_PASSWORD)


def send_draft(
    *,
    title: str,
    html: str,
    marker: str,
    post_id: int | None = None,
    ours: Collection[str] = (),
    before_writing: Callable[[str, str], object] = lambda found, sent: None,
) -> Post:
    """Create the piece's draft, or update the one it has. `marker` is unique to the draft and never changes.

    WordPress has no idempotency key, so the post carries a token made from the marker, and is looked
    for before one is created. Two sends of one piece must not run at the same moment.

    A post is written over only if its fingerprint is among `ours`. As a reply may be lost, `before_writing`
    is given the two fingerprints that the post can have afterwards.
    """
    token = f"proofdesk-{hashlib.sha256(marker.encode()).hexdigest()[:24]}"
    # WordPress prints titles unescaped, and runs whatever stands in square brackets as a shortcode.
    title, html = escape(title, quote=False), html.replace("[", "&#091;").replace("]", "&#093;")
    # The token stands twice, as an editor's tools may drop either.
    fields = {"title": title, "content": f'<!-- {token} -->\n<div id="{token}">\n{html}\n</div>'}
    sent = _fingerprint(**fields)

    def send(api: _Api) -> Post:
        if not (found := _find(api, token, post_id)):
            before_writing("", sent)
            return _post(api.call("POST", _POSTS, json=fields | {"status": "draft"}))
        post = _post(found)
        _require_untouched(post, str(found.get("status")), {*ours, sent})
        before_writing(post.fingerprint, sent)
        # No status is sent, so this can never take down a post that was published a moment ago.
        return _post(api.call("POST", f"{_POSTS}/{post.id}", json=fields))

    return _by_either_route(send)


def try_password() -> None:
    """Ask for drafts, as a sending first does, and write nothing. Only those who may write posts can."""
    _by_either_route(lambda api: _find(api, "proofdesk-password-test", None))


def _by_either_route(use: Callable[[_Api], Result]) -> Result:
    try:
        return use(_Api(pretty=True))
    except _NoApi:
        return use(_Api(pretty=False))


def _require_untouched(post: Post, status: str, ours: set[str]) -> None:
    if status not in _EDITABLE:
        state = f"is already {_STATES.get(status, f'marked “{status}”')}"
    elif post.fingerprint not in ours:
        state = "may have been edited there since it was sent"
    else:
        return
    raise LeftAlone(
        f"This piece's WordPress post ({post.id}) {state}, so it was left as it is. "
        "Make the change in WordPress, or send the piece as a new draft."
    )


def _find(api: _Api, token: str, post_id: int | None) -> dict[str, Any] | None:
    """The post that carries the token; else the remembered one, from which an editor may have cut it."""
    query = {"search": token, "status": "any", "context": "edit", "orderby": "id", "order": "asc"}
    if not isinstance(listed := api.call("GET", _POSTS, query), list):
        raise _NoApi()
    try:
        found = [post for post in listed if token in post["content"]["raw"]]
        if found:
            return next((post for post in found if post["id"] == post_id), found[0])
        if post_id is None or (post := api.call("GET", f"{_POSTS}/{post_id}", {"context": "edit"})) is None:
            return None
        return None if post["status"] == "trash" else post
    except (LookupError, TypeError):
        raise _NoApi() from None


def _post(reply: Any) -> Post:
    try:
        link = str(reply["link"])
        kept = _fingerprint(reply["title"]["raw"], reply["content"]["raw"])
        return Post(int(reply["id"]), link if is_web(link) else "", kept)
    except (LookupError, TypeError, ValueError):
        raise _NoApi() from None


def _fingerprint(title: str, content: str) -> str:
    """WordPress's filter respells character references, and that is no edit."""
    return hashlib.sha256(repr([unescape(text).split() for text in (title, content)]).encode()).hexdigest()


def site_address() -> str:
    if not wordpress_is_set():
        raise ProofdeskError("Set WORDPRESS_URL, WORDPRESS_USER and WORDPRESS_PASSWORD to send to WordPress.")
    site = settings.WORDPRESS_URL.strip().partition("/wp-json")[0].partition("/wp-admin")[0].rstrip("/")
    try:
        url = httpx.URL(site)
        if url.scheme == "https" or (url.scheme == "http" and is_loopback(url.host)):
            return f"{site}/"
    except (httpx.InvalidURL, ValueError):
        pass
    raise ProofdeskError("WORDPRESS_URL must be a URL that starts with https://, to protect the password.")


def _failure(reply: httpx.Response, error: dict[str, Any]) -> ProofdeskError:
    status, code = reply.status_code, error.get("code")
    if code in ("incorrect_password", "invalid_username", "invalid_email"):
        return ProofdeskError(
            "WordPress did not accept WORDPRESS_USER and WORDPRESS_PASSWORD. The password must be an "
            "application password (Users, Profile, Application Passwords), not the one used to sign in."
        )
    # A visitor who asks for drafts is told that `status` is an invalid parameter.
    if status == 401 or (code == "rest_invalid_param" and "status" in str(error.get("message"))):
        return ProofdeskError(
            "WordPress treated the request as coming from a visitor. Check that WORDPRESS_PASSWORD is an "
            "application password of a user who may write posts. If it is, the web server is probably "
            "removing the Authorization header, or a plugin has turned application passwords off."
        )
    if status == 403:
        return ProofdeskError(
            "WordPress refused the request (HTTP 403). WORDPRESS_USER must be allowed to write and edit "
            "this post, and no firewall or plugin may block the REST API."
        )
    if status in (408, 429) or status >= 500:
        message = f"WordPress is having trouble (HTTP {status}). Sending again will not make a second post."
        return TemporaryError(message, retry_after(reply.headers))
    if 300 <= status < 400:
        return _NoApi("redirects. Set it to the site's final address")
    if status == 404 or not code:
        return _NoApi()
    return ProofdeskError(f"WordPress refused the post: {str(error.get('message') or code)[:300]}")
