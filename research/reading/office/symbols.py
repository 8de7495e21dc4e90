"""The Symbol and Wingdings fonts, which draw other signs than the letters that a file stores."""

_SYMBOL = dict(
    zip(
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-@\xa2\xa3\xa5\xac\xad\xae\xaf\xb2\xb3\xb4\xb5\xb6"
        "\xb7\xb8\xb9\xba\xbb\xd2\xd3\xd4\xd6\xe5\xf2",
        "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ−≅′≤∞←↑→↓″≥×∝∂•÷≠≡≈®©™√∑∫",
        strict=True,
    )
)
_WINGDINGS = dict(
    zip("\xfb\xfc\xfd\xfe\xa8opqxln\xa7\xd8\xdf\xe0\xe1\xe2\xe8", "✗✓☒☑☐☐☐☐☒●■▪➢←→↑↓→", strict=True)
)
_WINGDINGS_2 = dict(zip("OPQRST\xa3*", "✗✓☒☑☒☒☐☐", strict=True))
_FONTS = {"symbol": _SYMBOL, "wingdings": _WINGDINGS, "wingdings 2": _WINGDINGS_2}


def drawn(text: str, font: str) -> str:
    signs = _FONTS.get(font.lower())
    if signs is None:
        return text
    # Office often moves such a font's letters up into the private area.
    letters = (chr(ord(letter) & 0xFF) if "\uf000" <= letter <= "\uf0ff" else letter for letter in text)
    return "".join(
        signs.get(letter) or (letter if signs is _SYMBOL or not "!" <= letter <= "\xff" else "•")
        for letter in letters
    )
