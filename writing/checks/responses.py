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
    whose = {answer.claim_id: _answering(answer, records) for answer in answers}
    told = {
        (key, name)
        for answer in answers
        if _is_told(answer, whose[answer.claim_id], draft, records)
        for key in answer.responds_to
        for name in whose[answer.claim_id] or [""]
    }
    findings = []
    for answer in answers:
        parties = whose[answer.claim_id] or [""]
        keys = [key for key in answer.responds_to if told.isdisjoint((key, name) for name in parties)]
        sentences = [s for s in draft.sentences if not set(keys).isdisjoint(s.claim_ids)]
        charges = records.cited(key for sentence in sentences for key in sentence.claim_ids if key in keys)
        told.update((key, name) for key in keys for name in parties)
        if not charges or any({answer.claim_id, charges[0].claim_id} <= sides for sides in in_conflict):
            continue
        accused = whose[answer.claim_id]
        words = records.sources[answer.claim_id][0].excerpt
        reason = (
            f"Accuses {listed(accused) or 'somebody'}, and leaves out the "
            f"{'denial' if is_denial(words) else 'response'} that the sources hold: {in_quotes([words])}"
        )
        claims = records.cited(claim.claim_id for claim in [*charges, answer])
        finding = records.finding("conflict", sentences, claims, [Fault(reason, (), (words,))])
        findings.append(finding.model_copy(update={"accuses": accused}))
    return findings


def _answering(answer: Claim, records: Records) -> list[str]:
    """Of the accused, the one who speaks or is named first. One party's denial is not another's."""
    accused = list(dict.fromkeys(x for charge in records.cited(answer.responds_to) for x in charge.accuses))
    source = records.sources[answer.claim_id][0]
    text = f"{source.speaker or answer.speaker or ''} {source.excerpt}"
    named = [name for name in accused if mentions(text, surname(name))]
    return sorted(named, key=lambda name: text.find(surname(name)))[:1] or accused


def _is_told(answer: Claim, accused: list[str], draft: Draft, records: Records) -> bool:
    """A sentence that makes the accusation may cite the answer too, and still not give it."""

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
            and any(mentions(sentence.text, surname(x)) for x in accused)
        )

    return any(map(tells, draft.sentences))
