"""An accusation brings the answer of the accused with it, wherever in the documents that stands."""

from common.english.accusations import accusation, declines_comment, is_denial, is_response
from common.english.lexicon import phrases
from common.english.names import looks_personal, mentions_in, names, same_name, surname
from common.english.questions import asks_for_response
from common.english.sentences import split_sentences
from research.evidence.quotes import Quote, completed
from research.evidence.records import Proposal, add_claim, was_withdrawn
from research.handoff import Claim
from research.rounds.tools import Tools
from research.workspace.state import Workspace

_REPRESENTS = phrases(
    r"lawyers?, attorneys?, solicitor, counsel, spokes\w+, representative, campaign, office"
)
_SENTENCES_BACK = 6


def add_responses(tools: Tools) -> None:
    """Marks the new claims that accuse somebody, and gives each the response that the documents hold."""
    ws = tools.ws
    known = [*ws.subjects, *(party.name for party in ws.parties)]
    against: dict[str, list[Claim]] = {}
    for claim in tools.new_claims():
        if accused := claim.accuses or _accused_by(ws, claim, list(dict.fromkeys(known))):
            ws.update_claim(claim.claim_id, accuses=accused)
            for name in accused:
                against.setdefault(name, []).append(claim)
    for name, claims in against.items():
        if any(claims[0].claim_id in other.responds_to for other in ws.claims):
            continue
        urls = {source.url for claim in claims for source in ws.sources_of(claim)}
        responses = sorted(
            responses_of(tools, name), key=lambda q: (not is_denial(q.text), q.page.url not in urls)
        )
        # That somebody would not comment to one outlet is no answer to what another prints.
        responses = [quote for quote in responses if is_denial(quote.text) or quote.page.url in urls]
        if responses:
            response = _claim_of(ws, responses[0], name, claims[0])
            answered = [claim.claim_id for claim in claims if claim.claim_id != response.claim_id]
            ws.update_claim(
                response.claim_id, responds_to=list(dict.fromkeys([*response.responds_to, *answered]))
            )


def responses_of(tools: Tools, name: str) -> list[Quote]:
    """The sentences in which somebody denies, disputes or declines to comment. Denials come first."""
    found = []
    for page in tools.pages_in_use():
        quotes = tools.searchable(page, name)
        if not (name in page.owners or any(_names(f"{q.speaker} {q.text}", name) for q in quotes)):
            continue
        for place, quote in enumerate(quotes):
            if is_response(quote.text) and not quote.text.endswith("?"):
                before = quotes[max(place - _SENTENCES_BACK, 0) : place]
                barred = any(was_withdrawn(tools.ws, quote, subject) for subject in {"", *tools.ws.subjects})
                if not barred and _is_theirs(quote, before, name):
                    found.append(quote)
    return sorted(found, key=lambda quote: declines_comment(quote.text))


def speaks_in_response(tools: Tools, quote: Quote, name: str) -> bool:
    return is_response(quote.text) and any(quote.overlaps(other) for other in responses_of(tools, name))


def speaks_for(quote: Quote, name: str) -> bool:
    """Whether they speak in it, or somebody does on their behalf."""
    role = f"{quote.speaker} {quote.voice.role if quote.voice else quote.passage.role}"
    if quote.speaker:
        return same_name(quote.speaker, name) or (bool(_REPRESENTS.search(role)) and _names(role, name))
    return name in quote.page.owners


def _is_theirs(quote: Quote, before: list[Quote], name: str) -> bool:
    """Where it has only "she" or "her lawyer", it is of whoever was last accused, or last responded."""
    if speaks_for(quote, name):
        return True
    represented = _REPRESENTS.search(f"{quote.text} {quote.voice.role if quote.voice else ''}")
    if (
        quote.speaker
        and not represented
        and quote.speaker[:1].isupper()
        and not quote.speaker.startswith("The ")
    ):
        return False
    if _names(quote.text, name):
        return True
    if any(mention.start < 20 for mention in mentions_in(quote.text)) and not represented:
        return False
    for earlier in reversed(before):
        if found := accusation(earlier.text, [name]):
            if found.accused:
                return any(same_name(accused, name) for accused in found.accused)
        elif represented and _names(earlier.text, name) and not earlier.speaker:
            return True
    return bool(before) and _names(before[-1].text, name)


def _names(text: str, name: str) -> bool:
    return names(text, name) or (looks_personal(name) and names(text, surname(name)))


def _accused_by(ws: Workspace, claim: Claim, known: list[str]) -> list[str]:
    accused: list[str] = []
    for source in ws.sources_of(claim):
        for sentence in split_sentences(source.excerpt):
            if not is_response(sentence) and (found := accusation(sentence, known)):
                # "She was charged" is of the subject for whom the passage was taken.
                is_told = found.alleged and not found.words.lower().startswith(("allegation", "accusation"))
                unnamed = [claim.subject] if claim.subject and is_told else []
                accused += found.accused or unnamed
    own = [name for source in ws.sources_of(claim) for name in (source.speaker, source.publisher) if name]
    return [name for name in dict.fromkeys(accused) if not any(same_name(name, voice) for voice in own)]


def _claim_of(ws: Workspace, quote: Quote, name: str, accusing: Claim) -> Claim:
    for claim in ws.claims:
        current = claim in ws.claims_about(claim.subject or "")
        if current and any(s.url == quote.page.url and quote.text in s.excerpt for s in ws.sources_of(claim)):
            return claim
    subject = next((s for s in ws.subjects if same_name(s, name)), accusing.subject or "")
    topic = next(filter(asks_for_response, ws.topics), "")
    claim = ws.claim(add_claim(ws, Proposal(subject, topic, [completed(quote)])))
    ws.record("note", f"{claim.claim_id} is the response to {accusing.claim_id}.", subject)
    return claim
