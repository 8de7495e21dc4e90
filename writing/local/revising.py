"""Reads feedback in words, with no model, as one of the changes that code can make."""

import re

from common.brief import Brief
from common.english.lexicon import phrases
from common.local_models import Cache
from writing.draft import Draft
from writing.evidence import Evidence
from writing.feedback import CUT, Feedback
from writing.local.subediting import NotUnderstood, SubEditor
from writing.patches import (
    plain_text,
)

CAN_DO = (
    "Without a model, feedback can make one of these changes at a time: cut (“cut the sentence about fees”), "
    "shorten (“shorten to 600 words”), move (“move Acme before Bolt”), add from the evidence (“add a point "
    "about refunds”), replace words (replace “x” with “y”), reword an attribution (“reword this”), fix a "
    "citation (“cite C-04 instead”) or send a point to research (“find out whether…”). For anything else, "
    "edit the sentence yourself."
)

_POLITE = re.compile(r"^(?:(?:please|can you|could you|can we|let[’']s|we should|you should|just),? )+", re.I)
_SUBSTITUTE = re.compile(
    r"(?:replace|change|swap) [“\"][^“”\"]+[”\"] (?:with|to|for|by) [“\"][^“”\"]+[”\"]", re.I
)
_MOVE = re.compile(
    r"(?:move|put|place) (?P<what>.*?) ?\b(?:(?P<side>before|ahead of|above|after|below) (?P<where>.+)"
    r"|(?:to |at )?(?:the )?(?P<edge>top|start|beginning|first|end|bottom|last)(?: of .*)?)",
    re.IGNORECASE,
)
_SHORTEN = re.compile(
    r"\b(?:shorten|shorter|trim|tighten|tighter|condense|too long|more concise"
    r"|cut (?:\w+ ){0,2}(?:down|back|to \d))",
    re.IGNORECASE,
)
_ADD = re.compile(
    r"(?:add|include|mention|say|cover|report)(?: (?:in|an?|the|one|some|more|something|points?"
    r"|sentence|line|details?|note|claim|about|on|that))* (?P<point>.+)",
    re.IGNORECASE,
)
_RESEARCH = re.compile(
    r"(?:find out|research|look up|look into|check|confirm|verify|ask research|send to research)"
    r"\b:? ?(?P<point>.*)",
    re.IGNORECASE,
)
_OF_THE_WRITING = phrases(
    r"""spell(?:ing|ings|ed|t)?, grammar, punctuation, typos?, commas?, apostrophes?, capitalisation, tone,
    tenses?, wording, phrasing, jargon, house style, readab\w+, word count, plainly, plainer, plain english"""
)
_OF_THIS_TEXT = phrases("this, it, so, less, the same")
_NAMES_A_MATTER = phrases("about, on, that, whether, if, how, what, when, where, who, why, mention, cover")
_ASKS_OF_THE_WORLD = re.compile(
    r"(?:how|what|when|where|who|does|do|is|are)\b(?!(?: \w+)? (?:this|it|that|we|you|I)\b)", re.IGNORECASE
)
_REWORD = re.compile(
    r"(?:reword|rephrase|rewrite)(?: (?:this|it|the))?(?: sentence| attribution)?", re.IGNORECASE
)


def revise_by_rule(
    draft: Draft, feedback: Feedback, evidence: Evidence, brief: Brief, cache: Cache | None
) -> tuple[Draft, str]:
    """The patched draft and a note of what was done."""
    desk = SubEditor(draft, feedback, evidence, brief, cache)
    words = _POLITE.sub("", plain_text(feedback.text)).rstrip(".!? ")
    if _SUBSTITUTE.match(words):
        return desk.substitute(*feedback.quotations[:2])
    if move := _MOVE.fullmatch(words):
        return desk.move(move["what"], (move["side"] or move["edge"]).lower(), move["where"])
    # Code cannot improve a style, and research cannot answer a remark on one.
    is_of_facts = not _OF_THE_WRITING.search(feedback.wishes)
    if is_of_facts and (research := _RESEARCH.fullmatch(words)):
        return desk.send_to_research(research["point"])
    if is_of_facts and (add := _ADD.fullmatch(words)):
        if _OF_THIS_TEXT.match(add["point"]):
            raise NotUnderstood
        return desk.add(add["point"], may_ask=bool(_NAMES_A_MATTER.search(words)))
    if feedback.asks_to_recite or (feedback.claim_ids and re.match("cite ", words, re.IGNORECASE)):
        return desk.recite()
    if feedback.asks_to_cut(evidence):
        return desk.cut(re.split(rf"(?i)\b{CUT}\b", words, maxsplit=1)[-1])
    if _SHORTEN.search(feedback.wishes):
        return desk.reword(shorter=True) if feedback.scope == "sentence" else desk.shorten(words)
    if _REWORD.fullmatch(words) and feedback.scope == "sentence":
        return desk.reword(shorter=False)
    if is_of_facts and feedback.text.rstrip().endswith("?") and _ASKS_OF_THE_WORLD.match(words):
        return desk.add(f"{words}?")
    raise NotUnderstood
