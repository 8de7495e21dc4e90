"""Redis, through Celery. A message holds no work: it only tells a worker to look at a queue's rows.

So a message may be lost or delivered twice, and Redis needs no persistence.
"""

import logging
import time
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.conf import settings

from common.errors import ProofdeskError

if TYPE_CHECKING:
    from celery import Celery
    from redis import Redis

TASK = "proofdesk.work"

_TIMEOUTS = {"socket_timeout": 1, "socket_connect_timeout": 1}
_REST_SECONDS = 10
_resting_until: dict[str, float] = {}

log = logging.getLogger("proofdesk.broker")


def ring(queue: str) -> bool:
    """Never raises. After a failure it stops trying for a while, so that a dead Redis slows no page."""
    url = settings.REDIS_URL
    if time.monotonic() < _resting_until.get(url, 0):
        return False
    try:
        celery_app(url).send_task(TASK, args=[queue], queue=queue, retry=False)
    except Exception as error:  # Kombu, the Redis client and the socket each raise their own.
        _resting_until[url] = time.monotonic() + _REST_SECONDS
        log.warning("Redis cannot be reached (%s). Work is kept, and starts when it is back.", error)
        return False
    return True


@cache
def celery_app(url: str) -> "Celery":
    from celery import Celery

    app = Celery("proofdesk", broker=_verified(url))
    app.conf.update(
        accept_content=["json"],
        task_serializer="json",
        task_ignore_result=True,
        broker_connection_timeout=1,
        broker_transport_options={**_TIMEOUTS, "max_retries": 0},
    )
    return app


@cache
def redis_client(url: str) -> "Redis":
    from redis import Redis
    from redis.backoff import NoBackoff
    from redis.retry import Retry

    try:
        return Redis.from_url(_verified(url), retry=Retry(NoBackoff(), 0), **_TIMEOUTS)
    except ValueError as error:
        raise ProofdeskError(f"REDIS_URL cannot be read: {error}") from None


def _verified(url: str) -> str:
    """Kombu checks no certificate unless it is told to, and the URL's own options overrule all others."""
    parts = urlsplit(url)
    if parts.scheme != "rediss":
        return url
    options = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}
    if settings.PROOFDESK_CA_FILE:
        options["ssl_ca_certs"] = settings.PROOFDESK_CA_FILE
    return parts._replace(query=urlencode(options | dict(parse_qsl(parts.query)))).geturl()
