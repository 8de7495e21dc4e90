"""Equations, from Word's markup and from MathML, written on one line."""

from collections.abc import Callable

from lxml import etree

from research.reading.raised_marks import lowered, raised

Element = etree._Element


def word_equation(element: Element) -> str:
    name = _name(element)

    def part(tag: str) -> str:
        return "".join(map(word_equation, element.iterchildren(f"{{*}}{tag}")))

    def sign(tag: str, default: str) -> str:
        found = element.find(f"{{*}}{name}Pr/{{*}}{tag}")
        return default if found is None else "".join(map(str, found.attrib.values()))

    match name:
        case "t":
            return element.text or ""
        case "f":
            return _fraction(part("num"), part("den"))
        case "sSup" | "sSub" | "sSubSup":
            return _scripts(part("e"), part("sub"), part("sup"))
        case "rad":
            return _root(part("e"), part("deg"))
        case "nary":
            return f"{_scripts(sign('chr', '∫'), part('sub'), part('sup'))} {part('e')}"
        case "d":
            inside = sign("sepChr", ", ").join(map(word_equation, element.iterchildren("{*}e")))
            return f"{sign('begChr', '(')}{inside}{sign('endChr', ')')}"
        case "func" | "m" | "mr" | "eqArr" | "limLow" | "limUpp" | "oMathPara":
            return " ".join(filter(None, map(word_equation, element)))
    return _run_together(element, word_equation)


def mathml(element: Element) -> str:
    name = _name(element)
    if name.startswith("annotation") or name == "mphantom":
        return ""
    if name in (
        "mfrac",
        "msup",
        "msub",
        "msubsup",
        "mroot",
        "munder",
        "mover",
        "munderover",
        "mtable",
        "mtr",
    ):
        first, second, third = [*(parts := [mathml(child) for child in element]), "", "", ""][:3]
        match name:
            case "mfrac":
                return _fraction(first, second)
            case "msup" | "mover":
                return _scripts(first, "", second)
            case "mroot":
                return _root(first, second)
            case "mtable" | "mtr":
                return " ".join(parts)
        return _scripts(first, second, third)
    inside = (element.text or "").strip() + _run_together(element, mathml)
    return _root(inside, "") if name == "msqrt" else f"({inside})" if name == "mfenced" else inside


def _run_together(element: Element, written: Callable[[Element], str]) -> str:
    """ "2" before the fraction "1/2" is not "21/2"."""
    text = ""
    for child in element:
        part = written(child)
        text += f" {part}" if _name(child) in ("f", "mfrac") and text[-1:].isalnum() else part
    return text


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2].rpartition(":")[2]


def _grouped(term: str) -> str:
    return term if term.replace(".", "").replace(",", "").isalnum() else f"({term})"


def _fraction(above: str, below: str) -> str:
    return f"{_grouped(above)}/{_grouped(below)}"


def _scripts(base: str, below: str, above: str) -> str:
    index = lowered(below, "0") if below.isdigit() else f"_{_grouped(below)}" if below else ""
    power = raised(above)
    return base + index + (f"^{_grouped(above)}" if above and power == above else power)


def _root(term: str, degree: str) -> str:
    return f"{raised(degree)}√{_grouped(term)}"
