"""Whether anybody does the background work. Workers say so in Redis or, without it, in the home folder."""

import time
from pathlib import Path

from django.conf import settings

from common.broker import redis_client
from common.jobs import QUEUES

SCHEDULE = "schedule"
DUTIES = (*QUEUES, SCHEDULE)

_SILENCE_SECONDS = 20


def report_alive(duty: str) -> None:
    if settings.REDIS_URL:
        redis_client(settings.REDIS_URL).set(_key(duty), 1, ex=_SILENCE_SECONDS)
    else:
        _file(duty).touch()


def report_stopped() -> None:
    """For the embedded worker, which does every duty."""
    for duty in DUTIES:
        _file(duty).unlink(missing_ok=True)


def silent_duties() -> list[str] | None:
    """The duties that nobody has attended to lately, or None if Redis cannot be asked."""
    if not settings.REDIS_URL:
        return [duty for duty in DUTIES if not _is_recent(_file(duty))]
    from redis import RedisError

    try:
        signs = redis_client(settings.REDIS_URL).mget([_key(duty) for duty in DUTIES])
    except RedisError:
        return None
    return [duty for duty, sign in zip(DUTIES, signs, strict=True) if not sign]


def worker_fault() -> str:
    """What is wrong and how to mend it, or nothing when every duty is attended to."""
    silent = silent_duties()
    if silent is None:
        return "Redis does not answer. Start it, or correct REDIS_URL. Waiting work is kept."
    if not silent:
        return ""
    if not settings.REDIS_URL:
        return "No worker is running. Start `proofdesk serve`, which runs one."
    return f"No worker is running for: {', '.join(silent)}. Start `proofdesk worker {' '.join(silent)}`."


def _key(duty: str) -> str:
    return f"proofdesk:alive:{duty}"


def _file(duty: str) -> Path:
    return settings.PROOFDESK_HOME / f"{duty}.alive"


def _is_recent(file: Path) -> bool:
    try:
        return time.time() - file.stat().st_mtime < _SILENCE_SECONDS
    except FileNotFoundError:
        return False
