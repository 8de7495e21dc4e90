"""What no passage says outright, and an editor must weigh: inferences, sums, comparisons and silences."""

from common.brief import Brief
from common.english.lexicon import phrases
from common.english.wording import mentions
from research.handoff import Claim, Handoff
from writing import framing
from writing.checks.cases import Check, Fault, Verdict
from writing.checks.records import Records
from writing.draft import Draft
from writing.findings import Finding

_COMPARES = phrases(
    r"""(?<!rather )(?<!other )than(?! \W?\d), unlike, by (?:contrast|comparison), the same, similar\w*,
    alike,
    differ\w*, (?:twice|half|times|not|\w+n't) as, the only, of the (?:two|three|four|five), goes further,
    (?:long|short|fast|slow|strict|high|low|larg|small|cheap|quick)est"""
)
_THIN = 25
"""Words of sourced text, under which a draft says next to nothing."""


def note_gap(check: Check, draft: Draft, handoff: Handoff, brief: Brief) -> None:
    """For code's own statements that the documents do not answer."""
    if gaps := framing.gaps_stated(check.sentence, draft, handoff, brief):
        # A table's cell only repeats what the text says.
        in_text = (s for s in draft.sentences if s.role == "body" and not s.claim_ids)
        if check.sentence.role == "body" or not set(gaps) <= {
            gap for s in in_text for gap in framing.gaps_stated(s, draft, handoff, brief)
        }:
            note_silence(check)
            check.gap = gaps[0]


def note_silence(check: Check) -> None:
    reason = "Says that the documents do not answer this. Look first: research may have missed it."
    check.weighed.append(Fault(reason))


def note_comparison(check: Check, verdict: Verdict, subjects: list[str]) -> bool:
    """Whether the sentence sets side by side what each of two subjects' passages says,
    with no other fault."""
    sides = {claim.subject for claim in check.claims if claim.subject}
    text = check.sentence.text
    if len(sides) < 2 or not (words := _COMPARES.search(text)):
        return False
    passages = check.case.passages if check.case else ()
    is_the_sources = any(sum(mentions(x.text, name) for name in subjects) > 1 for x in passages)
    is_only_fault = verdict.only_unconfirmed or (
        verdict.reason.startswith("Adds")
        and len(verdict.draft_marks) == 1
        and verdict.draft_marks[0] in words[0]
    )
    if (verdict.verdict == "supported" and is_the_sources) or not (
        verdict.verdict == "supported" or is_only_fault
    ):
        return False
    check.weighed.append(Fault("No passage makes this comparison: it is the writer’s own.", (words[0],)))
    return True


def inference_finding(check: Check, records: Records) -> Finding | None:
    claims = [] if check.is_framing else [claim for claim in check.claims if _needs_weighing(claim)]
    faults = [fault for claim in claims for fault in _grounds(claim)]
    # A sentence that is at fault has its card already.
    faults += [] if check.faults else check.weighed
    if not faults:
        return None
    finding = records.finding("inference", [check.sentence], claims or check.claims, faults)
    return finding.model_copy(update={"gap": check.gap})


def _needs_weighing(claim: Claim) -> bool:
    computed = claim.computation
    is_chosen_by_code = computed is not None and computed.chosen_by == "code" and computed.operation != "cell"
    return claim.support == "inference" or is_chosen_by_code


def _grounds(claim: Claim) -> list[Fault]:
    opening = (
        "No document gives this figure: Proofdesk chose the cells and worked it out."
        if claim.computation
        else "No passage says this outright: it is inferred."
    )
    return [Fault(reason) for reason in (opening, claim.reasoning) if reason]


def thin_draft(draft: Draft, handoff: Handoff, brief: Brief, raised: list[Finding]) -> list[Finding]:
    """A draft that says nothing has nothing wrong with it, and still needs its editor."""
    sourced = sum(len(s.text.split()) for s in draft.sentences if s.claim_ids and s.role in ("body", "cell"))
    # A person's own article may be as short as they like. Research sets the questions for any other.
    least = min(_THIN, brief.words / 4) if handoff.topics else 1
    cited = (claim for claim in handoff.claims if claim.claim_id in draft.cited_claim_ids())
    is_answered = not handoff.topics or any(claim.support == "direct" for claim in cited)
    if raised or (sourced >= least and is_answered) or not draft.sentences:
        return []
    if not sourced:
        reason = "The draft reports nothing from the documents."
    elif is_answered:
        reason = f"The draft has only {sourced} words from the documents. See if research missed any."
    else:
        reason = "No passage in the draft answers the question outright. See whether research missed one."
    finding = Records(handoff).finding("inference", draft.sentences[:1], [], [Fault(reason)])
    return [finding.model_copy(update={"gap": "" if is_answered else "".join(handoff.coverage_gaps[:1])})]
