"""Figures must be the passage's own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, permutations

from common.english.lexicon import NEGATION, phrases
from common.english.names import mentions_in
from common.english.quantities import Quantity, find_quantities, stated_scale
from common.english.tokens import tokens
from writing.checks.alignment import Line, Reading, origin_of
from writing.checks.cases import Fault, dropped, in_quotes
from writing.checks.overlap import content_stem, stem_set
from writing.checks.rules.dates import is_a_date_given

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
_MEASURES = phrases(
    r"""adjusted, non-GAAP, underlying, pro[- ]forma, organic, like-for-like, constant[- ]currency, operating,
    gross, pre-?tax, median, annuali[sz]ed"""
)
_BELOW_ZERO = phrases(
    r"""los[st]\w*, negative, minus, deficit, shortfall, outflows?, f[ae]ll\w*, down, drop\w*,
    de(?:clin|creas)\w+,
    shr[aiu]nk\w*, lower, below, used, spent, paid, costs?, expenses?, charges?, in the red"""
)
_IN_SCALE: dict[float, str] = {1e3: "in thousands", 1e6: "in millions", 1e9: "in billions"}
_CURRENCIES = ("USD", "EUR", "GBP", "JPY", "INR")
_MOST_FIGURES_COMBINED = 8


@dataclass(frozen=True)
class _Given:
    """A figure that the passages give, or that follows from them."""

    figure: Quantity
    line: Line
    working: str = ""


def wrong_figures(reading: Reading) -> Iterator[Fault]:
    stated = find_quantities(reading.statement)
    given = _given(reading.lines) if stated else []
    near = [x for x in given if x.line in reading.basis]
    for figure in stated:
        fitting = [x for x in given if _same(figure, x.figure) or _rounds(figure, x.figure)]
        rival = _rival(figure, [x for x in near if not any(_fits(y, x.figure) for y in stated)], reading)
        if rival and fitting and all(_is_beside_the_point(figure, x, rival, reading) for x in fitting):
            yield _other_figure(figure, rival.figure)
        elif same := [x.figure for x in fitting if x in near and _same(figure, x.figure)]:
            yield from _changed_bound(figure, same, stated, [x.figure for x in near], reading)
        if fitting:
            yield from _dropped_measure(figure, fitting, reading)
        elif opposite := [x.figure for x in given if _fits(figure, replace(x.figure, value=-x.figure.value))]:
            if not _BELOW_ZERO.search(f"{reading.told} {reading.evidence * (figure.value < 0)}"):
                yield _other_figure(figure, opposite[0], " The sign differs.")
        elif not _worked_out(figure, near):
            yield from _absent(figure, rival, given, reading)


def glosses(reading: Reading) -> Iterator[tuple[Line, str, str]]:
    """The model cannot reckon, so each figure that code accepts is set beside the source's words for it."""
    stated = find_quantities(reading.statement)
    given = _given(reading.lines) if stated else []
    for figure in stated:
        fitting = [x for x in given if _fits(figure, x.figure)]
        if not fitting and (worked := _worked_out(figure, [x for x in given if x.line in reading.basis])):
            yield worked.line, worked.figure.words, f"{worked.working} {figure.words}"
        if not fitting and figure.value > 0 and (below := _BELOW_ZERO.search(reading.told)):
            words = "a loss of" if below[0].lower().startswith("los") else f"negative: {below[0]}"
            negative = (x for x in given if _fits(figure, replace(x.figure, value=-x.figure.value)))
            yield from ((x.line, x.figure.words, f"{words} {figure.words}") for x in negative)
        if any(_numerals(x.figure) == _numerals(figure) and not x.working for x in fitting):
            continue
        for x in fitting:
            if {x.figure.bound, figure.bound} != {"at_most", "at_least"}:
                yield x.line, x.figure.words, figure.words


def _numerals(figure: Quantity) -> list[str]:
    return tokens(figure.words.replace(figure.bound_words, "", 1))[:1]


def _given(lines: list[Line]) -> list[_Given]:
    found = []
    for line in lines:
        passage = line.passage
        notes = line.text, line.lead_in, passage.scope, passage.context, passage.origin
        scale = next((factor for factor in map(stated_scale, notes) if factor > 1), 1)
        is_row = " | " in line.text
        for figure in find_quantities(line.text):
            is_money_or_count = figure.unit in ("", *_CURRENCIES) and not _is_year(figure)
            # What is stated for each share is never in thousands, and a row may hold figures of both kinds.
            is_scaled = scale > 1 and is_money_or_count and "illion" not in figure.words
            if is_scaled and "per share" not in line.text.partition("except")[0]:
                found.append(_Given(replace(figure, value=figure.value * scale), line, _IN_SCALE[scale]))
                if figure.unit or not is_row or figure.value >= 1000:
                    continue
            found.append(_Given(figure, line))
        found += [_Given(share, line) for share in _shares(line.text)]
    return found


def _fits(figure: Quantity, other: Quantity) -> bool:
    return _same(figure, other) or _rounds(figure, other)


def _rival(figure: Quantity, unused: list[_Given], reading: Reading) -> _Given | None:
    """The figure that the sentence should have given. Never another party's."""
    named = stem_set(" ".join(mention.name for mention in mentions_in(reading.case.sentence)))
    around = stem_set(_words_around(figure, reading.statement))

    def is_theirs(line: Line) -> bool:
        passage = line.passage
        own = stem_set(" ".join(mention.name for mention in mentions_in(line.text)))
        whose = own | stem_set(f"{passage.subject} {passage.speaker}")
        return not (named and whose) or bool(named & (whose if own else whose | origin_of([passage])))

    rivals = [x for x in unused if _is_rival(figure, x.figure) and is_theirs(x.line)]
    return max(
        rivals, key=lambda x: len(around & stem_set(_words_around(x.figure, x.line.text))), default=None
    )


def _words_around(figure: Quantity, text: str) -> str:
    before, after = text[: figure.start], text[figure.start + len(figure.words) :]
    return " ".join([*before.split()[-7:], *after.split()[:4]])


def _is_beside_the_point(figure: Quantity, given: _Given, rival: _Given, reading: Reading) -> bool:
    """Whether the figure is only in a line about something else, while the line restated gives another."""
    wanted = stem_set(_words_around(figure, reading.statement))
    theirs, restated = wanted & given.line.stems, wanted & rival.line.stems
    return theirs < restated and len(restated) >= 2 * max(len(theirs), 1) and not _is_year(given.figure)


def _other_figure(figure: Quantity, other: Quantity, remark: str = "") -> Fault:
    reason = f"Says {in_quotes([figure.words])} where the passage says {in_quotes([other.words])}.{remark}"
    return Fault(reason, (figure.words,), (other.words,), contradicts=True)


def _absent(figure: Quantity, rival: _Given | None, given: list[_Given], reading: Reading) -> Iterator[Fault]:
    for x in given:
        if x.working and _numerals(x.figure) == _numerals(figure):
            yield _other_figure(figure, x.figure, f" That is {x.working}.")
            return
    origin = " ".join(f"{x.speaker} {x.scope} {x.origin}" for x in reading.case.passages)
    implied = [_FIGURES_IN_WORDS.get(word, "") for word in sorted(set(tokens(reading.evidence)))]
    unstated = _quantities([origin, reading.case.lead, *implied, *re.findall(r"\d+", reading.evidence)])
    is_implied = any(figure.same_amount(other) for other in unstated) or is_a_date_given(figure, reading)
    is_tally = not figure.unit and figure.value <= 10 and figure.words.isalpha()
    is_rivalled = rival and not (is_implied and not figure.unit)
    if rival and is_rivalled and _counts_the_same(figure, rival, reading):
        yield _other_figure(figure, rival.figure, f" That is {rival.working}." if rival.working else "")
    elif is_rivalled or not (is_tally or is_implied):
        yield Fault(f"The figure {in_quotes([figure.words])} is not in the passage.", (figure.words,))


def _counts_the_same(figure: Quantity, rival: _Given, reading: Reading) -> bool:
    """How long backups are kept is no correction of how long logs are."""
    named = [*reading.speakers, *(mention.name for mention in mentions_in(reading.statement))]
    said = stem_set(_words_around(figure, reading.statement)) - stem_set(" ".join(named))
    return len(said & (rival.line.stems | stem_set(rival.line.lead_in))) >= len(said) / 2


def _dropped_measure(figure: Quantity, fitting: list[_Given], reading: Reading) -> Iterator[Fault]:
    """ "Earnings" for "adjusted earnings"."""
    if _is_year(figure) or _MEASURES.search(reading.told):
        return
    lost = []
    for x in fitting:
        label = re.split(r"[;]|, | and |\d%? (?!\|)", x.line.text[: x.figure.start].partition(" | ")[0])[-1]
        measure = _MEASURES.search(label)
        if not measure or not stem_set(" ".join(label[measure.end() :].split()[:3])) & stem_set(reading.told):
            return
        lost.append(measure[0])
    reason = (
        f"The figure {in_quotes([figure.words])} is {in_quotes(lost[:1])}, and the sentence does not say so."
    )
    yield Fault(reason, (figure.words,), (lost[0],), contradicts=True)


def _worked_out(figure: Quantity, near: list[_Given]) -> _Given | None:
    """A sum, an average, a difference or a percentage change of two like figures in one sentence."""
    amounts = [x for x in near if not _is_year(x.figure)][:_MOST_FIGURES_COMBINED]
    for first, second in permutations(amounts, 2):
        one, other = first.figure, second.figure
        if first.line is not second.line or one.unit != other.unit or not one.value:
            continue
        between = first.line.text[min(one.start, other.start) : max(one.start, other.start)]
        gap, unit = abs(other.value - one.value), one.unit.replace("percent", "percentage point")
        is_base = re.search(r"\b(?:from|with|versus|against) $", first.line.text[: one.start])
        results = [(gap, unit, "a difference of")]
        results += [(100 * gap / abs(one.value), "percent", "a change of")] if is_base else []
        if " and " in between:
            total = one.value + other.value
            results += [(total, one.unit, "making in all"), (total / 2, one.unit, "an average of")]
        for value, kind, working in results:
            # "140 million" may leave its currency understood.
            is_alike = figure.unit == kind or (not figure.unit and kind in _CURRENCIES and value >= 1000)
            if value > 2 and is_alike and _fits(figure, Quantity(value, figure.unit, f"{value:g}")):
                last = max(one, other, key=lambda quantity: quantity.start)
                return _Given(last, first.line, working)
    return None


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
        f"{bare.value:g}" in re.findall(r"[\d.]+", measured.words) and "illion" not in measured.words
    )


def _is_year(quantity: Quantity) -> bool:
    return bool(not quantity.unit and re.search(r"\b(?:1\d|20)\d\d\b", quantity.words))


def _is_rival(figure: Quantity, other: Quantity) -> bool:
    if figure.unit or other.unit:
        return figure.unit.removeprefix("business ") == other.unit.removeprefix("business ")
    if _is_year(figure) or _is_year(other):
        return _is_year(figure) and _is_year(other)
    return bool(content_stem(figure.noun)) and content_stem(figure.noun) == content_stem(other.noun)


def _rounds(figure: Quantity, exact: Quantity) -> bool:
    """Whether the figure is a fair rounding: "nearly half" for 48%, "more than 200" for 214."""
    is_bare_sum = not exact.unit and figure.unit in ("USD", "EUR", "GBP") and exact.value >= 1000
    if (figure.unit != exact.unit and not is_bare_sum) or not exact.value or _is_year(figure):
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
        least = 1 if figure.bound_words.lower() in ("nearly", "almost") else 0.9
        return least <= ratio <= 1.12 and exact.bound in ("exact", "about")
    is_fraction = figure.unit == "percent" and not re.search(r"%|cent", figure.words)
    if exact.bound != "exact":
        return False
    if is_fraction or "of a" in figure.words:
        return abs(ratio - 1) <= 0.025
    # "$553 million" for 553,412 thousand and "14%" for 13.8%: right to the last digit given, of two or more.
    digits = re.search(r"(\d[\d,]*)(?:\.(\d+))?(?= ?(?:[mbt]r?illion|[mb]n?\b|%|per ?cent))", figure.words)
    written = float(digits[0].replace(",", "")) if digits else 0
    if not digits or not written or (written < 10 and not digits[2] and abs(ratio - 1) > 0.01):
        return False
    return abs(figure.value - exact.value) <= 0.5001 * abs(figure.value) / written / 10 ** len(
        digits[2] or ""
    )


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
