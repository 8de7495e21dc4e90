from django.test import Client

from editorial.accounts.tokens import create_token


class Caller:
    """A program with a person's token. CSRF checks are on, as they are outside tests."""

    def __init__(self, person):
        headers = {"Authorization": f"Bearer {create_token(person, 'tests')}"}
        self.client = Client(enforce_csrf_checks=True, headers=headers)

    def get(self, path, **query):
        return self.client.get(f"/api/v1/{path}", query)

    def post(self, path, body=None, /, **fields):
        return self.client.post(f"/api/v1/{path}", body or fields, content_type="application/json")

    def upload(self, **parts):
        return self.client.post("/api/v1/assignments/with-files", parts)
