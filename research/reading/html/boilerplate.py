"""Taking menus, banners and comments off a page. In doubt, text stays."""

import re
from collections import Counter
from itertools import islice

from lxml import etree

from research.reading.html.layout import Element

_UNSEEN = (
    *("script", "style", "head", "title", "svg", "iframe", "noembed", "noframes", "canvas", "audio", "video"),
    *("select", "datalist", "textarea", "del", "s", "strike", "rt", "rp", "annotation"),
)
_ROLES = {"navigation", "banner", "contentinfo", "search", "menu", "menubar", "dialog", "alertdialog"}
_FURNITURE = re.compile(
    r"(?:^|[ _-])(?:(?:cookies?|consent|gdpr)[_-]?(?:banner|bar|popup|modal|dialog|overlay|wall|law-info)"
    r"|onetrust-(?:banner|consent|pc)|cybotcookiebotdialog|cc-window|breadcrumbs?|navbar|skip-links?"
    r"|sr-only|visually-?hidden|screen-reader-text|mw-editsection|(?:site|page|global)[_-]?footer)(?:$|[ _-])"
)
_COMMENTS = re.compile(
    r"(?:^| )(?:comments?|kommentare?|disqus_thread|respond"
    r"|(?:\w+[_-])?comments?[_-]?(?:list|area|section|wrap\w*|container|form|respond|body|content))(?:$| )"
)
# These also name sections of real documents ("how-we-share"), so they count only for small parts.
_SUSPECT = re.compile(
    r"(?:^|[ _-])(?:nav|navigation|menu|footer|sidebar|widget|related\w*|share|sharing|sharedaddy|social"
    r"|newsletter|subscribe|promo|advert\w*|ads?|teaser|tags|pagination|popup|signup|login|recommended"
    r"|author-?(?:box|bio|info)|cookie-?(?:notice|consent))(?:$|[ _-])"
)
_PROSE_LENGTH = 50
_ALWAYS_PROSE = 400
_STORY_LENGTH = 1_000
_LARGEST_BOX = 200


def remove_unseen(root: Element) -> None:
    """Remove what no reader sees as text, struck-out words and footnote marks included."""
    marks = [sup for sup in root.iter("sup") if any(link.get("href", "").startswith("#") for link in sup)]
    _empty([*marks, *root.iter(*_UNSEEN)])


def remove_furniture(root: Element) -> None:
    prose = _prose_by_element(root)
    main = _main_part(root, prose)
    around_main = {main, *main.iterancestors()}
    within_main = set(main.iter()) if main.tag not in ("html", "body") else set()
    walk = etree.iterwalk(root, events=("start",))
    doomed = []
    for _, element in walk:
        if element in around_main:
            continue
        is_beside_story = prose[main] > _STORY_LENGTH and bool(within_main) and element not in within_main
        if _is_furniture(element, prose[element], prose[root], within_main) or (
            is_beside_story and _advertises_other_pages(element, prose[element])
        ):
            doomed.append(element)
            walk.skip_subtree()
    _empty(doomed)


def _empty(elements: list[Element]) -> None:
    for element in elements:
        tail = element.tail
        element.clear()
        element.tail = tail


def _is_furniture(element: Element, prose: int, page_prose: int, within_main: set[Element]) -> bool:
    tag = element.tag
    if tag == "button":
        opens_answer = element.get("aria-expanded") or any(
            "?" in str(text) for text in islice(element.itertext(), 20)
        )
        parent = element.getparent()
        return not (prose or opens_answer or (parent is not None and re.fullmatch(r"h\d|p|dt", parent.tag)))
    names = _names(element)
    if _COMMENTS.search(names) and prose < page_prose and not _is_section(element, "comments"):
        return True
    if prose > max(page_prose / 2, _ALWAYS_PROSE if prose < page_prose else 0):
        return False
    inside = element in within_main
    if tag == "nav" or _FURNITURE.search(names):
        return True
    if tag in ("dialog", "noscript", "template") or element.get("role") in _ROLES:
        return not (inside and prose > _ALWAYS_PROSE)
    if tag in ("footer", "aside", "form") or element.get("role") == "complementary":
        return not (inside and prose)
    if tag in ("div", "ul", "section", "header", "table") and _SUSPECT.search(names):
        has_title = any(part.tag == "h1" for part in _opening_parts(element))
        is_small = prose <= (0 if inside else page_prose / 5)
        return is_small and not has_title and (not prose or not _is_section(element, "shar"))
    return False


def _advertises_other_pages(element: Element, prose: int) -> bool:
    """A teaser under a linked headline, or a box of links with their labels and dates."""
    if element.tag not in ("div", "li", "ul", "article", "section") or prose > _ALWAYS_PROSE:
        return False
    inside = _opening_parts(element)
    if len(inside) == _LARGEST_BOX or any(part.tag in ("h1", "table") for part in inside):
        return False
    links = [part for part in inside if part.tag == "a" and not part.get("href", "#").startswith("#")]
    if prose:
        return any(link.xpath("parent::h2|parent::h3|parent::h4|.//h2|.//h3|.//h4") for link in links)
    return 2 * sum(map(_length, links)) > _length(element)


def _length(element: Element) -> int:
    return sum(len(text.strip()) for text in element.itertext())


def _is_section(element: Element, word: str) -> bool:
    """Whether the element is one of a document's own sections, which its id merely names."""
    if word not in element.get("id", "").lower() or element.tag not in (
        "section",
        "h2",
        "h3",
        "h4",
        "p",
        "li",
    ):
        return False
    return not any(part.tag == "form" or part.get("class") for part in _opening_parts(element)[1:])


def _opening_parts(element: Element) -> list[Element]:
    """The element and its first descendants. Looking at all of them would be quadratic on a deep page."""
    return list(islice(element.iter(), _LARGEST_BOX))


def _names(element: Element) -> str:
    return f"{element.get('class', '')} {element.get('id', '')}"[:300].lower()


def _prose_by_element(root: Element) -> Counter[Element]:
    """Characters under each element that stand in runs long enough to be prose, links aside."""
    prose: Counter[Element] = Counter()
    for element in reversed(list(root.iter())):
        if element.tag == "a" and element.get("href"):
            prose[element] = 0
            continue
        own = len((element.text or "").strip()) + sum(len((child.tail or "").strip()) for child in element)
        prose[element] += own if own >= _PROSE_LENGTH else 0
        if (parent := element.getparent()) is not None:
            prose[parent] += prose[element]
    return prose


def _main_part(root: Element, prose: Counter[Element]) -> Element:
    """The innermost container that holds most of the prose, readers' comments apart."""
    main = root
    while True:
        children = [child for child in main if not _COMMENTS.search(_names(child))]
        largest = max(children, key=prose.__getitem__, default=None)
        if largest is None or main.tag in ("main", "article") or prose[largest] <= 0.7 * prose[root]:
            return main
        if _FURNITURE.search(_names(largest)) or largest.tag in ("noscript", "footer", "nav"):
            return main
        main = largest
