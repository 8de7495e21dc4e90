"""Findings that follow from the state of the evidence that a draft cites. None needs a model."""

from collections.abc import Iterable

from common.english.lexicon import phrases
from common.word_diff import word_diff
from research.handoff import Claim, Handoff, Source
from writing.checks.cases import Fault, Passage, explain
from writing.checks.passages import as_passage
from writing.checks.rules.quotations import QUOTATION
from writing.checks.verify import as_written
from writing.draft import Draft, Sentence
from writing.evidence import Evidence
from writing.findings import Finding, Kind, finding_key
from writing.framing.limitations import is_limitation

_SET_APART = phrases(r"""but, yet, however, though, although, while, whereas, despite, except, unless,
    elsewhere, conflict\w*, contradict\w*, disagree\w*, differ\w*, at odds, contrast, passages?, wording""")


class Records:
    """A handoff's claims and sources by id."""

    def __init__(self, handoff: Handoff) -> None:
        self.claims = handoff.claims_by_id()
        self.sources = handoff.sources_by_claim()
        self.parties = handoff.parties

    def cited(self, claim_ids: Iterable[str]) -> list[Claim]:
        return [self.claims[key] for key in dict.fromkeys(claim_ids) if key in self.claims]

    def behind(self, claims: Iterable[Claim]) -> list[Source]:
        return list({s.source_id: s for claim in claims for s in self.sources[claim.claim_id]}.values())

    def passages(self, claims: Iterable[Claim]) -> tuple[Passage, ...]:
        found = (as_passage(s, claim, self.parties) for claim in claims for s in self.sources[claim.claim_id])
        return tuple(dict.fromkeys(found))

    def finding(
        self,
        kind: Kind,
        sentences: list[Sentence],
        claims: list[Claim],
        faults: list[Fault],
        *,
        can_overrule: bool = True,
    ) -> Finding:
        reason, draft_marks, source_marks = explain(faults)
        sources = self.behind(claims)
        return Finding(
            key=finding_key(kind, sentences, claims, sources),
            kind=kind,
            sentence_ids=[sentence.id for sentence in sentences],
            claim_ids=[claim.claim_id for claim in claims],
            reason=reason,
            draft_marks=as_written(draft_marks, "\0".join(sentence.text for sentence in sentences)),
            source_marks=as_written(
                source_marks, "\0".join(f"{s.excerpt}\0{s.context or ''}" for s in sources)
            ),
            can_overrule=can_overrule,
        )


def stale_findings(draft: Draft, handoff: Handoff) -> list[Finding]:
    """One for each changed or vanished record, or set of them, with every sentence that cites it."""
    records, stale = Records(handoff), handoff.stale_claim_ids()
    citing: dict[frozenset[str], list[Sentence]] = {}
    for sentence in draft.sentences:
        if keys := stale.intersection(sentence.claim_ids):
            citing.setdefault(frozenset(keys), []).append(sentence)
    findings = []
    for sentences in citing.values():
        claims = records.cited(key for key in sentences[0].claim_ids if key in stale)
        faults = [_what_changed(s) for s in records.behind(claims) if s.access_status != "available"]
        findings.append(records.finding("stale", sentences, claims, faults))
    return findings


def _what_changed(source: Source) -> Fault:
    changed = source.access_status == "changed"
    usual = (
        "The cited passage has changed since it was read."
        if changed
        else "The source is no longer available."
    )
    reason = (source.status_reason or usual).strip()
    diff = word_diff(source.excerpt, source.current_text) if source.current_text else []
    removed = tuple(words.strip() for change, words in diff if change == "removed")
    return Fault(reason[:1].upper() + reason[1:] + ("." if reason[-1:].isalnum() else ""), (), removed)


def conflict_findings(draft: Draft, handoff: Handoff) -> list[Finding]:
    """One for each conflict of which the draft cites a side. A note on a passage's limits reports neither."""
    records, evidence = Records(handoff), Evidence(handoff)
    disputed = {key for conflict in handoff.conflicts for key in conflict.claim_ids}
    citing: dict[str, list[int]] = {}
    for position, sentence in enumerate(draft.sentences):
        if disputed.isdisjoint(sentence.claim_ids) or is_limitation(sentence, evidence):
            continue
        for key in sentence.claim_ids:
            citing.setdefault(key, []).append(position)
    findings = {}
    for conflict in handoff.conflicts:
        sides = records.cited(conflict.claim_ids)
        positions = sorted({position for side in sides for position in citing.get(side.claim_id, [])})
        if sentences := [draft.sentences[position] for position in positions]:
            faults = [_disagreement(conflict.reason), _treatment(sides, sentences)]
            finding = records.finding("conflict", sentences, sides, faults)
            findings[finding.key] = finding
    return list(findings.values())


def _disagreement(reason: str) -> Fault:
    """The words that the reason quotes are marked, in the passages and wherever the draft repeats them."""
    quoted = tuple(match[0][1:-1].strip("…") for match in QUOTATION.finditer(reason))
    return Fault(reason, quoted, quoted)


def _treatment(sides: list[Claim], sentences: list[Sentence]) -> Fault:
    keys = {side.claim_id for side in sides}
    # A cell that cites both only points at the text.
    telling = [s for s in sentences if s.role != "cell" or not keys.issubset(s.claim_ids)] or sentences
    if left_out := keys.difference(*(sentence.claim_ids for sentence in telling)):
        return Fault(f"The draft reports only one side, and leaves out {' and '.join(sorted(left_out))}.")
    for sentence in sentences:
        on_both = len(keys.intersection(sentence.claim_ids)) > 1 and sentence.role != "cell"
        if on_both and not _SET_APART.search(sentence.text):
            return Fault("The draft blends the two in one sentence, as if they agreed.", (sentence.text,))
    return Fault("The draft reports both.")
