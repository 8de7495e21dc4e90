"""Checks a whole draft against its handoff."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from common.brief import Brief
from common.english.accusations import WRONGDOING, accusation
from common.english.tokens import WORD, flat
from common.local_models import Cache
from research.handoff import Claim, Handoff
from writing import framing
from writing.checks import harm, labels, silence, sourcing, weighing
from writing.checks.alignment import Reading, origin_of
from writing.checks.cases import Case, Check, Fault, Verdict
from writing.checks.cells import read_cell
from writing.checks.checkable import is_checkable, is_question
from writing.checks.computed import check_computed
from writing.checks.entailment import SAME_WORDS
from writing.checks.frames import beyond_attribution, is_attributed
from writing.checks.overlap import stem_set
from writing.checks.passages import with_speaker
from writing.checks.records import Records, conflict_findings, stale_findings
from writing.checks.references import References
from writing.checks.responses import response_findings
from writing.checks.standalone import places
from writing.checks.verify import verify_cases
from writing.draft import Draft, Sentence
from writing.findings import Finding

if TYPE_CHECKING:
    from writing.checks.consulting import Checker


def check_draft(
    draft: Draft,
    handoff: Handoff,
    brief: Brief,
    *,
    cache: Cache | None = None,
    second_opinion: "Checker | None" = None,
    only: set[str] | None = None,
) -> list[Finding]:
    """All four kinds of finding, the most harmful first. `only` limits them to those sentence ids."""
    checker = _Checker(draft, handoff, brief)
    checks = [checker.begin(s) for s in draft.sentences if only is None or s.id in only]
    checker.compare([check for check in checks if check.case], cache)
    if second_opinion:
        from writing.checks.consulting import consult

        consult(checks, handoff, second_opinion, cache)
    findings = [finding for check in checks for finding in checker.findings(check)]
    findings += conflict_findings(draft, handoff) + stale_findings(draft, handoff)
    findings += response_findings(draft, handoff, findings)
    if only is None:
        findings += weighing.thin_draft(draft, handoff, brief, findings)
    wanted = [finding for finding in findings if only is None or only.intersection(finding.sentence_ids)]
    return harm.by_harm(wanted, draft)


class _Checker:
    def __init__(self, draft: Draft, handoff: Handoff, brief: Brief) -> None:
        self.draft, self.handoff, self.brief = draft, handoff, brief
        self.records, self.references = Records(handoff), References(handoff)
        named = [*brief.subjects, *handoff.subjects, *(claim.subject or "" for claim in handoff.claims)]
        self.subjects = [subject for subject in dict.fromkeys(named) if subject.strip()]
        self.parties = list(dict.fromkeys([*self.subjects, *(party.name for party in handoff.parties)]))
        self.places = places(draft, self.subjects)
        self.disputed = {key for conflict in handoff.conflicts for key in conflict.claim_ids}
        self.limits = labels.Limits(draft, handoff)
        self.first_to_cite = {key: s.id for s in reversed(draft.sentences) for key in s.claim_ids}
        said = (f"{s.excerpt} {s.context or ''} {s.title or ''}" for s in handoff.sources)
        self.vocabulary = stem_set(" ".join([*said, *handoff.topics, *self.parties]))

    def begin(self, sentence: Sentence) -> Check:
        """Everything that needs no model."""
        check = Check(sentence, self.records.cited(sentence.claim_ids))
        if bars := list(self.references.bars(sentence)):
            check.faults, check.can_overrule = bars, False
        elif self._is_framing(sentence):
            check.is_framing = True
            weighing.note_gap(check, self.draft, self.handoff, self.brief)
        elif typed := list(self.references.typed(sentence)):
            check.faults = typed
        elif not is_checkable(sentence, self.subjects, self.vocabulary):
            weighing.note_gap(check, self.draft, self.handoff, self.brief)
        elif framing.quoted_by_code(sentence, self.handoff):
            check.faults = [*self.limits.left_out(check), *labels.machine_read(check, self.records)]
            check.doubts = [fault for fault in check.faults if not fault.exact]
        elif not check.claims:
            self._uncited(check)
        elif any(claim.computation for claim in check.claims):
            self._computed(check)
        else:
            check.case = self._case(sentence, check.claims)
            check.faults = list(self._misfits(check, check.case)) if check.case else []
        return check

    def compare(self, checks: list[Check], cache: Cache | None) -> None:
        """Each sentence with the source's own words, and each claim too where it is first cited."""
        firsts = [
            c for check in checks for c in check.claims if self.first_to_cite[c.claim_id] == check.sentence.id
        ]
        claims = {claim.claim_id: case for claim in firsts if (case := self._claim_case(claim))}
        verdicts = verify_cases([*claims.values(), *(check.case for check in checks if check.case)], cache)
        of_claim = dict(zip(claims, verdicts, strict=False))
        for check, verdict in zip(checks, verdicts[len(claims) :], strict=True):
            is_comparison = weighing.note_comparison(check, verdict, self.subjects)
            if verdict.reason == SAME_WORDS and check.faults and not is_comparison:
                # "I think it is a mistake" told as fact: the missing attribution is the better reason.
                check.faults.append(replace(_fault(verdict), reason=check.faults[0].reason))
            elif verdict.verdict != "supported" and not is_comparison:
                # What the passage does not bear out cannot be mended by saying who says so.
                check.faults = [
                    _fault(verdict),
                    *(x for x in check.faults if not x.only_unconfirmed or x.exact),
                ]
            else:
                for key in check.sentence.claim_ids:
                    if key in of_claim and (own := of_claim.pop(key)).verdict != "supported":
                        check.faults.append(
                            _fault(own, f"The evidence record {key} says more than its passage. ")
                        )
            check.doubts = [] if any(fault.exact for fault in check.faults) else list(check.faults)

    def findings(self, check: Check) -> Iterator[Finding]:
        sentence = check.sentence
        if check.faults:
            finding = self.records.finding(
                "unsupported", [sentence], check.claims, check.faults, can_overrule=check.can_overrule
            )
            yield harm.rated(finding, check, self.places[sentence.id], self.parties)
        if inference := weighing.inference_finding(check, self.records):
            yield inference

    def _is_framing(self, sentence: Sentence) -> bool:
        """A headline or heading is not exempt for being the brief's question, unless research asked it."""
        if not framing.is_framing(sentence, self.draft, self.handoff, self.brief):
            return False
        asked = [self.brief.question, *self.brief.sub_questions, *self.handoff.topics]
        words = stem_set(sentence.text)
        if sentence.role in ("body", "cell") or not any(words == stem_set(text) for text in asked):
            return True
        was_asked = bool(self.handoff.topics) or (not sentence.claim_ids and is_question(sentence.text))
        if WRONGDOING.search(sentence.text) and accusation(sentence.text):
            is_charged = any(claim.accuses or accusation(claim.claim_text) for claim in self.handoff.claims)
            return was_asked and sentence.text.endswith("?") and is_charged
        if is_question(sentence.text):
            return was_asked
        return was_asked and not (labels.has_an_amount(sentence.text) or accusation(sentence.text))

    def _uncited(self, check: Check) -> None:
        text = self.places[check.sentence.id].named(check.sentence.text)
        rest, silences = silence.parted(text, stem_set(" ".join(self.parties)))
        if silences and not beyond_attribution(rest, frozenset()):
            weighing.note_silence(check)
        elif found := accusation(text):
            check.faults = [Fault("Makes an accusation, and cites no evidence.", (found.words,))]
        else:
            check.faults = [Fault("States a fact, and cites no evidence.", (text,), only_unconfirmed=True)]

    def _computed(self, check: Check) -> None:
        sentence, place = check.sentence, self.places[check.sentence.id]
        text = place.named(framing.without_limitation(sentence, self.handoff))
        check_computed(check, f"{place.row} {place.column} {text}".strip(), self.records.behind(check.claims))
        check.faults += labels.machine_read(check, self.records)

    def _case(self, sentence: Sentence, claims: list[Claim]) -> Case | None:
        """None for a sentence that is all limitation."""
        place = self.places[sentence.id]
        text = place.named(framing.without_limitation(sentence, self.handoff))
        conclusion = " ".join(claim.claim_text for claim in claims if claim.support == "inference")
        text, lead = read_cell(text, place.row, place.column) if sentence.role == "cell" else (text, "")
        passages = tuple(with_speaker(x, text) for x in self.records.passages(claims))
        case = Case(text, passages, lead, bool(conclusion), conclusion, place.credited)
        shorter = labels.less_labelling(case, claims)
        return shorter if WORD.search(shorter.sentence) else None

    def _claim_case(self, claim: Claim) -> Case | None:
        """None for a claim that is its passage, word for word, and where that comes from."""
        case = Case(claim.claim_text, self.records.passages([claim]), inferred=claim.support == "inference")
        source, passage = self.records.sources[claim.claim_id][0], case.passages[0]
        frame, opened, quoted = claim.claim_text.partition(": “")
        is_whole = flat(quoted) in (flat(source.excerpt), flat(f"{source.lead_in or ''} {source.excerpt}"))
        if opened and is_whole and not beyond_attribution(frame, origin_of([passage])):
            return None
        shorter = labels.less_labelling(case, [claim])
        return shorter if WORD.search(shorter.sentence) else case

    def _misfits(self, check: Check, case: Case) -> Iterator[Fault]:
        sentence, place = check.sentence, self.places[check.sentence.id]
        reading = Reading(case)
        rest, silences = silence.parted(case.sentence, reading.origin)
        if any(not x.of_a_passage and not silence.is_reported(x, reading) for x in silences):
            weighing.note_silence(check)
        yield from labels.wrong_subject(sentence.text, place.implied, check.claims, reading, self.subjects)
        yield from labels.widened(reading, place)
        yield from labels.machine_read(check, self.records)
        if silences and not beyond_attribution(rest, reading.origin):
            return
        yield from self.limits.left_out(check)
        if case.inferred:
            yield from labels.unframed_inference(sentence)
        elif not self._is_attributed_nearby(check):
            # A summary cites passages that it only brushes against.
            disputed = self.records.behind(x for x in check.claims if x.claim_id in self.disputed)
            is_disputed = any(x.excerpt == line.passage.text for x in disputed for line in reading.basis[:1])
            faults = sourcing.unattributed(reading, is_prose=sentence.role == "body", is_disputed=is_disputed)
            yield from (replace(fault, only_unconfirmed=True) for fault in faults)

    def _is_attributed_nearby(self, check: Check) -> bool:
        """One attribution serves its paragraph's other sentences from the same document."""
        urls = {source.url for source in self.records.behind(check.claims)}
        return any(
            source.url in urls
            for other in self.places[check.sentence.id].paragraph
            if other.role == "body" and is_attributed(other.text)
            for source in self.records.behind(self.records.cited(other.claim_ids))
        )


def _fault(verdict: Verdict, opening: str = "") -> Fault:
    return Fault(
        opening + verdict.reason,
        tuple(verdict.draft_marks),
        tuple(verdict.source_marks),
        verdict.verdict == "contradicted",
        verdict.exact,
        verdict.only_unconfirmed,
    )
