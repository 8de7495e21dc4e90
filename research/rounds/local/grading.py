"""How fully a passage answers a question, and what follows when a definition fills in the rest."""

import re

from common.english.tokens import content_words, stem
from research.evidence.keywords import Keywords
from research.evidence.meanings import NEAR_MEANING, SAME_MEANING
from research.evidence.quotes import MAX_EXCERPT, Quote, gives_figure, makes_exception
from research.evidence.ranking import SURE
from research.evidence.records import Proposal, described, inference_was_withdrawn
from research.rounds.questions import BROAD_WORDS, EXCEPTIONS, FIGURES, leans_on_main_question
from research.rounds.tools import Tools

_DEFINED = re.compile(
    r"[“\"] ?([^“”\"]{3,40}?) ?[”\"](?: \(.{0,40}?\))? (?:shall )?(?:means?|includes?|refers? to|covers?)\b"
    r"|\((?:[\w ,]{0,30} )?[“\"] ?([^“”\"]{3,40}?)[ ,.]?[”\"]\)"
    r"|^([A-Z]\w+(?: [A-Z]\w+){0,2}) (?:means|includes|refers to)\b"
)
_SILENT_ON = "does not say outright what happens {}"
_LEAVES_OUT = re.compile(r"\b(?:not|exclud\w+|except|other than)\b", re.IGNORECASE)


def grade(tools: Tools, subject: str, topic: str, quote: Quote) -> Proposal:
    """Direct if the passage names what the question asks about, in the circumstance it asks about."""
    thing, circumstance = missing_from(tools, topic, quote)
    faults = [f"does not mention {thing}"] * bool(thing)
    faults += [_SILENT_ON.format(circumstance)] * bool(circumstance)
    proposal = Proposal(subject, topic, [quote])
    if faults:
        proposal.support, proposal.limitation = "partial", f"The passage {' and '.join(faults)}."
    facets = {
        FIGURES: gives_figure(quote.text),
        EXCEPTIONS: makes_exception(quote.text),
    }
    proposal.also_answers = {f: not faults for f, met in facets.items() if met and f in tools.ws.topics}
    return proposal


def missing_from(tools: Tools, topic: str, quote: Quote) -> tuple[str, str]:
    """The thing and the circumstance that the passage leaves out, as a sentence would name them."""
    meanings, ws = tools.ranker.meanings, tools.ws
    keywords = tools.keywords(topic)
    question, text = keywords.question, f"{quote.heading} {quote.passage.lead_in} {quote.text}"
    thing = ""
    if (focus := keywords.focus) and not meanings.mentions(focus, text):
        thing = "" if _answers_in_other_words(tools, keywords, quote) else question.as_asked(focus)
    leans = topic != ws.brief.question and leans_on_main_question(topic)
    if not thing and ws.focus and leans and not meanings.mentions(ws.focus, text):
        thing = ws.focus
    telling = [word for word in question.circumstance_words if word not in BROAD_WORDS]
    if not telling:
        return thing, ""
    reached = [meanings.closeness(word, text) for word in telling]
    alike = max(meanings.similarity(question.circumstance, part) for part in (text, quote.text))
    met = min(reached) >= SAME_MEANING or (sum(reached) / len(reached) >= NEAR_MEANING and alike >= 0.3)
    return thing, "" if met else question.circumstance


def _answers_in_other_words(tools: Tools, keywords: Keywords, quote: Quote) -> bool:
    """ "Paid $400" says what a thing cost. But a named thing, or the verb of a yes or no, has to be there."""
    question = keywords.question
    if keywords.focus in question.things or question.asks_whether or question.circumstance:
        return False
    has_the_figure = question.asks_for_figure and any(map(str.isdigit, quote.text))
    return tools.ranker.logits(question.text, [quote.full_text])[0] >= (0 if has_the_figure else SURE)


def infer(tools: Tools, statement: Proposal) -> Proposal | None:
    """Joins a statement about a defined term with a definition that covers the thing asked about."""
    quote, ws = statement.quotes[0], tools.ws
    thing, circumstance = missing_from(tools, statement.topic, quote)
    if not thing or "“" in thing:
        return None
    for definition in tools.sentences(quote.page):
        if len(definition.text) > MAX_EXCERPT or definition.overlaps(quote):
            continue
        for match in _DEFINED.finditer(definition.text):
            term = match[1] or match[2] or match[3]
            meaning = definition.text[: match.start()] if match[2] else definition.text[match.end() :]
            meaning = _LEAVES_OUT.split(meaning)[0]
            if not _uses(quote.text, term) or not (word := _covering_word(tools, thing.split()[-1], meaning)):
                continue
            source = described(quote, statement.subject)
            proposal = Proposal(
                statement.subject,
                statement.topic,
                [quote, definition],
                "inference",
                limitation=f"The passage {_SILENT_ON.format(circumstance)}." if circumstance else "",
                text=f"Because “{term}” is defined in {source} to include {word}, this statement appears to "
                f"apply to {thing}: “{quote.text}”",
                reasoning=f"One passage defines “{term}” to include {word}, and another says what holds for "
                f"“{term}”. Neither says so of {thing} by itself.",
            )
            return None if inference_was_withdrawn(ws, proposal) else proposal
    return None


def _uses(text: str, term: str) -> bool:
    """Whether the text uses the defined term itself, and not a longer one such as "Account Content"."""
    pattern = rf"(?:(\b[A-Z]\w+) )?\b{re.escape(term)}\b(?! [A-Z])"
    return any(not content_words(match[1] or "") for match in re.finditer(pattern, text))


def _covering_word(tools: Tools, thing: str, meaning: str) -> str:
    used = content_words(meaning)
    exact = [word for word in used if stem(word) == stem(thing)]
    return next(iter(exact or [word for word in used if tools.ranker.meanings.mentions(thing, word)]), "")
