"""Keeps model work in the database, so that none of it is done or paid for twice."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from django.conf import settings

from common.models import CachedVerdict, Job, ModelCall

if TYPE_CHECKING:
    from common.chat import Call

_KEYS_A_QUERY = 500


class JobLedger:
    """A job's model calls. When the job runs again, its finished calls are answered from here."""

    def __init__(self, job: Job) -> None:
        self.job = job

    def recall(self, key: str) -> str | None:
        accepted = ModelCall.objects.filter(job=self.job, key=key, error="")
        return accepted.values_list("reply", flat=True).last()

    def record(self, call: "Call") -> None:
        ModelCall.objects.create(
            job=self.job,
            key=call.key,
            role=call.role,
            purpose=storable(call.purpose),
            model=call.model,
            prompt=storable(json.dumps(call.messages, ensure_ascii=False)),
            reply=storable(call.reply),
            error=storable(call.error),
            prompt_tokens=call.prompt_tokens,
            completion_tokens=call.completion_tokens,
            seconds=call.seconds,
        )
        if (
            not call.error and self.job.attempts > 1
        ):  # The work has advanced, so its earlier waits are forgiven.
            self.job.attempts = 1
            Job.objects.filter(pk=self.job.pk, lease=self.job.lease).update(attempts=1)


class VerdictCache:
    def get_many(self, keys: Iterable[str]) -> dict[str, Any]:
        wanted = {_digest(key): key for key in keys}
        digests = list(wanted)
        found = {}
        for start in range(0, len(digests), _KEYS_A_QUERY):
            rows = CachedVerdict.objects.filter(key__in=digests[start : start + _KEYS_A_QUERY])
            found.update({wanted[key]: json.loads(value) for key, value in rows.values_list("key", "value")})
        return found

    def set_many(self, values: Mapping[str, Any]) -> None:
        # In key order, so that two workers' inserts cannot deadlock.
        rows = sorted((_digest(key), json.dumps(value)) for key, value in values.items())
        verdicts = [CachedVerdict(key=key, value=value) for key, value in rows]
        CachedVerdict.objects.bulk_create(verdicts, ignore_conflicts=True)


def cost_of(calls: Iterable[ModelCall]) -> float | None:
    """None unless every model that was called has a price."""
    total = 0.0
    for call in calls:
        if call.model not in settings.PROOFDESK_PRICES:
            return None
        price_in, price_out = settings.PROOFDESK_PRICES[call.model]
        total += (call.prompt_tokens * price_in + call.completion_tokens * price_out) / 1e6
    return total if settings.PROOFDESK_PRICES else None


def storable(text: str) -> str:
    """PostgreSQL holds no NUL, and no database holds half a surrogate pair."""
    return text.replace("\0", "").encode(errors="replace").decode()


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()
