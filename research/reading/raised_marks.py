"""Words set above or below the line, which must not run into the figure before them."""

import re

_RAISED = dict(
    zip(
        "0123456789+-−–=(),.abcdefghijklmnoprstuvwxyz",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾˒˙ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ",
        strict=True,
    )
)
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_ENDINGS = {"st", "nd", "rd", "th", "er", "re", "ère", "ème", "e", "o"}
_SIGNS = "".join(_RAISED.values())
_MARK = re.compile(
    rf"(?P<power>(?:(?<![\d.,])10|[×x*] ?\d+"
    rf"|(?<![^\W\d])(?<!['’])(?:[kcm]?m|ft|mi|yd|[b-z]))[{_SIGNS}]+|⁻[{_SIGNS}]+)"
    rf"|[{_SIGNS}]+|\[\^?\d{{1,3}}\]|[†‡]+"
)


def raised(text: str) -> str:
    """ "2,3" becomes "²˒³", as the page shows it, be it a footnote's mark or a power. "th" stays a word."""
    mark = text.strip()
    if mark.lower() in _ENDINGS or not any(map(str.isalnum, mark)):
        return text
    if all(sign in _RAISED or sign == " " for sign in mark) and (len(mark) <= 4 or not mark[:3].isalpha()):
        return text.replace(mark, "".join(_RAISED.get(sign, "") for sign in mark))
    return text if mark[0] in "[(" or not any(map(str.isdigit, mark)) else f"^({mark})"


def lowered(text: str, before: str) -> str:
    """ "CO2" is left as people type it when they search."""
    return text.translate(_LOWERED) if before[-1:].isdigit() else text


def without_note_marks(text: str) -> str:
    """Less the marks that point to notes. The powers of "10⁶" and "km²" stay."""
    return text if text.isascii() and "[" not in text else _MARK.sub(lambda mark: mark["power"] or "", text)
