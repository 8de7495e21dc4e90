"""What a sentence can say of one claim: the source's own words where they are the claim, else the claim's."""

import re

from rapidfuzz import fuzz, utils

from common.english.lexicon import CONDITION, DENIAL, HEDGE, SPEECH, is_negated
from common.english.sentences import split_sentences
from common.english.tokens import is_common, stems, words
from common.english.wording import quoted, stopped
from research.handoff import Claim, Source
from writing.evidence import Evidence, is_news, is_standing
from writing.framing.credits import as_named

CELL_BREAK = " | "

_SAME_WORDS = 88
_LONGEST_LEAD_IN = 40
_LONGEST_NAME = 8
_SHORT_ITEM = 12
_FULL_ANSWER = 30
_NO_QUOTING = re.compile(r"\b(?:do not|don.t|never|not to|no) (?:be )?quot|paraphrase only", re.IGNORECASE)
_LIST_MARK = re.compile(
    r"^(?:[-•*|]|\(?(?:\d{1,3}(?:\.\d{1,3})+\.?|(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)]))\s+|^[¹²³⁰-⁹]+ ?(?=[A-Z])"
)
_DATELINE = re.compile(
    r"[A-Z][A-Z. ]{3,30}(?:, [\w. ]{2,20}){0,3}(?: \([\w ]+\))? ?(?:[—―–]|--| - ) ?(?=[A-Z“\"])"
)
_SHOUTED = re.compile(r"\b[A-Z]{4,}\b")
_LIST_TAIL = re.compile(r"[;,](?: and| or| and/or)?$")


def quotation(claim: Claim, evidence: Evidence) -> str:
    """The excerpt, after its list's lead-in; "" if the claim is narrower, or may not be quoted."""
    source = evidence.source(claim)
    is_derived = claim.support == "inference" or claim.computation or source.reporting
    if is_derived or _NO_QUOTING.search(claim.allowed_use):
        return ""
    excerpt = " ".join(source.excerpt.split())
    claimed, said = utils.default_process(claim.claim_text), utils.default_process(excerpt)
    if len(claimed) < 0.9 * len(said) or fuzz.partial_ratio(said, claimed) < _SAME_WORDS:
        return ""
    if CELL_BREAK in excerpt:
        return excerpt
    item = bare_excerpt(source)
    lead_in = _lead_in(source, excerpt, claimed)
    if not (lead_in or source.lead_in) and _introduces_it(claim.claim_text, excerpt):
        return ""
    return f"{lead_in} {item}".strip()


def bare_excerpt(source: Source) -> str:
    """Less its list mark and its dateline. A quotation that runs on beyond it is closed."""
    excerpt = " ".join(source.excerpt.split())
    dateline = _DATELINE.match(excerpt)
    if dateline and (is_news(source) or (source.published and str(source.published.year) in dateline[0])):
        excerpt = excerpt[dateline.end() :]
    excerpt = _LIST_TAIL.sub("", unnumbered(excerpt))
    marks = re.findall("[“”]", excerpt)
    if source.speaker and not source.reported and marks == ["”"] and excerpt.endswith("”"):
        return excerpt[:-1]
    if source.reported and marks:
        return "“" * (marks[0] == "”") + excerpt + "”" * (marks[-1] == "“")
    return excerpt


def statement(claim: Claim, evidence: Evidence) -> str:
    return " ".join(evidence.discreet(claim.claim_text, claim).split())


def unnumbered(text: str) -> str:
    return _LIST_MARK.sub("", text)


def question_answered(source: Source) -> str:
    """The question above the passage, as it opens a sentence. In speech it is another person's words."""
    lead_in = " ".join((source.lead_in or "").split())
    if not source.speaker or is_standing(source):
        question = split_sentences(lead_in)[-1] if lead_in.endswith("?") else ""
        is_needed = question and not _stands_alone(source.excerpt, question)
        return f"under the question {quoted(question)}" if is_needed else ""
    if not lead_in or lead_in.endswith(":"):
        return ""
    asker, colon, question = lead_in.partition(": ")
    if not colon or len(asker.split()) > _LONGEST_NAME:
        asker, question = "", lead_in
    question = split_sentences(question)[-1]
    if _stands_alone(source.excerpt, question, or_is_long=True):
        return ""
    asked = quoted(question)
    return f"asked {f'by {as_named(asker)}, ' if len(asker) > 1 else ''}{asked}"


def _stands_alone(answer: str, question: str, *, or_is_long: bool = False) -> bool:
    """Whether it repeats the question, and does not open by pointing back at it."""
    said, asked = words(answer), set(stems(question))
    is_full = (or_is_long and len(said) > _FULL_ANSWER) or len(asked & set(stems(answer))) > len(asked) / 2
    return is_full and bool(said) and said[0] not in ("yes", "no", "it", "that", "they")


def is_introduced(source: Source) -> bool:
    """Whether the excerpt lies within a quotation, and its lead-in is the writer's and not the speaker's."""
    within = (source.context or "").removeprefix(source.lead_in or "").lstrip().startswith(("“", '"'))
    return bool(source.speaker and source.lead_in) and not source.reported and (within or is_news(source))


def column_headers(source: Source) -> list[str]:
    """Of a table's row, or of the cell in which a paragraph stands."""
    lead_in = source.lead_in or ""
    in_table = CELL_BREAK in lead_in or CELL_BREAK in source.excerpt
    return [name.strip() for name in lead_in.rstrip(": ").split(CELL_BREAK)] if in_table and lead_in else []


def unsaid_scope(claim: Claim, source: Source, said: str) -> list[str]:
    """The segment, place, period and unit that the surrounding text sets, less what the words name."""
    parts = (" ".join(part.split()).rstrip(".:") for part in (claim.scope or source.scope or "").split(";"))
    parts = (_SHOUTED.sub(_in_lower_case, part) for part in parts)
    return [part for part in parts if not set(stems(part)) <= set(stems(said))]


def _in_lower_case(word: re.Match[str]) -> str:
    return word[0].lower() if is_common(word[0].lower()) else word[0]


def _introduces_it(claim_text: str, excerpt: str) -> bool:
    """Whether the claim quotes a lead-in, which the record holds nowhere else and the excerpt needs."""
    before, found, _ = claim_text.partition(excerpt)
    return bool(found and before.count("“") > before.count("”") and before.rpartition("“")[2].strip())


def _lead_in(source: Source, excerpt: str, claimed: str) -> str:
    """The words that introduce a list item, with an ellipsis for what may stand between."""
    recorded = " ".join((source.lead_in or "").split())
    is_another_s = bool(source.speaker) and not is_standing(source) and not recorded.endswith(":")
    if recorded and (is_another_s or recorded.endswith("?") or CELL_BREAK in recorded):
        return ""
    if is_introduced(source) and not (is_negated(recorded) or DENIAL.search(recorded)):
        return ""
    if recorded:
        lead_in = _last_sentence(recorded)
        is_whole = excerpt[0].isupper() and stopped(excerpt) == excerpt and len(excerpt.split()) > _SHORT_ITEM
        # A long introduction to a list of whole sentences is needed only if it turns or limits them.
        is_spare = is_whole and len(lead_in.split()) > _SHORT_ITEM and not _governs(lead_in)
        return "" if is_spare else f"{lead_in} …"
    before, found, _ = " ".join((source.context or "").split()).partition(excerpt)
    introduction, colon, between = before.rpartition(":")
    if not (found and colon) or introduction.endswith(("http", "https")):
        return ""
    lead_in = _last_sentence(f"{introduction}:")
    is_claimed = utils.default_process(lead_in)[-30:] in claimed
    qualifies = _governs(lead_in) or HEDGE.search(lead_in)
    needed = excerpt[0].islower() or is_claimed or (qualifies and not between.strip())
    return f"{lead_in}{' …' if between.strip() else ''}" if needed else ""


def _governs(lead_in: str) -> bool:
    return is_negated(lead_in) or any(kind.search(lead_in) for kind in (CONDITION, DENIAL, SPEECH))


def _last_sentence(introduction: str) -> str:
    lead_in = split_sentences(introduction)[-1]
    while len(lead_in.split()) > _LONGEST_LEAD_IN and ": " in lead_in:
        lead_in = lead_in.partition(": ")[2]
    return unnumbered(lead_in)
