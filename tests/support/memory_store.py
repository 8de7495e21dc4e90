"""A store with no database: uploads are given as bytes, and web pages go through the real fetcher."""

import hashlib
from datetime import UTC, datetime

from common.urls import is_web
from research.documents import Capture, Miss
from research.fetching import Fetcher, Request
from research.reading import Unreadable, read_document


class MemoryCache(dict):
    def get_many(self, keys):
        return {key: self[key] for key in keys if key in self}

    def set_many(self, values):
        self.update(values)


class MemoryStore:
    def __init__(self):
        self.uploads = {}
        self.public_names = {}
        self.documents = {}
        self.earlier = []
        self.asked = []

    def upload(self, name, body, *, confidential_as=None):
        """Returns the upload's URL. `confidential_as` marks it confidential, under that public name."""
        url = f"upload://files/{name}"
        self.uploads[url] = body.encode() if isinstance(body, str) else body
        if confidential_as is not None:
            self.public_names[url] = confidential_as
        return url

    def capture(self, urls):
        self.asked += urls
        found = {url: self._read(url, self.uploads[url], url) for url in urls if not is_web(url)}
        if web := [url for url in urls if is_web(url)]:
            with Fetcher() as fetcher:
                replies = fetcher.fetch_all([Request(url) for url in web])
            for url, reply in zip(web, replies, strict=True):
                missed = isinstance(reply, Miss)
                found[url] = (
                    reply if missed else self._read(url, reply.body, reply.final_url, reply.content_type)
                )
        return [found[url] for url in urls]

    def read_ahead(self, urls):
        pass

    def document(self, snapshot_hash):
        return self.documents[snapshot_hash]

    def earlier_claims(self, query, limit):
        return self.earlier[:limit]

    def _read(self, url, body, final_url, content_type=""):
        digest = hashlib.sha256(body).hexdigest()
        try:
            if digest not in self.documents:
                self.documents[digest] = read_document(body, url=final_url, content_type=content_type)
        except Unreadable as error:
            return Miss(url=url, kind=error.kind, reason=str(error))
        return Capture(
            url=url,
            final_url=final_url,
            snapshot_hash=digest,
            retrieved_at=datetime.now(UTC),
            document=self.documents[digest],
            confidential=url in self.public_names,
            public_name=self.public_names.get(url) or None,
        )
