"""What was reviewed, how much of it, and when."""

import re
from collections.abc import Collection
from datetime import date, datetime

from common.english.wording import capitalised, listed, lists_only, long_date, plural
from common.urls import file_name, is_web
from research.handoff import Coverage, Handoff
from writing.evidence import Evidence, document_kind, is_standing

CAVEAT = "This review reports what the documents say; it did not test whether that holds in practice."

_MOST_NAMED = 3
_MATCHED = "matched the question, and not all are reported here."
_COUNT = re.compile(rf"At least (\d[\d,]{{0,11}}) (?:passages|rows) {_MATCHED}")
_READ_ON = re.compile(r"The web pages were first read on (\d\d? \w+ \d{4})\.")
# Stored drafts open with these.
_UNNAMED_SCOPE = "This review sets out what the documents say on the question."
_SCOPE = re.compile(r"This review (?:compares|sets out) what the documents say about (.+)\.")
_MATERIAL = re.compile(
    r"The material(?:(?:,| was) first read on (?P<day>\d\d? \w+ \d{4}),?)?(?: includes (?P<kinds>.+))?\."
)


def scope_sentences(evidence: Evidence, told: Collection[str] | None, *, has_gaps: bool) -> list[str]:
    """Only those that apply. An unread document matters to a reader where the piece says what is missing."""
    sentences = [matched_sentence(evidence, told), _read_in_part(evidence.handoff)]
    sentences.append(_not_read(evidence.handoff) if has_gaps else "")
    sources = [evidence.source(claim) for claim in evidence.usable]
    if days := [s.retrieved_at.date() for s in sources if s.retrieved_at and is_web(s.url)]:
        sentences.append(f"The web pages were first read on {long_date(min(days))}.")
    if sum(map(is_standing, sources)) > len(sources) / 2:
        sentences.append(CAVEAT)
    return list(filter(None, sentences))


def matched_sentence(evidence: Evidence, told: Collection[str] | None) -> str:
    """How much matched, if that is more than is told. It gives the whole, so that no edit makes it untrue."""
    passages = [c for c in evidence.usable if c.support != "inference" and not (c.computation or c.lead)]
    further = [matches for matches in evidence.handoff.further_matches if matches.more]
    # A figure that is worked out from the rows stands for them all.
    if any(claim.computation for claim in evidence.known(list(evidence.claims if told is None else told))):
        further = [matches for matches in further if not matches.rows]
    if not further and (told is None or all(claim.claim_id in told for claim in passages)):
        return ""
    unit = "rows" if further and all(matches.rows for matches in further) else "passages"
    if unit == "rows":
        return f"At least {max(m.shown + m.more for m in further):,} rows {_MATCHED}"
    # One passage may match for two questions, so their counts cannot be added.
    return f"At least {len(passages) + max((m.more for m in further), default=0):,} passages {_MATCHED}"


def stated_count(text: str) -> int:
    """The number in a sentence that says how much matched, or 0."""
    return int(found[1].replace(",", "")) if (found := _COUNT.fullmatch(text)) else 0


def _ever_matched(handoff: Handoff) -> int:
    """A claim that was withdrawn since did match. Ids are issued in order, so the highest counts them."""
    issued = max((int(claim.claim_id.removeprefix("C-")) for claim in handoff.claims), default=0)
    taken = max(issued, len(handoff.claims) + len(handoff.rejected_sources))
    return taken + max((matches.more for matches in handoff.further_matches), default=0)


def is_scope(text: str, evidence: Evidence) -> bool:
    handoff = evidence.handoff
    if count := stated_count(text):
        return count <= _ever_matched(handoff)
    if read := _READ_ON.fullmatch(text):
        return _was_read_on(read[1], handoff)
    if scope := _SCOPE.fullmatch(text):
        return lists_only(scope[1], evidence.subjects)
    if material := _MATERIAL.fullmatch(text):
        day, kinds = material["day"], material["kinds"]
        known = [plural(document_kind(source)) for source in handoff.sources]
        return (not kinds or lists_only(kinds, known)) and (not day or _was_read_on(day, handoff))
    return text in (_UNNAMED_SCOPE, CAVEAT, _read_in_part(handoff), _not_read(handoff))


def _read_in_part(handoff: Handoff) -> str:
    documents = [document for document in handoff.coverage if document.read == "part"]
    return _were(documents, "read only in part")


def _not_read(handoff: Handoff) -> str:
    documents = [d for d in handoff.coverage if d.read == "none" and not is_web(d.url)]
    return _were(documents, "unreadable or set aside")


def _were(documents: list[Coverage], state: str) -> str:
    if not documents:
        return ""
    names = [f"‘{document.title or file_name(document.url) or document.url}’" for document in documents]
    if len(names) > _MOST_NAMED or any(document.confidential for document in documents):
        names = ["one of the documents" if len(documents) == 1 else f"{len(documents):,} of the documents"]
    return capitalised(f"{listed(names)} {'was' if len(documents) == 1 else 'were'} {state}.")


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
