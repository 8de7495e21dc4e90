"""Entering claims in a workspace and taking them out. An id, once issued, is never issued again."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from common.english.names import in_ordinary_case
from common.english.tokens import words
from common.english.wording import indefinite, possessive
from research.evidence.parties import parties_named, with_parties
from research.evidence.quotes import Quote, as_source, publisher_of
from research.handoff import Claim, Confidence, Source, Support
from research.workspace.state import Answer, Withdrawal, Workspace

_ALLOWED_USE: dict[Support, str] = {
    "direct": "May be reported as what this source says, with attribution and with its qualifiers.",
    "partial": "May be reported only with attribution and with its limitation.",
    "inference": "May be reported only as an inference from these passages, not as the source’s statement.",
}


@dataclass
class Proposal:
    """A claim before it has an id. Without `text`, the claim is the source's own statement."""

    subject: str
    topic: str
    quotes: list[Quote]
    support: Support = "direct"
    text: str = ""
    limitation: str = ""
    reasoning: str = ""
    also_answers: dict[str, bool] = field(default_factory=dict)
    """Further sub-questions, each with whether it is answered in full."""
    lead: bool = False


def add_claim(ws: Workspace, proposal: Proposal, replaces: Sequence[str] = ()) -> str:
    sources = [_source_for(ws, quote, proposal.subject) for quote in proposal.quotes]
    first_hand = all(_is_first_hand(quote, proposal.subject) for quote in proposal.quotes)
    use = _ALLOWED_USE[proposal.support]
    if any(quote.page.superseded for quote in proposal.quotes):
        use += " It comes from an older version of the document, so give its date."
    speakers = {source.speaker for source in sources}
    scopes = {source.scope for source in sources}
    is_public = not any(source.confidential for source in sources)
    claim = Claim(
        claim_id=next_claim_id(ws),
        claim_text=proposal.text or attributed(proposal.quotes[0], proposal.subject),
        support=proposal.support,
        confidence="low" if proposal.lead else _confidence(proposal.support, first_hand),
        source_ids=list(dict.fromkeys(source.source_id for source in sources)),
        allowed_use=use,
        subject=proposal.subject or None,
        topic=proposal.topic or None,
        limitation=proposal.limitation or None,
        reasoning=proposal.reasoning or None,
        replaces=list(replaces),
        lead=proposal.lead,
        speaker=speakers.pop() if len(speakers) == 1 and is_public else None,
        about=parties_named(ws, " ".join(source.excerpt for source in sources), proposal.subject),
        scope=scopes.pop() if len(scopes) == 1 and is_public else None,
    )
    ws.claims.append(claim)
    note_answers(ws, claim.claim_id, proposal)
    return claim.claim_id


def note_answers(ws: Workspace, claim_id: str, proposal: Proposal) -> None:
    answered = {**proposal.also_answers, proposal.topic: proposal.support == "direct"}
    ws.answers += [Answer(claim_id=claim_id, topic=t, complete=full) for t, full in answered.items() if t]


def add_successor(ws: Workspace, claim: Claim, source_ids: list[str]) -> str:
    """The same claim under a new id, resting on other records of its passages."""
    changes = {"claim_id": next_claim_id(ws), "source_ids": source_ids, "replaces": lineage(claim)}
    ws.claims.append(successor := claim.model_copy(update=changes))
    ws.answers += [
        answer.model_copy(update={"claim_id": successor.claim_id}) for answer in ws.answers_by(claim)
    ]
    return successor.claim_id


def lineage(claim: Claim) -> list[str]:
    """What a claim's successor replaces: the claim, and all that it replaced itself."""
    return [*claim.replaces, claim.claim_id]


def withdraw(ws: Workspace, claim: Claim, note: str) -> None:
    ws.withdrawn.append(Withdrawal(claim=claim, sources=ws.sources_of(claim), note=note))
    remove_claims(ws, {claim.claim_id})


def remove_claims(ws: Workspace, claim_ids: set[str]) -> None:
    released = {key for claim in ws.claims if claim.claim_id in claim_ids for key in claim.source_ids}
    ws.claims = [claim for claim in ws.claims if claim.claim_id not in claim_ids]
    released -= {key for claim in ws.claims for key in claim.source_ids}
    ws.sources = [source for source in ws.sources if source.source_id not in released]
    ws.answers = [answer for answer in ws.answers if answer.claim_id not in claim_ids]
    ws.provisional = [key for key in ws.provisional if key not in claim_ids]
    ws.conflicts = [conflict for conflict in ws.conflicts if claim_ids.isdisjoint(conflict.claim_ids)]


def was_withdrawn(ws: Workspace, quote: Quote, subject: str) -> bool:
    """Whether an editor rejected these words. Rejecting an inference leaves its passages usable."""
    return any(
        source.url == quote.page.url and (quote.text in source.excerpt or source.excerpt in quote.text)
        for withdrawal in ws.withdrawn
        if withdrawal.claim.support != "inference" and (withdrawal.claim.subject or "") == subject
        for source in withdrawal.sources
    )


def inference_was_withdrawn(ws: Workspace, proposal: Proposal) -> bool:
    excerpts = {quote.text for quote in proposal.quotes}
    return any(excerpts == {source.excerpt for source in withdrawal.sources} for withdrawal in ws.withdrawn)


def attributed(quote: Quote, subject: str) -> str:
    # An item that is no sentence by itself is read after its lead-in.
    lead_in = quote.passage.lead_in if quote.first == 0 else ""
    stands_alone = quote.text[:1].isupper() and quote.text.endswith(".") and len(words(quote.text)) > 11
    said = quote.text if stands_alone or lead_in[-1:] in ("", "?") else f"{lead_in} {quote.text}"
    return f"According to {described(quote, subject)}: “{said}”"


def described(quote: Quote, subject: str) -> str:
    page, publisher = quote.page, publisher_of(quote.page, subject)
    if page.confidential:
        return page.name
    if quote.passage.speaker:
        return in_ordinary_case(quote.passage.speaker)
    if page.owners:
        return f"{possessive(publisher)} {page.source_type}"
    if page.source_type in ("document", "web page") and page.title and not publisher:
        return f"“{page.title}”"
    return f"{indefinite(page.source_type)}{f' from {publisher}' if publisher else ''}"


def next_claim_id(ws: Workspace) -> str:
    ws.claims_issued += 1
    return f"C-{ws.claims_issued:02}"


def next_source_id(ws: Workspace) -> str:
    ws.sources_issued += 1
    return f"S-{ws.sources_issued:02}"


def _source_for(ws: Workspace, quote: Quote, subject: str) -> Source:
    new = with_parties(ws, as_source(quote, "S-00", subject))
    for source in ws.sources:
        if source.excerpt == new.excerpt and source == new.model_copy(update={"source_id": source.source_id}):
            return source
    ws.sources.append(new.model_copy(update={"source_id": next_source_id(ws)}))
    return ws.sources[-1]


def _is_first_hand(quote: Quote, subject: str) -> bool:
    page = quote.page
    return (subject in page.owners or not subject) and not page.superseded and not page.archived_at


def _confidence(support: Support, first_hand: bool) -> Confidence:
    if support == "direct":
        return "high" if first_hand else "medium"
    return "medium" if first_hand else "low"
