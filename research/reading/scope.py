"""The segment, place, period or plan that the surrounding text sets for a passage.

A heading sets it for its section. "Turning to our Garden segment" sets it until the speaker or the matter
changes. "In Europe, sales fell" sets it for the next few sentences of its paragraph.
"""

import re
from dataclasses import dataclass, replace

from common.english.lexicon import phrases
from common.english.sentences import split_sentences
from research.documents import Passage

_SENTENCES_CARRIED = 3
_LONGEST_HEADING = 70
_SEPARATOR = "; "

_NAME = r"[A-Z][\w.'’&/-]{0,30}(?<![.])(?:,? (?:and |& |of )?[A-Z][\w'’&/-]{0,30}){0,4}"
_UNIT = r"(?i:segment|division|business unit|subsidiary|region|plan|tier|edition|residents)"
_PART = re.compile(
    rf"(?:(?<=\b[Oo]ur )|(?<=\b[Tt]he ))(?:[a-z-]{{3,20}} ){{1,2}}(?:segment|division)\b|{_NAME} {_UNIT}\b"
)
_BARE_NAME = re.compile(rf"(?:our |the )?({_NAME})(?: business| operations| market)?(?=[,.:;]|$| where\b)")
_PERIOD = phrases(
    r"""(?:(?:first|second|third|fourth)[ -](?:quarter|half)|Q[1-4]|
    full[ -]year)(?: of)?(?: fiscal)?(?: 20\d\d)?, (?:fiscal(?: year)? |FY ?)(?:20)?\d\d,
    (?:long|medium)(?:er)?[ -]term, next (?:year|quarter),
    (?:three|six|nine|twelve) months ended \w+ \d\d?(?:. 20\d\d)?, 20\d\d"""
)
_OUTLOOK = phrases("outlook, guidance, forecasts?, targets?, goals?")
_WHOLE = phrases(
    "as a whole, consolidated, total company, company-?wide, (?:overall|entire) (?:company|group|business)"
)
_LABEL = r"(?:[^:.,]{2,40}: )?"  # A lone speaker's name, which is not read as a turn.
_TURNS_TO = re.compile(
    _LABEL + r"(?:(?:so|now|next|first|finally|and|okay|lastly),? ){0,2}"
    r"(?:(?:let me|let['’]s|(?:I|we)(?:['’]ll| will|['’]d like to| want to)) (?:now |first |next )?)?"
    r"(?:(?:turn|mov|shift|switch)(?:e|ing)?(?: (?:now|on|next|over|back|gears)){0,2} (?:on)?to"
    r"|(?:start|begin|beginning|starting)(?: off)? with|(?<=now )(?:on to|onto|to|for)"
    r"|looking (?:ahead to|at)) ",
    re.IGNORECASE,
)
_OPENS_WITH = re.compile(_LABEL + r"(?:(In|For|Within|At|Over|Across|On) (?=[^,]{2,60},)|(?=Long|Our |The ))")
_OF_SEGMENTS = phrases("segments?, divisions, regions")
_TAKES_THE = re.compile(
    r"(?!the |next )(?:.+ (?:segment|division|unit|subsidiary|region|plan|tier|edition|outlook|guidance|"
    r"forecasts?|targets?|goals?)$|.*(?:quarter|half|full.year|.term|months ended))",
    re.IGNORECASE,
)
_DATE_WORD = re.compile(
    r"(?:January|February|March|April|May|June|July|August|September|October|November|December|\w+day|Q\d|FY)"
)


@dataclass(frozen=True)
class _Setting:
    part: str = ""
    """A segment, place or plan."""
    period: str = ""


def set_scopes(passages: list[Passage]) -> None:
    """Adds to each passage's `scope` what holds where it begins. A unit that its reader set is kept."""
    section: tuple[str, list[str]] = ("", [])
    standing = _Setting()
    locator, headings = "", list[str]()
    for passage in passages:
        if passage.locator != locator:
            locator = passage.locator
            headings = [part for part in locator.split(" › ") if not _is_position(part)]
        if (passage.speaker, headings) != section:
            section, standing = (passage.speaker, headings), _under(headings)
        opening = standing
        if passage.anchor.row is None and _may_set_scope(passage.text):
            for number, sentence in enumerate(split_sentences(passage.text)):
                standing = _after(sentence, standing)
                opening = opening if number else standing
        if opening.part or opening.period:
            passage.scope = _worded(_for(passage.text, opening), passage.scope)


def scope_under(locator: str) -> str:
    """What a passage's headings alone set."""
    return _worded(_under([part for part in locator.split(" › ") if not _is_position(part)]))


def scope_at(passage: Passage, start: int) -> str:
    """What holds for the sentence that begins at an offset: a long turn may go through several segments."""
    if not start or not _may_set_scope(passage.text[: start + 200]):
        return passage.scope
    given = [piece for piece in passage.scope.split(_SEPARATOR) if piece]
    units = [piece for piece in given if piece.lower().startswith(("in ", "("))]
    period = next((piece for piece in given if piece not in units and _PERIOD.search(piece)), "")
    standing = _Setting(next((piece for piece in given if piece not in (*units, period)), ""), period)
    passing, left, sentence, end = _Setting(), 0, "", 0
    for sentence in split_sentences(passage.text):
        end = passage.text.index(sentence, end) + len(sentence)
        if _TURNS_TO.match(sentence) or _WHOLE.search(sentence):
            standing, left = _after(sentence, standing), 0
        elif (opened := _opened_by(sentence)) != _Setting():
            passing, left = opened, _SENTENCES_CARRIED + 1
        if end > start:
            break
        left -= 1
    if left > 0:
        standing = _Setting(passing.part or standing.part, passing.period or standing.period)
    return _worded(_for(sentence, standing), *units)


def _may_set_scope(text: str) -> bool:
    return any(
        _TURNS_TO.match(opening) or _opened_by(opening) != _Setting() for opening in text.split(". ")
    ) or bool(_WHOLE.search(text))


def _after(sentence: str, standing: _Setting) -> _Setting:
    if turn := _TURNS_TO.match(sentence):
        matter = sentence[turn.end() :].partition(", ")[0][:120]
        part, period = "" if _WHOLE.search(matter) else _part_in(matter, bare=True), _period_in(matter)
        return _Setting(part, period or (standing.period if part else ""))
    return replace(standing, part="") if standing.part and _WHOLE.search(sentence) else standing


def _opened_by(sentence: str) -> _Setting:
    if not (opening := _OPENS_WITH.match(sentence)):
        return _Setting()
    words = sentence[opening.end() :][:90].partition(",")[0]
    if opening[1]:
        return _Setting(_part_in(words, bare=opening[1] in ("In", "Across", "Within")), _period_in(words))
    part = _PART.search(words)
    long_term = _period_in(words) if words.startswith("Long") else ""
    return _Setting(_part_in(words, bare=False) if part and part.start() <= 4 else "", long_term)


def _under(headings: list[str]) -> _Setting:
    setting = _Setting()
    for parent, heading in zip(["", *headings], headings, strict=False):
        if len(heading) > _LONGEST_HEADING:
            continue
        listed = _OF_SEGMENTS.search(parent) and not _PART.search(parent) and not _period_in(heading)
        part = _part_in(heading, bare=bool(listed))
        period = _period_in(heading) if _OUTLOOK.search(heading) or _PERIOD.fullmatch(heading) else ""
        setting = _Setting("" if _WHOLE.search(heading) else part or setting.part, period or setting.period)
    return setting


def _part_in(words: str, *, bare: bool) -> str:
    """`bare`: a name by itself will do, as in "Turning to Europe"."""
    if part := _PART.search(words):
        name = re.sub(r"^(?:The|Our|In|For|Each|This|A|By) ", "", part[0])
        return name if " " in name else ""
    name_alone = _BARE_NAME.match(words) if bare else None
    if not name_alone or _DATE_WORD.match(name_alone[1]) or _PERIOD.search(name_alone[1]):
        return ""
    return name_alone[1]


def _period_in(words: str) -> str:
    period, outlook = _PERIOD.search(words), _OUTLOOK.search(words)
    return f"{period[0]} {outlook[0].lower() if outlook else ''}".strip() if period else ""


def _for(text: str, setting: _Setting) -> _Setting:
    """Text that opens with a period of its own is not under the one around it."""
    own = _PERIOD.search(text[:40])
    return replace(setting, period="") if own and own[0].lower() not in setting.period.lower() else setting


def _worded(setting: _Setting, *others: str) -> str:
    """As noun phrases, which a writer can put in a sentence."""
    named = [f"the {words}" if _TAKES_THE.match(words) else words for words in (setting.part, setting.period)]
    return _SEPARATOR.join(dict.fromkeys(filter(None, [*named, *others])))


def _is_position(part: str) -> bool:
    word, _, number = part.partition(" ")
    return not any(map(str.isalpha, part)) or (word.islower() and number[:1].isdigit())
