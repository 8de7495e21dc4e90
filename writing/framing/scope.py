"""What was reviewed, and when."""

import re
from collections import Counter
from datetime import date, datetime

from common.brief import Brief
from common.english.wording import listed, lists_only, plural
from research.handoff import Handoff
from writing.evidence import Evidence, document_kind

CAVEAT = "This review reports what the documents say; it did not test whether that holds in practice."

_UNNAMED_SCOPE = "This review sets out what the documents say on the question."
_SCOPE = re.compile(r"This review (?:compares|sets out) what the documents say about (.+)\.")
_MATERIAL = re.compile(
    r"The material(?:(?:,| was) first read on (?P<day>\d\d? \w+ \d{4}),?)?(?: includes (?P<kinds>.+))?\."
)


def opening_sentences(brief: Brief, handoff: Handoff) -> list[str]:
    """They count nothing and rest on no single record, so that a withdrawal leaves them true."""
    subjects = Evidence(handoff, brief.subjects).subjects
    verb = "compares" if len(subjects) > 1 else "sets out"
    scope = (
        f"This review {verb} what the documents say about {listed(subjects)}." if subjects else _UNNAMED_SCOPE
    )
    records = Counter(plural(document_kind(source)) for source in handoff.sources if not source.confidential)
    common = [kind for kind, count in records.most_common() if count > 1 and kind != "documents"]
    if len(common) == 1 < len(records):
        common = []  # One kind alone would read as the only kind.
    kinds = listed([kind for kind in common if not any(other.endswith(f" {kind}") for other in common)][:3])
    if not (days := _days(handoff)):
        return [scope, f"The material includes {kinds}."] if kinds else [scope]
    read = f"first read on {min(days).day} {min(days):%B %Y}"
    return [scope, f"The material, {read}, includes {kinds}." if kinds else f"The material was {read}."]


def is_scope(text: str, evidence: Evidence) -> bool:
    if scope := _SCOPE.fullmatch(text):
        return lists_only(scope[1], evidence.subjects)
    if material := _MATERIAL.fullmatch(text):
        day, kinds, handoff = material["day"], material["kinds"], evidence.handoff
        known = [plural(document_kind(source)) for source in handoff.sources]
        return (not kinds or lists_only(kinds, known)) and (not day or _was_read_on(day, handoff))
    return text in (_UNNAMED_SCOPE, CAVEAT)


def _was_read_on(written: str, handoff: Handoff) -> bool:
    """The first day's records may all have been withdrawn or replaced since, but none can be older."""
    try:
        day = datetime.strptime(written, "%d %B %Y").date()
    except ValueError:
        return False
    days = _days(handoff)
    renewed = not handoff.sources or any(claim.replaces for claim in handoff.claims)
    return day in days or (renewed and all(day < later for later in days))


def _days(handoff: Handoff) -> set[date]:
    return {source.retrieved_at.date() for source in handoff.sources if source.retrieved_at}
