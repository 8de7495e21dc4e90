"""Whether words of one colour can be seen on a ground of another."""

from functools import lru_cache

from tinycss2.color4 import Color, parse_color

from research.reading import unshown

Colour = tuple[float, ...]
"""Red, green, blue and opacity, each from 0 to 1."""

BLACK: Colour = (0, 0, 0, 1)
WHITE: Colour = (1, 1, 1, 1)
_LEAST_CONTRAST = 0.1


@lru_cache(1_000)
def css_colour(text: str) -> Colour | None:
    """None for a picture, a gradient, or anything else that is not one known colour."""
    colour = parse_color(text)
    if not isinstance(colour, Color) or colour.space not in ("srgb", "hsl", "hwb"):
        return None
    return (*(part or 0 for part in colour.to("srgb").coordinates), colour.alpha)


def hex_colour(digits: str | None) -> Colour | None:
    return css_colour(f"#{digits[-6:]}") if digits and len(digits) >= 6 else None


def is_alike(one: Colour, other: Colour) -> bool:
    return all(abs(a - b) * one[3] < _LEAST_CONTRAST for a, b in zip(one[:3], other[:3], strict=True))


def is_black(colour: Colour | None) -> bool:
    return colour is not None and max(colour[:3]) < 0.2


def why_unseen(ink: Colour | None, ground: Colour | None) -> str:
    """The notice for words that are lost in their ground. Empty if they show, or a colour is unknown."""
    if ink is None or ground is None or ground[3] < 0.9 or not is_alike(ink, ground):
        return ""
    is_dark = 0.3 * ground[0] + 0.59 * ground[1] + 0.11 * ground[2] < 0.66
    return unshown.BLACKED_OUT if is_dark else unshown.WHITE
