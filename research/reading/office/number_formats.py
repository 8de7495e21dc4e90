"""A cell's number as its format displays it, with English separators and month names."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from operator import eq, ge, gt, le, lt, ne

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.', re.I | re.S)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_TESTS: dict[str, Callable[[float, float], bool]] = {"<": lt, "<=": le, ">": gt, ">=": ge, "=": eq, "<>": ne}
_DIGITS = ("0", "#", "?")
_ELAPSED = {"h": 3600, "m": 60, "s": 1}
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)


def displayed(number: float, code: str, epoch: datetime) -> str:
    sections = _sections(code)
    tokens, is_signed = _section_for(number, sections)
    if any(token[0].lower() in "ymdhs" or _is_elapsed(token) for token in tokens):
        return _moment(number, tokens, epoch) if 0 <= number < 2_950_000 else _general(number)
    text = _figure(abs(number), tokens)
    # A loss that only red ink marks as one keeps its sign.
    is_minus = number < 0 and (
        not is_signed or (not any(sign in text for sign in "-−(▼") and "0" in code and _is_bare(tokens))
    )
    return " ".join(f"{'-' * (is_minus and any(d in text for d in '123456789'))}{text.strip()}".split())


def _is_bare(tokens: tuple[str, ...]) -> bool:
    return any(token.lower() == "[red]" for token in tokens)


@lru_cache(maxsize=1024)
def _sections(code: str) -> tuple[tuple[str, ...], ...]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code[:255] or "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append("General" if token == "@" else token)
    return tuple(map(tuple, sections[:3]))


def _section_for(number: float, sections: tuple[tuple[str, ...], ...]) -> tuple[tuple[str, ...], bool]:
    """And whether that section writes the sign itself."""
    if len(sections) == 1:
        return sections[0], False
    conditions = [next(filter(None, map(_CONDITION.fullmatch, tokens)), None) for tokens in sections]
    if any(conditions):
        for tokens, condition in zip(sections, conditions, strict=True):
            if condition is None or _TESTS[condition[1]](number, float(condition[2])):
                return tokens, condition is not None and condition[1][0] == "<" and float(condition[2]) <= 0
    return (sections[1], True) if number < 0 else (sections[2 if number == 0 and sections[2:] else 0], False)


def _literal(token: str) -> str:
    if token[0] == "[":
        return token[2:-1].partition("-")[0] if token[1] == "$" else ""
    return (
        token[1:-1]
        if token[0] == '"'
        else token[1:]
        if token[0] == "\\"
        else ""
        if token[0] in "_*"
        else token
    )


def _general(number: float) -> str:
    if number == int(number) and abs(number) < 1e15:
        return str(int(number))
    return f"{number:.{15 if abs(number) >= 1e8 else 10}g}".upper()


def _figure(number: float, tokens: tuple[str, ...]) -> str:
    places = [at for at, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        return "".join(
            _general(number) if token.lower() == "general" else _literal(token) for token in tokens
        )
    first, end = places[0] - (tokens[places[0] - 1 : places[0]] == (".",)), places[-1] + 1
    while end < len(tokens) and (
        tokens[end] in ",./" or (tokens[end].isdigit() and "/" in tokens[first:end])
    ):
        end += 1
    pattern = "".join(map(_literal, tokens[first:end]))
    value = Decimal(f"{number:.15g}").scaleb(2 * tokens.count("%"))
    if "/" in tokens[first:end]:
        body = _fraction(number, pattern)
    elif "e" in pattern.lower():
        decimals = len(pattern.lower().partition("e")[0].partition(".")[2])
        body = f"{number:.{decimals}E}"
    else:
        body = _decimal(value, pattern)
    return "".join([*map(_literal, tokens[:first]), body, *map(_literal, tokens[end:])])


def _decimal(value: Decimal, pattern: str) -> str:
    thousands = len(pattern) - len(pattern := pattern.rstrip(","))
    whole, _, fraction = pattern.partition(".")
    thousands += len(whole) - len(whole := whole.rstrip(","))
    decimals = sum(map(fraction.count, _DIGITS))
    rounded = _EXACT.quantize(value.scaleb(-3 * thousands), Decimal(1).scaleb(-decimals))
    before, _, after = f"{rounded:f}".partition(".")
    before = before.lstrip("0").zfill(whole.count("0"))
    after = after.rstrip("0").ljust(fraction.count("0"), "0")
    if "," in whole and before:
        before = f"{int(before):,}"
    elif whole.strip("0#?"):  # A telephone or case number: "000-00-0000".
        digits = list(before)
        filled = [(digits.pop() if digits else "") if sign in _DIGITS else sign for sign in reversed(whole)]
        before = "".join(digits + filled[::-1])
    return f"{before}.{after}" if after else before


def _fraction(number: float, pattern: str) -> str:
    above, _, below = pattern.partition("/")
    whole = int(number) if " " in above else 0
    if below.isdigit() and int(below):
        top, bottom = round((number - whole) * int(below)), int(below)
    else:
        top, bottom = Fraction(number - whole).limit_denominator(10 ** len(below) - 1 or 9).as_integer_ratio()
    if top % bottom == 0:
        return str(whole + top // bottom)
    return f"{whole or ''} {top}/{bottom}".strip()


def _is_elapsed(token: str) -> bool:
    return token[0] == "[" and token[1].lower() in _ELAPSED and len(set(token[1:-1])) == 1


def _moment(number: float, tokens: tuple[str, ...], epoch: datetime) -> str:
    seconds = round(number * 86_400)
    # Excel counts a 29 February 1900.
    moment = epoch + timedelta(days=epoch.year < 1900 and number < 60, seconds=seconds)
    codes = [token.lower() for token in tokens]
    hour = (moment.hour - 1) % 12 + 1 if "am/pm" in codes or "a/p" in codes else moment.hour
    units = [
        (at, code.lstrip("[")[0]) for at, code in enumerate(codes) if code[0] in "ymdhs" or _is_elapsed(code)
    ]
    shown = list(map(_literal, tokens))
    for index, (at, unit) in enumerate(units):
        size = len(codes[at])
        is_minute = (index and units[index - 1][1] == "h") or "s" in [
            u for _, u in units[index + 1 : index + 2]
        ]
        if _is_elapsed(codes[at]):
            shown[at] = str(seconds // _ELAPSED[unit])
        elif unit == "y":
            shown[at] = f"{moment:%Y}" if size > 2 else f"{moment:%y}"
        elif size > 2 and unit in "md":
            shown[at] = moment.strftime({"m": "%b %B", "d": "%a %A"}[unit].split()[size > 3])
        else:
            month = moment.minute if is_minute else moment.month
            shown[at] = f"{ {'m': month, 'd': moment.day, 'h': hour, 's': moment.second}[unit]:0{size}}"
    noon = "AM" if moment.hour < 12 else "PM"
    return "".join(
        noon if code in ("am/pm", "a/p") else text for code, text in zip(codes, shown, strict=True)
    )
