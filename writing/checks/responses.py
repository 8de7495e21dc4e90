"""An accusation may not be printed without the answer that the sources hold."""

from common.english.accusations import is_denial, is_response
from common.english.names import surname
from common.english.wording import listed, mentions
from research.handoff import Claim, Handoff
from writing.checks.cases import Fault, in_quotes
from writing.checks.records import Records
from writing.draft import Draft, Sentence
from writing.findings import Finding


def response_findings(draft: Draft, handoff: Handoff, raised: list[Finding]) -> list[Finding]:
    """One for each answer that is left out, however many sentences make the accusation."""
    records = Records(handoff)
    answers = [claim for claim in handoff.claims if claim.responds_to]
    in_conflict = [set(finding.claim_ids) for finding in raised if finding.kind == "conflict"]
    told = {key for answer in answers if _is_told(answer, draft, records) for key in answer.responds_to}
    findings = []
    for answer in answers:
        keys = [key for key in answer.responds_to if key not in told]
        sentences = [s for s in draft.sentences if not set(keys).isdisjoint(s.claim_ids)]
        charges = records.cited(key for sentence in sentences for key in sentence.claim_ids if key in keys)
        told.update(keys)
        if not charges or any({answer.claim_id, charges[0].claim_id} <= sides for sides in in_conflict):
            continue
        accused = list(dict.fromkeys(name for charge in charges for name in charge.accuses))
        words = records.sources[answer.claim_id][0].excerpt
        reason = (
            f"Accuses {listed(accused) or 'somebody'}, and leaves out the "
            f"{'denial' if is_denial(words) else 'response'} that the sources hold: {in_quotes([words])}"
        )
        claims = records.cited(claim.claim_id for claim in [*charges, answer])
        finding = records.finding("conflict", sentences, claims, [Fault(reason, (), (words,))])
        findings.append(finding.model_copy(update={"accuses": accused}))
    return findings


def _is_told(answer: Claim, draft: Draft, records: Records) -> bool:
    """A sentence that makes the accusation may cite the answer too, and still not give it."""
    accused = [surname(name) for charge in records.cited(answer.responds_to) for name in charge.accuses]

    def tells(sentence: Sentence) -> bool:
        if answer.claim_id in sentence.claim_ids:
            quotes_it = records.sources[answer.claim_id][0].excerpt.rstrip(".") in sentence.text
            return (
                quotes_it
                or is_response(sentence.text)
                or set(answer.responds_to).isdisjoint(sentence.claim_ids)
            )
        return (
            bool(sentence.claim_ids)
            and is_denial(sentence.text)
            and any(mentions(sentence.text, x) for x in accused)
        )

    return any(map(tells, draft.sentences))
