"""What was reviewed, and when."""

import re
from collections import Counter
from datetime import date

from common.brief import Brief
from research.handoff import Handoff
from writing.evidence import Evidence, document_kind
from writing.phrases import listed, lists_only, plural

CAVEAT = "This review reports what the documents say, and did not test whether it holds in practice."


def opening_sentences(brief: Brief, handoff: Handoff) -> list[str]:
    """What was reviewed and when. It counts nothing, so that it stays true when a record is withdrawn."""
    public = [source for source in handoff.sources if not source.confidential]
    kinds = Counter(plural(document_kind(source)) for source in public)
    common = [kind for kind, records in kinds.most_common(3) if records > 1 and kind != "documents"]
    days = sorted(source.retrieved_at.date() for source in handoff.sources if source.retrieved_at)
    sentences = [_scope(Evidence(handoff, brief.subjects).subjects)]
    return sentences + ([_material(common, days[0] if days else None)] if common or days else [])


def _scope(subjects: list[str]) -> str:
    if not subjects:
        return "This review looked for the answer in documents, and sets out what they say."
    return f"This review looked for the answer in documents concerning {listed(subjects)}."


def _material(kinds: list[str], day: date | None) -> str:
    began = f"began on {day.day} {day:%B %Y}" if day else ""
    took_in = f"took in {listed(kinds)}" if kinds else ""
    return f"The reading {' and '.join(filter(None, [began, took_in]))}."


def is_scope(text: str, evidence: Evidence) -> bool:
    if text in (_scope([]), CAVEAT):
        return True
    if scope := re.fullmatch(r"This review looked for the answer in documents concerning (.+)\.", text):
        return lists_only(scope[1], evidence.subjects)
    sources = evidence.handoff.sources
    kinds = [plural(document_kind(source)) for source in sources]
    named = text.partition("took in ")[2].removesuffix(".")
    days = {source.retrieved_at.date() for source in sources if source.retrieved_at}
    return (not named or lists_only(named, kinds)) and any(
        text == _material([named] if named else [], day) for day in [*days, None]
    )
