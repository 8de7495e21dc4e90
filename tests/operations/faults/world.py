"""What lies outside the desk: a model, sites, and PostgreSQL and Redis if the desk uses them."""

import json
import os
import random
import time
from collections import Counter
from contextlib import ExitStack

from tests.operations.services import PostgreSQL, Redis
from tests.support import scripted_researcher, scripted_writer
from tests.support.chat_server import ChatServer, Reply
from tests.support.site_server import Page, SiteServer

PATIENCE = 3
"""Seconds that the workers wait for the model."""
SITE_PATIENCE = 12
"""Longer, as the first fetches are made while every worker is still starting."""

_PAGES = {
    "terms.md": "# {0} Terms of Service\n\n## Closing your account\n\nWhen you close your account, we "
    "permanently delete your recordings, and they can no longer be recovered by you or by {0}.\n",
    "privacy.md": "# {0} Privacy Policy\n\n## How long we keep it\n\nOur backup systems may keep copies of "
    "your deleted recordings for up to one year after you close your account.\n",
}
_MODEL_FAULTS = {
    "model hung": Reply({}, delay=60),
    "model failed": Reply(status=500, error={"message": "Overloaded."}),
    "model asked for a pause": Reply(
        status=429, error={"message": "Slow down."}, headers={"Retry-After": "1"}
    ),
    "model refused the key": Reply(status=401, error={"message": "Bad key."}),
}
_SITE_FAULTS = {"site hung": Page(delay=60), "site failed": Page("Down", 503), "site hung up": Page(raw=[])}


def answer(request):
    writing = scripted_writer.is_for_writing(request)
    return (scripted_writer if writing else scripted_researcher).competent(request)


class World:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.stormy = False
        self.shaky_companies = set()
        self.faults = Counter()
        self.prompts = []
        """When each prompt reached the model."""
        self.postgresql = self.redis = None

    def __enter__(self):
        self._stack = ExitStack()
        self.model = self._stack.enter_context(ChatServer(self._reply, delay=0.1))
        self.site = self._stack.enter_context(SiteServer({"/robots.txt": "", "*": self._page}, delay=0.05))
        self.settings = self.model.settings | {
            "PROOFDESK_FETCH_ALLOW": self.site.host,
            "PROOFDESK_MODEL_TIMEOUT": str(PATIENCE),
            "PROOFDESK_LEASE_SECONDS": "3",
        }
        if os.environ["FAULTS_ON"] == "services":
            self.postgresql = self._stack.enter_context(PostgreSQL())
            self.redis = self._stack.enter_context(Redis())
            self.settings |= {"DATABASE_URL": self.postgresql.new_database(), "REDIS_URL": self.redis.url}
        return self

    def __exit__(self, *exception):
        self._stack.close()

    def sources(self, company):
        return [self.site.url(f"/{company}/{name}") for name in _PAGES]

    def _reply(self, request):
        self.prompts.append((json.dumps(request.messages, ensure_ascii=False), time.time()))
        return self._fault(_MODEL_FAULTS, 0.12) or answer(request)

    def _page(self, visit):
        _, company, name = visit.path.split("/")
        return self._fault(_SITE_FAULTS, 0.3 * (company in self.shaky_companies)) or _PAGES[name].format(
            company
        )

    def _fault(self, faults, chance):
        if self.stormy and self.random.random() < chance:
            name = self.random.choice(list(faults))
            self.faults[name] += 1
            return faults[name]
        return None
