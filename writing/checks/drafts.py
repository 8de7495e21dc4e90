"""Checks a whole draft against its handoff."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from common.brief import Brief
from common.local_models import Cache
from common.urls import file_name, is_web
from research.handoff import Claim, Handoff, Source
from writing import framing
from writing.checks import labels
from writing.checks.attribution import beyond_attribution, is_attributed
from writing.checks.cases import Case, Check, Fault, Passage, Verdict
from writing.checks.cells import read_cell
from writing.checks.checkable import is_checkable
from writing.checks.placing import Place, places
from writing.checks.records import Records, conflict_findings, inference_finding, stale_findings
from writing.checks.references import References
from writing.checks.verify import verify_cases
from writing.checks.words import WORD, flat
from writing.draft import Draft, Sentence
from writing.findings import Finding

if TYPE_CHECKING:
    from common.chat import Chat

_STANDS_FOR_A_SUBJECT = re.compile(
    r"^(?:\w+,? )?(?:its?|their|they)\b|\bthe (?:company|firm|service|same)\b", re.I
)


def check_draft(
    draft: Draft,
    handoff: Handoff,
    brief: Brief,
    *,
    cache: Cache | None = None,
    second_opinion: "Chat | None" = None,
    only: set[str] | None = None,
) -> list[Finding]:
    """All four kinds of finding, in the draft's order. `only` limits them to those sentence ids."""
    checker = _Checker(draft, handoff, brief)
    checks = [checker.begin(s) for s in draft.sentences if only is None or s.id in only]
    checker.compare([check for check in checks if check.case], cache)
    if second_opinion:
        from writing.checks.consulting import consult

        consult(checks, handoff, second_opinion, cache)
    findings = [finding for check in checks for finding in checker.findings(check)]
    findings += conflict_findings(draft, handoff) + stale_findings(draft, handoff)
    position = {sentence.id: index for index, sentence in enumerate(draft.sentences)}
    wanted = [finding for finding in findings if only is None or only.intersection(finding.sentence_ids)]
    return sorted(wanted, key=lambda finding: position[finding.sentence_ids[0]])


class _Checker:
    def __init__(self, draft: Draft, handoff: Handoff, brief: Brief) -> None:
        self.draft, self.handoff, self.brief = draft, handoff, brief
        self.records, self.references = Records(handoff), References(handoff)
        named = [*brief.subjects, *handoff.subjects, *(claim.subject or "" for claim in handoff.claims)]
        self.subjects = [subject for subject in dict.fromkeys(named) if subject.strip()]
        self.places = places(draft, self.subjects)

    def begin(self, sentence: Sentence) -> Check:
        """Everything that needs no model."""
        check = Check(sentence, self.records.cited(sentence.claim_ids))
        if bars := list(self.references.bars(sentence)):
            check.faults, check.can_overrule = bars, False
        elif framing.is_framing(sentence, self.draft, self.handoff, self.brief):
            check.is_framing = True
        elif typed := list(self.references.typed(sentence)):
            check.faults = typed
        elif not is_checkable(sentence, self.subjects):
            pass
        elif not check.claims:
            check.faults = [Fault("States a fact, and cites no evidence.", (sentence.text,))]
        else:
            check.case = self._case(sentence, check.claims)
            check.faults = list(self._misfits(check)) if check.case else []
        return check

    def compare(self, checks: list[Check], cache: Cache | None) -> None:
        """Each sentence, and each claim that one cites, with the source's own words."""
        cited = self.records.cited(claim.claim_id for check in checks for claim in check.claims)
        claims = {claim.claim_id: self._claim_case(claim) for claim in cited}
        cases = list(claims.values())
        verdicts = verify_cases([*cases, *(check.case for check in checks if check.case)], cache)
        of_claim = dict(zip(claims, verdicts, strict=False))
        for check, verdict in zip(checks, verdicts[len(claims) :], strict=True):
            if verdict.verdict != "supported":
                check.faults.insert(0, _fault(verdict))
                check.doubts = [] if verdict.exact else check.faults[:1]
                continue
            for claim in check.claims:
                if of_claim[claim.claim_id].verdict != "supported":
                    opening = f"The evidence record {claim.claim_id} says more than its passage. "
                    check.faults.append(_fault(of_claim[claim.claim_id], opening))

    def findings(self, check: Check) -> Iterator[Finding]:
        if check.faults:
            yield self.records.finding(
                "unsupported", [check.sentence], check.claims, check.faults, can_overrule=check.can_overrule
            )
        if not check.is_framing and (inference := inference_finding(check.sentence, self.records)):
            yield inference

    def _case(self, sentence: Sentence, claims: list[Claim]) -> Case | None:
        """None for a sentence that is all limitation."""
        text = framing.without_limitation(sentence, self.handoff)
        conclusion = " ".join(claim.claim_text for claim in claims if claim.support == "inference")
        place = self.places[sentence.id]
        text, lead = read_cell(text, place.row, place.column) if sentence.role == "cell" else (text, "")
        case = Case(text, self._passages(claims), lead, bool(conclusion), conclusion)
        shorter = labels.less_labelling(case, claims)
        return shorter if WORD.search(shorter.sentence) else None

    def _claim_case(self, claim: Claim) -> Case:
        case = Case(claim.claim_text, self._passages([claim]), inferred=claim.support == "inference")
        shorter = labels.less_labelling(case, [claim])
        return shorter if WORD.search(shorter.sentence) else case

    def _passages(self, claims: list[Claim]) -> tuple[Passage, ...]:
        passages = [_passage(s, claim) for claim in claims for s in self.records.sources[claim.claim_id]]
        return tuple(dict.fromkeys(passages))

    def _misfits(self, check: Check) -> Iterator[Fault]:
        sentence, place = check.sentence, self.places[check.sentence.id]
        sources = self.records.behind(check.claims)
        speakers = [passage.speaker for passage in self._passages(check.claims)]
        evidence = " ".join(
            [*speakers, *(f"{s.excerpt} {s.context} {s.publisher} {s.title}" for s in sources)]
        )
        is_implied = sentence.role == "cell" or _STANDS_FOR_A_SUBJECT.search(sentence.text.partition("“")[0])
        implied = place.subject if is_implied else ""
        yield from labels.wrong_subject(sentence.text, implied, check.claims, evidence, self.subjects)
        yield from labels.unfit_for_label(sentence, check.claims, self._is_attributed_nearby(check, place))
        for claim in check.claims:
            if claim.support == "partial" and not self._is_limited(claim, sentence, place):
                yield Fault(f"Leaves out the limit of its evidence: {claim.limitation}")

    def _is_attributed_nearby(self, check: Check, place: Place) -> bool:
        """One attribution serves its paragraph's other sentences from the same document."""
        urls = {source.url for source in self.records.behind(check.claims)}
        return any(
            source.url in urls
            for other in place.paragraph
            if is_attributed(other.text)
            for source in self.records.behind(self.records.cited(other.claim_ids))
        )

    def _is_limited(self, claim: Claim, sentence: Sentence, place: Place) -> bool:
        if framing.limitation_is_stated(claim, sentence, self.draft, self.handoff):
            return True
        near = (
            [s for s in place.section if claim.claim_id in s.claim_ids]
            if sentence.role == "body"
            else [sentence]
        )
        return any(labels.states_limitation(other.text, claim) for other in near)


def _passage(source: Source, claim: Claim) -> Passage:
    days = [day for day in (source.published, source.retrieved_at, source.archived_at) if day]
    address = urlsplit(source.url).netloc if is_web(source.url) else file_name(source.url)
    origin = [
        *(
            source.source_type,
            source.title,
            source.publisher,
            source.locator,
            source.public_name,
            claim.subject,
        ),
        *(f"{day.day} {day:%B %Y}" for day in days),
        address,
        "confidential" if source.confidential else "",
    ]
    # Another tool's handoff may name the speaker only in its claim and in the address.
    named = (
        word for word in re.findall(r"\b[A-Z]\w+", claim.claim_text) if beyond_attribution(word, frozenset())
    )
    in_address = next((word for word in named if flat(word) in flat(address)), "")
    speaker = source.speaker or source.publisher or claim.subject or in_address
    return Passage(source.excerpt, speaker, source.context or "", ". ".join(filter(None, origin)))


def _fault(verdict: Verdict, opening: str = "") -> Fault:
    return Fault(opening + verdict.reason, tuple(verdict.draft_marks), tuple(verdict.source_marks))
