"""Characters that a PDF stores as something other than what it shows."""

import unicodedata

_COMBINING = "\u0308\u0301\u0300\u0302\u0303\u0304\u0306\u0307\u030a\u030b\u030c\u0327\u0328\u0302\u0303"
ACCENTS = dict(zip("¨´`ˆ˜¯˘˙˚˝ˇ¸˛^~", _COMBINING, strict=True))
"""Accents that stand alone, and the combining form of each."""

_SYMBOL = {
    **dict(enumerate(" !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_", start=0x20)),
    **dict(enumerate("αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼", start=0x61)),
    **dict(enumerate("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…", start=0xA0)),
    **dict(enumerate("⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑", start=0xC4)),
    0xF2: "∫",
}
_WINGDINGS = {
    **dict.fromkeys(b"opqr\xa8", "☐"),
    **dict.fromkeys(b"x\xfd", "☒"),
    **dict.fromkeys(b"ln\x9f\xa7\xd8v", "•"),
    **{0xFE: "☑", 0xFC: "✓", 0xFB: "✗", 0xE0: "→", 0xE8: "→"},
}
_WINGDINGS_2 = {0xA3: "☐", 0x2A: "☐", 0x52: "☑", 0x53: "☒", 0x54: "☒", 0x50: "✓", 0x4F: "✗", 0x97: "•"}
_LARGE_OPERATORS = str.maketrans("PXQYRZS[T\\pqrs", "∑∑∏∏∫∫⋃⋃⋂⋂√√√√")
_PRIVATE = 0xF000
"""Symbol fonts are mapped to their own codes, counted from here."""


def with_accent(letter: str, accent: str) -> str:
    return unicodedata.normalize("NFC", letter.replace("ı", "i").replace("ȷ", "j") + ACCENTS[accent])


def as_shown(text: str, font: str) -> str:
    """The text with the codes of Symbol, Wingdings and TeX's large operators put into Unicode."""
    if "cmex" in font:
        return text.translate(_LARGE_OPERATORS)
    if "wingdings" in font:
        table = _WINGDINGS_2 if font.replace(" ", "").replace("-", "").endswith("s2") else _WINGDINGS
        return "".join(table.get(ord(each) % _PRIVATE, each) for each in text)
    return "".join(_SYMBOL.get(ord(each) - _PRIVATE, each) for each in text)
