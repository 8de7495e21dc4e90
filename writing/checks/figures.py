"""Figures and dates must be the passage's own."""

import calendar
import re
from collections.abc import Iterator
from itertools import pairwise

from common.english.quantities import Quantity, find_quantities
from writing.checks.alignment import Reading
from writing.checks.cases import Fault, dropped, in_quotes
from writing.checks.vocabulary import NEGATION
from writing.checks.words import phrases, stem, tokens

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_FIGURES_IN_WORDS = {word: str(value) for value, word in enumerate(_ORDINALS.split(), 1)} | {
    "one": "1",
    "single": "1",
    "once": "1",
    "both": "2",
    "twice": "2",
    "double": "2, 100%",
    "doubled": "2, 100%",
    "tripled": "3",
    "halved": "50%",
    "half": "50%",
    "daily": "1 day",
    "day": "1 day",
    "weekly": "1 week",
    "week": "1 week",
    "monthly": "1 month",
    "month": "1 month",
    "quarterly": "3 months",
    "annual": "1 year",
    "annually": "1 year",
    "yearly": "1 year",
    "year": "1 year",
    "noon": "12",
    "midnight": "12",
}
_LOOSELY_BOUND = {
    "at_most": phrases(r"""maximum, limit\w*, caps?, capped, ceiling, deadline, window, latest, longest,
        at most, before, inside, at best, at worst, upper end, (?:run|reach|rise|go|climb|stretch) to, reach,
        (?:has|have|gets?|gives? \w+|allows?(?: \w+)?)(?= \w+ (?:\w+ )?(?:days|hours|months)),
        (?:\w+ )?(?:days|hours|weeks|months) to, or (?:less|fewer), younger, tops, under-\d+s, the first"""),
    "at_least": phrases(
        r"""minimum, after, past, floor, at least, older, exceed\w*, pass\w+, top\w*, over-\d+s, or more,
        until, wait\w*"""
    ),
    "about": phrases(
        r"""estimat\w+, approximate\w*, rough\w*, near\w*, or so, in the region, put\w*, thought, just"""
    ),
}
_ON_OFFER = phrases("available, you (?:can|may), entitled, eligible, accept")
_OR_BEYOND = phrases("(?:may|can|could|might) (?:take|be|last|cost) (?:longer|more|later|higher)(?! than)")
_MONTHS = [name for name in calendar.month_name if name]
MONTH = re.compile(rf"\b(?:{'|'.join(m for m in _MONTHS if m != 'May')}|(?<=\w )May)\b")


def wrong_figures(reading: Reading) -> Iterator[Fault]:
    stated = find_quantities(reading.statement)
    if not stated:
        return
    near = _quantities([f"{line.lead_in} {line.text}" for line in reading.basis])
    elsewhere = _quantities([line.text for line in reading.lines])
    elsewhere += [share for line in reading.basis for share in _shares(line.text)]
    origin = " ".join(f"{passage.speaker} {passage.origin}" for passage in reading.case.passages)
    implied = [_FIGURES_IN_WORDS.get(word, "") for word in set(tokens(reading.evidence))]
    unstated = _quantities([origin, reading.case.lead, *implied, *re.findall(r"\d+", reading.evidence)])
    for figure in stated:
        if same := [other for other in near if _same(figure, other)]:
            yield from _changed_bound(figure, same, stated, near, reading)
        elif not any(_same(figure, other) or _rounds(figure, other) for other in elsewhere):
            rivals = [x for x in near if _is_rival(figure, x) and not any(_same(x, y) for y in stated)]
            is_tally = not figure.unit and figure.value <= 10 and figure.words.isalpha()
            if rivals and not any(figure.same_amount(x) for x in unstated if not figure.unit):
                reason = (
                    f"Says {in_quotes([figure.words])} where the passage says {in_quotes([rivals[0].words])}."
                )
                yield Fault(reason, (figure.words,), (rivals[0].words,), contradicts=True)
            elif not is_tally and not any(figure.same_amount(other) for other in unstated):
                yield Fault(f"The figure {in_quotes([figure.words])} is not in the passage.", (figure.words,))


def _quantities(texts: list[str]) -> list[Quantity]:
    return [quantity for text in dict.fromkeys(texts) for quantity in find_quantities(text)]


def _shares(text: str) -> Iterator[Quantity]:
    """ "Nine of the 40" may be told as "nearly a quarter"."""
    for part, whole in pairwise(find_quantities(text)):
        between = text[part.start + len(part.words) : whole.start]
        if re.fullmatch(r" (?:\w+ )?(?:out )?of (?:the |its )?", between) and 0 < part.value < whole.value:
            yield Quantity(100 * part.value / whole.value, "percent", f"{part.words}{between}{whole.words}")


def _same(one: Quantity, other: Quantity) -> bool:
    """A bare number matches the same number with a unit: "aged 65", "65 years old"."""
    if bool(one.unit) == bool(other.unit):
        return one.same_amount(other)
    bare, measured = (other, one) if one.unit else (one, other)
    return bare.value in (measured.value, measured.value / 365) or (
        f"{bare.value:g}" in re.findall(r"[\d.]+", measured.words)
    )


def _is_year(quantity: Quantity) -> bool:
    return bool(not quantity.unit and re.search(r"\b(?:1\d|20)\d\d\b", quantity.words))


def _is_rival(figure: Quantity, other: Quantity) -> bool:
    if figure.unit or other.unit:
        return figure.unit.removeprefix("business ") == other.unit.removeprefix("business ")
    if _is_year(figure) or _is_year(other):
        return _is_year(figure) and _is_year(other)
    return bool(stem(figure.noun)) and stem(figure.noun) == stem(other.noun)


def _rounds(figure: Quantity, exact: Quantity) -> bool:
    """Whether the figure is a fair rounding: "nearly half" for 48%, "more than 200" for 214."""
    if figure.unit != exact.unit or not exact.value or _is_year(figure):
        return False
    ratio = figure.value / exact.value
    if figure.bound == "at_least":
        return 0.7 <= ratio <= 1 and exact.bound != "at_most"
    if figure.bound == "at_most":
        return (
            1 <= ratio <= 1.2
            and exact.bound != "at_least"
            and "than" in figure.bound_words + " than" * (figure.bound_words.lower() in ("under", "below"))
        )
    if figure.bound == "about":
        return 0.9 <= ratio <= 1.12 and exact.bound in ("exact", "about")
    is_fraction = figure.unit == "percent" and not re.search(r"%|cent", figure.words)
    shortened = "illion" in figure.words and "." in figure.words
    return (is_fraction or shortened) and abs(ratio - 1) <= 0.025 and exact.bound == "exact"


def _changed_bound(
    figure: Quantity, same: list[Quantity], stated: list[Quantity], near: list[Quantity], reading: Reading
) -> Iterator[Fault]:
    source = same[0]
    if figure.bound == "exact" and (other_end := _range_partner(source, near, reading)):
        if len(same) == 1 and not any(_same(other_end, x) for x in stated):
            ends = (other_end.words, source.words)
            yield Fault(f"Gives one end of the range between {in_quotes(list(ends))}.", (figure.words,), ends)
        return
    if _is_outer_bound(figure, source, near, reading) or _is_a_window(figure, source, reading):
        return
    if any(_bound(other) == _bound(figure) for other in same) or _is_year(figure):
        return
    said = f"Says {in_quotes([figure.words])} where the passage says {in_quotes([source.words])}."
    if figure.bound == "exact":
        if _bound(source) != "exact" and not _LOOSELY_BOUND[source.bound].search(reading.statement):
            yield (
                dropped(source.bound_words)
                if len(source.bound_words.split()) < 4
                else Fault(said, (figure.words,), (source.words,))
            )
    elif _is_denied(figure, reading.statement) or any(_is_denied(source, x.text) for x in reading.basis):
        return
    elif {_bound(figure), _bound(source)} == {"at_most", "at_least"}:
        if not any(_OR_BEYOND.search(line.text) for line in reading.basis):
            yield Fault(said, (figure.words,), (source.words,), contradicts=True)
    elif _bound(figure) == "at_least" and not any(
        _LOOSELY_BOUND["at_least"].search(line.text) for line in reading.basis
    ):
        yield Fault(said, (figure.words,), (source.words,))


def _is_outer_bound(figure: Quantity, source: Quantity, near: list[Quantity], reading: Reading) -> bool:
    """ "At least five" for "between five and nine"."""
    other_end = _range_partner(source, near, reading)
    return bool(other_end and figure.bound == ("at_least" if figure.value < other_end.value else "at_most"))


def _is_a_window(figure: Quantity, source: Quantity, reading: Reading) -> bool:
    """What is on offer "within 14 days" is on offer "for 14 days"."""
    on_offer = any(_ON_OFFER.search(line.text) for line in reading.basis)
    return on_offer and source.bound_words.lower() == "within" and f"for {figure.words}" in reading.statement


def _bound(quantity: Quantity) -> str:
    """ "Over ten years" mostly means during them."""
    return "exact" if quantity.unit == "day" and quantity.bound_words.lower() == "over" else quantity.bound


def _is_denied(quantity: Quantity, text: str) -> bool:
    """Then its bound is turned around: "not for those under 16" is "for those of at least 16"."""
    rest = text.replace(quantity.words, " ")
    return rest != text and bool(NEGATION.search(rest) or re.search(r"\b(?:bar|ban|prohibit|exclud)", rest))


def _range_partner(end: Quantity, near: list[Quantity], reading: Reading) -> Quantity | None:
    text = " ".join(line.text for line in reading.basis)
    for other in near:
        low, high = sorted((end, other), key=lambda quantity: quantity.value)
        if other.unit == end.unit and low.value < high.value and not _is_year(end):
            a, b = re.escape(low.words), re.escape(high.words)
            if re.search(rf"between {a} and {b}|(?<!from )(?<![\w-]){a}(?: to |[-–]){b}(?!-)", text):
                return other
    return None


def wrong_digits(reading: Reading) -> Iterator[Fault]:
    """For other languages, which write their separators differently."""

    def numbers(text: str) -> dict[str, str]:
        return {
            re.sub(r"\D", "", x): x
            for x in re.findall(r"\d+(?:[.,\u202f\xa0 ]\d{3}(?!\d))*(?:[.,]\d+)?", text)
        }

    known = numbers(f"{reading.evidence} {' '.join(passage.origin for passage in reading.case.passages)}")
    for digits, written in numbers(reading.statement).items():
        if digits not in known:
            yield Fault(f"The figure {in_quotes([written])} is not in the passage.", (written,))


def wrong_months(reading: Reading) -> Iterator[Fault]:
    text = f"{reading.evidence} {' '.join(passage.origin for passage in reading.case.passages)}"
    for month in MONTH.findall(reading.statement):
        number = _MONTHS.index(month) + 1
        in_digits = rf"\d[-/.]0?{number}[-/.]\d|\b0?{number}[-/.]\d\d?[-/.]\d"
        if not re.search(rf"\b(?:{month}|{month[:3]}t?)\b|{in_digits}", text, re.IGNORECASE):
            others = tuple(other for line in reading.basis for other in MONTH.findall(line.text))
            yield Fault(
                f"The date {in_quotes([month])} is not in the passage.", (month,), others, bool(others)
            )
