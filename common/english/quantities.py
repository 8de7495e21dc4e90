"""Finds the amounts in English text, so that "thirty (30) calendar days" can be compared with "30 days"."""

import calendar
import math
import re
from dataclasses import dataclass
from typing import Literal

Bound = Literal["exact", "at_most", "at_least", "about"]


@dataclass(frozen=True)
class Quantity:
    value: float
    """In `unit`."""
    unit: str
    """One for each kind of measure: "day", "business day", "percent", "USD", "metre"… Empty for a count."""
    words: str
    """As written, with the bound."""
    bound: Bound = "exact"
    bound_words: str = ""
    noun: str = ""
    """The word after a count, in lower case."""
    start: int = 0
    """Where `words` begins in the text."""

    def same_amount(self, other: "Quantity") -> bool:
        """Whatever the bounds. A month is 30 days, and a year both 12 months and 365 days."""
        if self.unit != other.unit:
            return False
        year_or_months = self.unit == "day" and {self.value, other.value} == {360, 365}
        return year_or_months or math.isclose(self.value, other.value, rel_tol=1e-9)


_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBER_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9, "tn": 1e12, "mln": 1e6, "bln": 1e9}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "tenth": 10}
_CURRENCIES = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR"}

_UNITS: list[tuple[str, str, float]] = [
    (r"(?:business|working)[ -]days?", "business day", 1),
    (r"seconds?|secs?", "day", 1 / 86400),
    (r"minutes?|mins?", "day", 1 / 1440),
    (r"hours?|hrs?", "day", 1 / 24),
    (r"days?", "day", 1),
    (r"weeks?", "day", 7),
    (r"fortnights?", "day", 14),
    (r"months?", "day", 30),
    (r"years?|yrs?", "day", 365),
    (r"decades?", "day", 3650),
    (r"century|centuries", "day", 36500),
    (r"(?:percentage[ -])?points?|ppts?", "percentage point", 1),
    (r"basis[ -]points?|bps?", "percentage point", 0.01),
    (r"%|per[ -]?cent", "percent", 1),
    (r"(?:US )?dollars?|bucks|USD", "USD", 1),
    (r"cents?", "USD", 0.01),
    (r"euros?|EUR|€", "EUR", 1),
    (r"GBP", "GBP", 1),
    (r"pounds?|lbs?", "pound", 1),
    (r"kilomet(?:re|er)s?|km", "metre", 1000),
    (r"met(?:re|er)s?|m", "metre", 1),
    (r"centimet(?:re|er)s?|cm", "metre", 0.01),
    (r"millimet(?:re|er)s?|mm", "metre", 0.001),
    (r"miles?", "metre", 1609.344),
    (r"f(?:ee|oo)?t", "metre", 0.3048),
    (r"inch(?:es)?", "metre", 0.0254),
    (r"hectares?", "hectare", 1),
    (r"acres?", "hectare", 0.404686),
    (r"tonnes?|tons?", "gram", 1e6),
    (r"kilograms?|kilos?|kg", "gram", 1000),
    (r"grams?", "gram", 1),
    (r"milligrams?|mg", "gram", 1e-3),
    (r"micrograms?|mcg|[µμ]g", "gram", 1e-6),
    (r"lit(?:re|er)s?", "litre", 1),
    (r"millilit(?:re|er)s?|ml", "litre", 1e-3),
    (r"kilobytes?|KB", "byte", 1e3),
    (r"megabytes?|MB", "byte", 1e6),
    (r"gigabytes?|GB", "byte", 1e9),
    (r"terabytes?|TB", "byte", 1e12),
    (r"kilowatts?|kW", "watt", 1e3),
    (r"megawatts?|MW", "watt", 1e6),
    (r"gigawatts?|GW", "watt", 1e9),
    (r"° ?C|degrees? (?:Celsius|C)", "Celsius", 1),
    (r"° ?F|degrees? (?:Fahrenheit|F)", "Fahrenheit", 1),
]
_UNIT = re.compile(
    r"[ -]?(?:(?:calendar|consecutive|full|more|further|additional|extra) )?(?:"
    + "|".join(f"({pattern})" for pattern, _, _ in _UNITS)
    + r")(?!\w)",
    re.IGNORECASE,
)

_NO = r"(?:no|not|never|n[’']t|cannot)(?: (?!whether|if\b|that\b)[a-z]+){0,5}?"
_ABOVE = r"(?:more|longer|later|greater|higher|older|larger) than|over|above|beyond|exceed(?:s|ed|ing)?"
_BELOW = r"(?:less|fewer|shorter|sooner|earlier|lower|younger|smaller) than|under|below"
_BOUND_BEFORE = re.compile(
    rf"(?:\b(?P<at_most>{_NO} (?:{_ABOVE})|{_BELOW}|up ?to|within|at (?:the )?most|max(?:imum)?(?: period)?"
    r"(?: of| is)?|as (?:long|many|much|high|late) as|capped at|limited to|(?:limit|cap|ceiling) of)"
    rf"|\b(?P<at_least>{_NO} (?:{_BELOW})|{_ABOVE}|at least|min(?:imum)?(?: period)?(?: of| is)?|"
    r"in excess of|upwards? of|as (?:little|few|low|early) as|topp(?:ed|ing)|surpass(?:ed|ing))"
    r"|(?P<about>~|\b(?:about|around|approx(?:imately|\.)?|roughly|nearly|almost|some|circa|close to|"
    r"estimated(?: at)?|or so)))"
    r"[ -]?(?:(?:an?|the) )?(?:(?:further|additional|another|period of|total of|age of|age|about) )?$",
    re.IGNORECASE,
)
_ON_THE_SUBJECT = re.compile(
    r"\b(?:(?:talk|think|thought|speak|spoke|worr[iy]|concern|complain|ask|question|hear|kn[eo]w|what)\w* "
    r"about|about the) \W?$",
    re.IGNORECASE,
)
_BOUND_AFTER = re.compile(
    r"(?P<noun> [a-z]+)??(?:,? (?P<at_most>or (?:less|fewer|sooner|under|younger|below)|"
    r"and (?:under|younger)|"
    r"at (?:the )?(?:most|latest|longest|outside)|max(?:imum)?)\b|(?P<at_least>\+|,? (?:or (?:more|longer|"
    r"over|older|above|higher)|and (?:over|older|above)|at (?:the )?least|at a minimum|minimum)\b|-plus)|"
    r" (?P<about>or so\b))",
    re.IGNORECASE,
)

_WORD = "|".join(sorted(_NUMBER_WORDS, key=len, reverse=True))
_AFTER_SHARE = (
    r" (?:of|in|on|more|less|fewer|higher|lower|since|over|to|from|and|ha(?:d|ve)|were|are|said|say|did)\b"
    r"|[,.;]|$"
)
_SCALE = "|".join(_SCALES)
# "1.250.000", "12,5 %" and "98 452", but not the "3 100" of "March 3 100 people", nor a row of figures.
_NO_MONTH_BEFORE = "".join(f"(?<!{month} )" for month in calendar.month_name[1:])
_CONTINENTAL = (
    r"\d{1,3}(?:(?:\.\d{3}){2,5}(?:,\d\d?)?|\.\d{3},\d\d?|,\d\d?(?= ?%))(?!\.?\d)"
    rf"|(?<!\d ){_NO_MONTH_BEFORE}[1-9]\d{{0,2}}(?: \d{{3}}){{1,3}}(?![,. ]?\d)"
)
_STATED_SCALE = re.compile(
    r"\bin (?P<word>thousand|million|billion)s\b|[($€£] ?(?P<plural>thousand|million|billion)s\b"
    r"|[$€£] ?(?P<short>m|mn|bn)\b|[($€£] ?['’]?000s?\b(?!,)",
    re.IGNORECASE,
)
_NUMBER = re.compile(
    r"(?<![\w.])(?P<minus>(?<![^ (])[-−])?(?P<currency>(?:(?:US)?[$€£¥₹]|USD|EUR|GBP) ?)?"
    # Accounts put a negative figure in brackets: "$(3,402)", "(3.5)%", or alone in a table's cell.
    r"(?P<bracket>\((?(currency)(?=[\d,.]+\))|(?=[\d.]+\) ?%|(?<=\| \()(?!\d{4}\))[\d,.]+\)(?: \||$))))?(?:"
    rf"(?P<digits>\d{{1,3}}(?:,\d{{3}}){{1,5}}(?!\d)(?:\.\d{{1,9}})?|(?P<continental>{_CONTINENTAL})"
    rf"|\d{{1,18}}(?!\d)(?:\.\d{{1,9}})?|\.\d{{1,9}})(?(bracket)\))"
    rf"(?:[ -]?(?P<scale>{_SCALE})\b|(?P<short> ?(?:bn|mn|[mb]ln)|tn|[kmb])\b|st\b|nd\b|rd\b|th\b)?"
    rf"|(?P<portion>(?:an?|{_WORD})[ -](?:third|quarter|tenth)s?)(?: of)?(?: an?)?[ -](?P<whole>[mb]illion)\b"
    rf"|(?P<share>(?:(?:an?|{_WORD})[ -](?:third|quarter|fourth|fifth|tenth)s?(?={_AFTER_SHARE})|"
    rf"(?:two|three|four)[ -](?:third|quarter|fifth)s|"
    r"(?<!first )(?<!second )half(?![ -](?:an? |time|year|hour))))\b"
    rf"|(?P<spelt>(?:half an?|half|an?|{_WORD})(?:(?:[ -]|(?<=hundred) and |"
    rf"(?<=thousand) and )(?:{_WORD}|{_SCALE})\b)"
    rf"{{0,8}})\b)(?P<half> and a half)?(?: ?\((?P<repeat>[\d,.]{{1,12}}|(?:{_WORD})[a-z -]{{0,30}})\))?",
    re.IGNORECASE,
)
_RATIO = re.compile(
    rf"(?: [a-z]+(?= in (?:every |10{{0,2}},000)| out of))? (?:in|out of)(?: every)? "
    rf"(\d{{1,3}}|10{{0,2}},000|{_WORD})\b(?![,.]\d)",
    re.IGNORECASE,
)
_RANGE = re.compile(r" ?(?:[-–—]|to|and|or) ?", re.IGNORECASE)
_AND_A_HALF = re.compile(r" and a half\b", re.IGNORECASE)
_NOUN = re.compile(r"[ -]([^\W\d_]+)")
_PER = re.compile(r"(?:once|twice|times|\d|%|dollars|euros|pounds|hours|days|illion) $", re.IGNORECASE)
_FROM_CONTINENTAL = str.maketrans(",", ".", ". ")
_SPACES = str.maketrans("\n\t\xa0\u202f\u2009\u2011", "     -")


def find_quantities(text: str) -> list[Quantity]:
    """In order. A bare "one" is left out, as it is mostly a pronoun. Each end of a range has its unit."""
    plain = text.translate(_SPACES)
    found: list[Quantity] = []
    position = 0
    while match := _NUMBER.search(plain, position):
        measure = _measure(plain, match)
        position = measure[2] if measure else match.end()
        if measure:
            found.append(_bounded(text, plain, match.start(), *measure))
    return found


def stated_scale(text: str) -> float:
    """What a heading or a note, such as "in thousands" or "£m", says that its figures are multiplied by."""
    if not (match := _STATED_SCALE.search(text)):
        return 1
    word = (match["word"] or match["plural"] or match["short"] or "thousand").lower()
    return (_SCALES | _SHORT_SCALES)[word]


def _measure(text: str, match: re.Match[str]) -> tuple[float, str, int] | None:
    """The value, the unit, and where their words end."""
    value, end = _value(match), match.end()
    if currency := (match["currency"] or "").strip().upper():
        return value * _SHORT_SCALES.get((match["short"] or "").strip().lower(), 1), _currency(currency), end
    if match["share"]:
        return value, "percent", end
    spelt = (match["spelt"] or "").lower()
    article = spelt in ("a", "an", "half", "half a", "half an")
    if not article and (ratio := _RATIO.match(text, end)):
        whole = _NUMBER_WORDS.get(ratio[1].lower()) or float(re.sub(r"\D", "", ratio[1]) or 0)
        if value < whole:
            return 100 * value / whole, "percent", ratio.end()
    value *= _SHORT_SCALES.get((match["short"] or "").strip().lower(), 1)
    if unit := _UNIT.match(text, end):
        rate = article and _PER.search(text, max(0, match.start() - 10), match.start())
        if rate or (article and "sec" in unit[0].lower()):
            return None
        half = _AND_A_HALF.match(text, unit.end())
        return *_in_unit(value + 0.5 * bool(half), unit), (half or unit).end()
    if article:
        return None
    link = _RANGE.match(text, end)
    far = _NUMBER.match(text, link.end()) if link else None
    if far and far["scale"] and match["digits"] and not match["scale"]:
        scaled = value * _SCALES[far["scale"].lower()]  # "8 to 12 million"
        value = scaled if scaled < _value(far) else value
    if far and value < _value(far) and (unit := _UNIT.match(text, far.end())):
        return *_in_unit(value, unit), end
    return None if spelt == "one" and not match["repeat"] else (value, "", end)


def _currency(sign: str) -> str:
    return _CURRENCIES.get(sign[-1], sign)


def _in_unit(value: float, unit: re.Match[str]) -> tuple[float, str]:
    _, name, factor = _UNITS[(unit.lastindex or 1) - 1]
    if name == "day" and factor == 30 and value >= 12:
        factor = 365 / 12
    elif name == "day" and factor == 365 and value < 1:
        factor = 360
    return value * factor, name


def _value(match: re.Match[str]) -> float:
    if match["digits"]:
        digits = match["digits"].translate(_FROM_CONTINENTAL if match["continental"] else {ord(","): None})
        value = float(digits) * _SCALES.get((match["scale"] or "").lower(), 1)
        return -value if match["minus"] or match["bracket"] else value
    words = re.split("[ -]", (match["share"] or match["portion"] or match["spelt"]).lower())
    if match["share"] or match["portion"]:
        whole = _SCALES[match["whole"].lower()] if match["portion"] else 100
        return whole * _NUMBER_WORDS.get(words[0], 1) / _PARTS.get(words[-1].removesuffix("s"), 1)
    if words[0] in ("a", "an") and words[1:] and words[1] in _NUMBER_WORDS:
        words = words[1:]  # "a two-year deal"
    total = group = 0.0
    for word in words:
        if word in _SCALES:
            group *= _SCALES[word]
            if _SCALES[word] >= 1000:
                total, group = total + group, 0
        else:
            group += _NUMBER_WORDS.get(word, word in ("a", "an"))
    if words[0] == "half":
        return (total + group or 1) / 2
    return total + group + (0.5 if match["half"] else 0)


def _bounded(text: str, plain: str, start: int, value: float, unit: str, end: int) -> Quantity:
    after_count = None if unit else _NOUN.match(plain, end)
    noun = after_count[1].lower() if after_count else ""
    before = _BOUND_BEFORE.search(plain, max(0, start - 70), start)
    if before and before["about"] and _ON_THE_SUBJECT.search(plain, max(0, before.start() - 20), start):
        before = None
    match = _BOUND_AFTER.match(plain, end) or before
    bounds: tuple[Bound, ...] = ("at_most", "at_least", "about")
    for bound in bounds:
        if match and match[bound]:
            start, end = min(start, match.start()), max(end, match.end())
            bound_words = text[match.start(bound) : match.end(bound)].strip(", ")
            return Quantity(value, unit, text[start:end], bound, bound_words, noun, start)
    return Quantity(value, unit, text[start:end], noun=noun, start=start)
