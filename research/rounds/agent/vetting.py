"""What code refuses of a model: ids it was not shown, words no source has, and text bound for the web."""

import re

from common.english.quantities import find_quantities
from common.english.sentences import split_sentences
from common.english.tokens import content_words, runs_of, stems, words
from research.evidence.quotes import MAX_EXCERPT, Quote, completed
from research.evidence.records import Proposal
from research.rounds.agent.shapes import ProposedClaim
from research.workspace.state import Workspace

_MAX_QUERY_WORDS = 20
_COPIED_RUN = 5
_MAX_PASSAGES = 6
_MAX_GAP_WORDS = 30
_ADDRESS = re.compile(r"://|\bwww\.|\w\.[a-z]{2,6}/|\w@\w", re.IGNORECASE)
_QUOTED = re.compile(r"[“\"]([^“”\"]{2,})[”\"]")
_VERDICT = re.compile(
    r"\b(?:respects?|cares? about|values|trustworthy|ethical|unethical|best|worst|good|bad|great|excellent"
    r"|terrible|safe|unsafe|secure|reliable|friendly|transparent|responsibl[ey]|seriously)\b",
    re.IGNORECASE,
)


class Refused(Exception):
    """Says, for the log, why a model's step or claim was not taken."""


def vet_query(ws: Workspace, query: str, subject: str, note: str) -> str:
    """A query goes to an outside service, so it may hold keywords but nothing copied from the workspace."""
    query = " ".join(query.split())
    if not content_words(query):
        raise Refused("the search had no words")
    if _ADDRESS.search(query) or len(words(query)) > _MAX_QUERY_WORDS or re.search(r"[!-~]{40}", query):
        raise Refused("a search may hold only a few keywords, and no address")
    private = [
        note,
        *(claim.claim_text for claim in ws.claims),
        *(source.excerpt for source in ws.sources),
        *(withdrawal.note for withdrawal in ws.withdrawn),
        *(entry.text for entry in ws.log if entry.kind == "note"),
    ]
    asked = runs_of(" ".join([subject, ws.brief.question, *ws.topics]), _COPIED_RUN)
    if (runs := runs_of(query, _COPIED_RUN) - asked) and any(runs & runs_of(t, _COPIED_RUN) for t in private):
        raise Refused("the search repeated text from the workspace")
    return query


def vet_claim(
    claim: ProposedClaim, subject: str, shown: dict[str, Quote], topics: dict[str, str]
) -> Proposal:
    """`shown` are the sentences that the model was given, and `topics` the questions, by id."""
    if not claim.sentence_ids or any(key not in shown for key in claim.sentence_ids):
        raise Refused("it cites a sentence that was not among those shown")
    answered = [topics[key] for key in claim.question_ids if key in topics]
    if not answered:
        raise Refused("it answers none of the questions")
    quotes = _excerpts([shown[key] for key in dict.fromkeys(claim.sentence_ids)])
    text, reasoning = " ".join(claim.claim.split()), " ".join(claim.reasoning.split())
    unsaid = re.sub(r"^(?:the passage )?does not say ", "", " ".join(claim.does_not_say.split()), flags=re.I)
    if len(quotes) > _MAX_PASSAGES:
        raise Refused("it is too broad for a few passages to test")
    support = claim.support
    if support == "inference" and not reasoning:
        raise Refused("it is an inference with no reasoning")
    # Whatever the model calls it, what joins several documents or speakers is an inference.
    if len({(quote.page.id, quote.speaker) for quote in quotes}) > 1:
        support, reasoning = "inference", reasoning or "It takes these passages together."
    if support == "partial" and not content_words(unsaid):
        raise Refused("it is partial and does not say what is missing")
    evidence = " ".join(map(_shown_with, quotes))
    _vet_breadth(text, evidence)
    _vet_wording(text, f"{subject} {evidence}")
    _vet_wording(f"{unsaid} {reasoning}", " ".join([subject, evidence, *answered, *claim.sentence_ids]))
    return Proposal(
        subject,
        answered[0],
        quotes,
        support,
        text=text,
        limitation=f"The passage does not say {unsaid[:200].rstrip('.')}." if support == "partial" else "",
        reasoning=reasoning[:600] if support == "inference" else "",
        also_answers=dict.fromkeys(answered[1:], support == "direct"),
    )


def vet_sub_question(question: str) -> bool:
    return 3 <= len(words(question)) <= 60 and not _ADDRESS.search(question) and not _QUOTED.search(question)


def vet_gap(words_given: str, evidence: str) -> str:
    """The words are printed after "The documents do not say", so they must be one open question."""
    missing = " ".join(words_given.split()).rstrip(".")
    missing = missing[:1].lower() + missing[1:]
    asks = missing.partition(" ")[0] in ("whether", "how", "what", "when", "who", "which", "where", "why")
    is_one_clause = len(split_sentences(missing)) == 1 and not set(missing) & set(";:—–()")
    if not (asks and is_one_clause and len(missing.split()) <= _MAX_GAP_WORDS):
        raise Refused("it is not one short, open question")
    _vet_wording(missing, evidence)
    return missing


def _shown_with(quote: Quote) -> str:
    page, passage = quote.page, quote.passage
    dated = f"{page.published.day} {page.published:%B %Y}" if page.published else ""
    about = (page.title, dated, passage.locator, quote.speaker, passage.speaker, passage.role, passage.scope)
    return " ".join([*about, passage.full_text])


def _excerpts(sentences: list[Quote]) -> list[Quote]:
    """Sentences of one passage make one excerpt, with what lies between them, if that is not too long."""
    excerpts: list[Quote] = []
    for quote in map(completed, sentences):
        for index, other in enumerate(excerpts):
            if quote.same_passage(other):
                joined = other.covering(min(other.first, quote.first), max(other.last, quote.last))
                if quote.overlaps(other) or len(joined.text) <= 2 * MAX_EXCERPT:
                    excerpts[index] = joined
                    break
        else:
            excerpts.append(quote)
    return excerpts


def _vet_breadth(text: str, evidence: str) -> None:
    judgement = set(stems(" ".join(_VERDICT.findall(text)))) - set(stems(evidence))
    if judgement or len(content_words(text)) < 3:
        raise Refused("it is too broad for a passage to confirm or refute")
    if len(text) > 2 * MAX_EXCERPT:
        raise Refused("it says too much for one claim")


def _vet_wording(text: str, evidence: str) -> None:
    if any(_ADDRESS.search(part) and part.strip('.,;()“”"') not in evidence for part in text.split()):
        raise Refused("it gives an address that its passage does not")
    spelled = " ".join(words(evidence))
    if any(" ".join(words(quoted)) not in spelled for quoted in _QUOTED.findall(text)):
        raise Refused("it quotes words that its passage does not have")
    stated, used = find_quantities(evidence), set(words(evidence))
    for quantity in find_quantities(text):
        counted_aloud = not quantity.unit and not re.search(r"\d", quantity.words)
        in_passage = any(map(quantity.same_amount, stated)) or used.issuperset(words(quantity.words))
        if not counted_aloud and not in_passage:
            raise Refused("it gives a figure that its passage does not")
