"""Reading a cell as a number, working an operation out, and writing the result."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from common.english.quantities import find_quantities

Operation = Literal["cell", "total", "count", "average", "share", "difference", "change", "rank"]

_FIGURE = re.compile(
    r"(?P<before>(?:[-−–+($€£¥₹ ]|US|[A-Z]{3} ){0,6})(?P<digits>\d(?:[\d,.'’ ]{0,24}\d)?|\.\d+)"
    r"(?P<after>(?:[%)€£ ]|bn|[kmx]\b){0,5})[*¹²³⁰-⁹]*"
)
_NIL = frozenset({"-", "–", "—", "nil"})
_CURRENCY = re.compile("[$€£¥₹]")


@lru_cache(maxsize=20_000)
def number_in(cell: str) -> float | None:
    """None unless the cell is one figure. Brackets make it negative, and a dash alone is nought."""
    if cell.isdecimal() and cell.isascii():
        return float(cell)
    if cell.strip("$€£% ").lower() in _NIL:
        return 0.0
    found = _FIGURE.fullmatch(cell.strip())
    if not found:
        return None
    scale = found["after"].strip("%)€£x ")
    amounts = find_quantities(
        f"${found['digits']}{scale}"
        if scale
        else found["digits"].replace(".", "0.", found["digits"][0] == ".")
    )
    if len(amounts) != 1:
        return None
    return -amounts[0].value if set(found["before"]) & set("-−–(") else amounts[0].value


def work_out(operation: Operation, cells: Sequence[str], split: int = 1) -> float | None:
    """None where it cannot be done.

    A share, difference or change sets the sum of the first `split` cells against the sum of the others: a
    part and its whole, or an earlier value and a later one. A rank is the first cell's among them all.
    """
    if operation == "count":
        return len(cells)
    values = [value for cell in cells if (value := number_in(cell)) is not None]
    if not values or len(values) < len(cells):
        return None
    first, rest = sum(values[:split]), sum(values[split:])
    match operation:
        case "cell":
            return values[0]
        case "total":
            return first + rest
        case "average":
            return (first + rest) / len(values)
        case "rank":
            return 1 + sum(value > values[0] for value in values)
        case _ if len(values) <= split:
            return None
        case "difference":
            return rest - first
        case "share":
            return 100 * first / rest if rest else None
    return 100 * (rest - first) / first if first else None


def is_in_percent(cells: Sequence[str]) -> bool:
    return any("%" in cell for cell in cells)


def written(operation: Operation, value: float, cells: Sequence[str], scale: float | None = 1) -> str:
    scale = scale or 1
    if operation == "rank":
        return f"{ordinal(int(value))} of {len(cells):,}"
    if operation == "count":
        return f"{value:,.0f}"
    if operation in ("share", "change"):
        return f"{_digits(value, 1)}%"
    if is_in_percent(cells):
        return f"{_digits(value, 2)}{' percentage points' if operation == 'difference' else '%'}"
    currency = next((found[0] for cell in cells[:50] if (found := _CURRENCY.search(cell))), "")
    word = {1e6: " million", 1e9: " billion"}.get(scale, "")
    return f"{'-' * (value < 0)}{currency}{_digits(abs(value) * (1 if word else scale), 2)}{word}"


def ordinal(number: int) -> str:
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number:,}{ending}"


def _digits(value: float, places: int) -> str:
    places = places + 2 if 0 < abs(value) < 0.1 else places
    return f"{value:,.{places}f}".rstrip("0").rstrip(".")
