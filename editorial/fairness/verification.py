"""Whether the records of fairness still are what the audit log says they were."""

from collections.abc import Iterator

from common.models import AuditEvent
from editorial.fairness.models import LegalStep, Mark, Outcome, Record, Request


def fairness_faults() -> Iterator[str]:
    for model in (Mark, Request, Outcome, Record, LegalStep):
        # Listed first, so that a row made while this runs is not taken for a forgery.
        unlogged, name = set(model.objects.values_list("pk", flat=True)), str(model._meta.verbose_name)
        for event in AuditEvent.objects.filter(action=model.EVENT).order_by("number").iterator():
            key = event.detail.get("row")
            unlogged.discard(key)
            if (row := model.objects.filter(pk=key).first()) is None:
                yield f"{name.capitalize()} {key}, which event {event.number} recorded, is gone."
            elif row.digest() != event.detail.get("sha256"):
                yield f"{row} differs from what event {event.number} recorded."
        for key in sorted(unlogged):
            yield f"{name.capitalize()} {key} is not in the log."
