"""Who is calling, and how often they may."""

from time import time
from typing import Any

from django.contrib.auth.models import User
from django.core.cache import cache
from django.http import HttpRequest
from ninja.security import HttpBearer
from ninja.throttling import BaseThrottle

from editorial.accounts.tokens import token_owner

REQUESTS_A_MINUTE = 600


class Caller(HttpRequest):
    """A request that has shown a token."""

    auth: User


class Token(HttpBearer):
    """The only way in. A browser's session counts for nothing, so no other site can borrow it."""

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return token_owner(token.strip())


class RateLimit(BaseThrottle):
    """Counts by person and clock minute. Ninja's own throttles keep state that threads would share."""

    def allow_request(self, request: Any) -> bool:
        key = f"api:{request.auth.pk}:{time() // 60:.0f}"
        cache.add(key, 0, timeout=120)
        return cache.incr(key) <= REQUESTS_A_MINUTE

    def wait(self) -> float:
        return 60 - time() % 60
