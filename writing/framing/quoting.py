"""The ways in which code quotes a claim's passage, and says whose words they are.

Every word outside the quotation marks comes from the passage's record, so a sentence is verified by wording
it again. None leans on its neighbour, which an editor may cut.
"""

import re
from dataclasses import dataclass
from itertools import product
from typing import get_args

from common.english.lexicon import DETERMINERS, FUNCTION_WORDS
from common.english.names import mentions_in, same_name, surname
from common.english.wording import capitalised, listed, mentions, quoted, run_on, stopped
from research.handoff import Claim, Source
from writing.draft import Sentence
from writing.evidence import Evidence, is_standing
from writing.framing.credits import Company, Credit, credit_for
from writing.framing.dates import document_date, stated_date
from writing.framing.remarks import remark_in
from writing.framing.statements import (
    CELL_BREAK,
    bare_excerpt,
    column_headers,
    is_introduced,
    question_answered,
    quotation,
    unsaid_scope,
)

DATELINE = " — "

_PROMISE = re.compile(r"We(?: (may|will|can|shall|must|might|cannot)|[’']ll) (?=[a-z])")
_SHORT_ENOUGH_TO_LEAD = 32


@dataclass(frozen=True)
class Occasion:
    """What the reader has been told already."""

    knows_document: bool = False
    knows_speaker: bool = False
    runs_on: bool = False
    """The sentence before has the same document and speaker."""
    contrast: bool = False
    """The sentence before says otherwise."""


def quoting_forms(claim: Claim, evidence: Evidence, credit: Credit, occasion: Occasion) -> list[str]:
    """The plainest first; none if the claim is not its passage's own words."""
    words = quotation(claim, evidence)
    if not words:
        return []
    source = evidence.source(claim)
    if CELL_BREAK in words:
        forms = [_row(words, column_headers(source), credit, occasion)]
    elif source.confidential:
        forms = _of_document(words, credit, occasion)
    elif source.reported or (is_introduced(source) and words != bare_excerpt(source)):
        forms = _of_report(words, source, credit, occasion)
    elif credit.speaker or source.speaker_uncertain:
        forms = _of_speaker(words, source, credit, occasion)
    else:
        forms = _of_document(words, credit, occasion)
    if setting := _setting(claim, source, f"{words} {credit.document}"):
        forms = [f"{setting}{'' if setting.endswith('”') else ','} {forms[0]}"]
    if occasion.contrast:
        forms = [f"but {forms[0]}"]
    return [capitalised(form) for form in forms if form]


def words_quoted(sentence: Sentence, evidence: Evidence) -> str:
    """The passage's words, if code can word the sentence again from the one claim that it cites."""
    claims = evidence.known(sentence.claim_ids)
    if len(claims) != 1 or len(sentence.claim_ids) != 1 or sentence.role != "body":
        return ""
    claim, source = claims[0], evidence.source(claims[0])
    text = sentence.text
    for when in filter(None, (stated_date(source), document_date(source))):
        text = text.removeprefix(when.words + DATELINE)
    credits = {credit_for(claim, source, evidence, company) for company in get_args(Company)}
    for credit, flags in product(credits, product((False, True), repeat=4)):
        if text in quoting_forms(claim, evidence, credit, Occasion(*flags)):
            return quotation(claim, evidence)
    return ""


def scope_phrase(scope: list[str]) -> str:
    """As it opens a sentence: "referring to the Garden segment and fiscal 2024 (in millions)"."""
    asides = [run_on(part) for part in scope if part.split()[0].lower() in FUNCTION_WORDS - DETERMINERS]
    matters = [_with_article(part) for part in scope if run_on(part) not in asides]
    if not matters:
        return f"with figures {listed(asides)}"
    return f"referring to {listed(matters)}" + (f" ({', '.join(asides)})" if asides else "")


def _with_article(matter: str) -> str:
    first, last = matter.split()[0], matter.split()[-1]
    is_bare = first.lower() not in DETERMINERS and first != last and last.isalpha() and last.islower()
    return f"the {matter}" if is_bare and first[0].isupper() else run_on(matter)


def _setting(claim: Claim, source: Source, said: str) -> str:
    """The scope, the question or the table's cell without which the words would mislead."""
    parts = [scope_phrase(scope)] if (scope := unsaid_scope(claim, source, said)) else []
    if question := question_answered(source):
        parts.append(question)
    if CELL_BREAK not in source.excerpt and (headers := column_headers(source)):
        parts.append(f"under {', '.join(filter(None, headers))}")
    return " and ".join(parts)


def _of_document(words: str, credit: Credit, occasion: Occasion) -> list[str]:
    whole, leading = _whole(words), _leading(words)
    name = credit.again if occasion.knows_document else credit.document
    also = " also" if occasion.runs_on and not occasion.contrast else ""
    if credit.is_outlet:
        reported = f"{name}{also} reported{_on(credit, occasion)}"
        again = f"according to {name}, {whole}" if occasion.runs_on else ""
        return [f"{reported}: {whole}", leading and f"{leading} {reported}.", again]
    says = f"{name}{also} {credit.verb('say')}"
    promise = _reported_promise(words) if credit.owner else ""
    if credit.owner and also:
        return [
            f"{credit.owner} also says: {whole}",
            promise and f"{credit.owner} also says {promise}",
            f"{says}: {whole}",
            leading and f"{leading} {credit.owner} also says.",
        ]
    return [
        f"{'elsewhere ' * (occasion.runs_on and occasion.contrast)}{says}: {whole}",
        promise and f"in its {credit.kind}, {credit.owner} says {promise}",
        leading and f"{leading} {says}.",
        f"according to {name}, {whole}",
    ]


def _of_speaker(words: str, source: Source, credit: Credit, occasion: Occasion) -> list[str]:
    whole, leading = _whole(words), _leading(words)
    who, subject = _who(source, credit, occasion)
    if is_standing(source):
        return [f"{subject} says in {credit.document}: {whole}"]
    if credit.is_outlet:
        return [f"{subject} said, as {credit.document} reported{_on(credit, occasion)}: {whole}"]
    if not occasion.knows_document:
        return [f"{subject} said, according to {credit.document}: {whole}"]
    also = " also" if occasion.runs_on and not (occasion.contrast or source.speaker_uncertain) else ""
    return [f"{subject}{also} said: {whole}", leading and f"{leading} said {who}."]


def _of_report(words: str, source: Source, credit: Credit, occasion: Occasion) -> list[str]:
    """Only what the outlet puts in quotation marks is given as the speaker's own."""
    _, subject = _who(source, credit, occasion)
    outlet = credit.again if occasion.knows_document else credit.document
    verb = f"reported{_on(credit, occasion)}" if credit.is_outlet else credit.verb("say")
    if remark := remark_in(source):
        said, saying = remark
        where = f"as {outlet} {verb}" if credit.is_outlet else f"according to {outlet}"
        return [
            f"{subject} {saying}, {where}: {_whole(said)}",
            (leading := _leading(stopped(said))) and f"{leading} {subject} {saying}, {where}.",
        ]
    if not credit.speaker:
        unclear = ", without making clear who spoke" if source.speaker_uncertain else ""
        return [f"{outlet} {verb}{unclear}: {_whole(words)}"]
    # Where the words name the speaker themselves, code adds only a name or a role that the reader lacks.
    needs_no_more = occasion.knows_speaker or source.speaker_uncertain or _names_in_full(words, credit)
    if needs_no_more and (mentions(words, surname(credit.speaker)) or mentions(words, credit.speaker)):
        return _of_document(words, credit, occasion)
    person = credit.person_again if occasion.knows_speaker else credit.person
    citing = f"{'apparently ' * source.speaker_uncertain}citing {person}"
    return [f"{outlet}, {citing}, {verb}: {_whole(words)}", f"{citing}, {outlet} {verb}: {_whole(words)}"]


def _names_in_full(words: str, credit: Credit) -> bool:
    """Or as fully as the record does."""
    named = (mention.name for mention in mentions_in(words) if " " in mention.name)
    return mentions(words, credit.person_again) or any(same_name(name, credit.speaker) for name in named)


def _row(words: str, headers: list[str], credit: Credit, occasion: Occasion) -> str:
    name = credit.again if occasion.knows_document else credit.document
    lists = f"{name}{' also' * occasion.runs_on} {credit.verb('list')}"
    label, *values = (quoted(cell) for cell in words.split(CELL_BREAK))
    if len(headers) not in (len(values), len(values) + 1):
        under = f", under the headings {listed(headers)}" if headers else ""
        return f"{lists} {label} with {listed(values)}{under}."
    pairs = zip(values, headers[-len(values) :], strict=True)
    return f"{lists} {label} with {listed([f'{v} under ‘{name}’' if name else v for v, name in pairs])}."


def _who(source: Source, credit: Credit, occasion: Occasion) -> tuple[str, str]:
    """The speaker, and the same as a sentence's subject, with a comma to close the role."""
    if not credit.speaker:
        return "an unidentified speaker", "an unidentified speaker"
    who = credit.person_again if occasion.knows_speaker else credit.person
    comma = "," * who.endswith(f", {credit.role}")
    who = f"a speaker who appears to be {who}" if source.speaker_uncertain else who
    return who, who + comma


def _on(credit: Credit, occasion: Occasion) -> str:
    return f" on {credit.date}" if credit.date and not occasion.knows_document else ""


def _whole(words: str) -> str:
    """Words that begin in mid-sentence are shown to."""
    first = words.split()[0]
    return quoted(stopped(f"… {words}" if first.islower() and first.isalpha() else words))


def _leading(words: str) -> str:
    """A short sentence as it stands before its attribution, or ""."""
    fits = len(words.split()) <= _SHORT_ENOUGH_TO_LEAD and re.fullmatch(r"[A-Z][^.?!“”\"]*\w\.", words)
    return quoted(f"{words[:-1]},") if fits else ""


def _reported_promise(words: str) -> str:
    """ "We may keep it." as `it may “keep it.”`, which changes no word inside the quotation marks."""
    promise = _PROMISE.match(words)
    if not promise or re.search(r"[.!?;] ", words):
        return ""
    return f"it {promise[1] or 'will'} {quoted(stopped(words[promise.end() :]))}"
