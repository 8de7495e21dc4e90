"""Taking menus, banners and comments off a page. In doubt, text stays."""

import re
from collections import Counter
from itertools import islice

from lxml import etree

from research.reading.corrections import is_correction
from research.reading.html.appearance import empty, text_of, writable
from research.reading.html.layout import BLOCKS, HEADINGS, POSTED, Element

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
_OTHER_STORIES = re.compile(
    r"(?:^|[ _-])(?:related\w*|recommend\w+|recirc\w*|trending|outbrain|taboola|teasers"
    r"|(?:more|other|top)[_-]?(?:stories|news|articles|from)|read[_-]?next"
    r"|most[_-]?(?:read|popular))(?:$|[ _-])"
)
_MORE_STORIES = re.compile(
    r"(?:related(?: (?:stories|articles|news|posts|coverage|content))?"
    r"|more (?:from|on|in|stories|news)\b.{0,40}"
    r"|read (?:more|next|also)|most (?:read|popular|viewed)|recommended.{0,12}"
    r"|you (?:may|might) (?:also )?like"
    r"|(?:also|elsewhere) (?:in|on) .{0,30}|in other news|don.t miss|editor.?s.? picks"
    r"|trending.{0,8}|(?:latest|top|other) (?:news|stories))\W*",
    re.IGNORECASE,
)
_COUNTED_COMMENTS = re.compile(r"\d+ (?:comments?|responses?|replies)|comments \(\d+\)", re.IGNORECASE)
_SEE_ALSO = re.compile(
    r"(?:related|read (?:more|also|next)|also read|more|watch)(?: \w+)? ?[:|] ?", re.IGNORECASE
)
_CARD = re.compile("card|teaser|promo")
_PROSE_LENGTH = 50
_ALWAYS_PROSE = 400
_STORY_LENGTH = 1_000
_LARGEST_BOX = 200


def remove_furniture(root: Element) -> None:
    prose = _prose_by_element(root)
    main = _main_part(root, prose)
    around_main = {main, *main.iterancestors()}
    within_main = set(main.iter()) if main.tag not in ("html", "body") else set()
    walk = etree.iterwalk(root, events=("start",))
    cards = {part for part in root.iter("article", "li", "div") if _is_card(part, prose[part])}
    in_cards = sum(prose[card] for card in cards if cards.isdisjoint(card.iterancestors()))
    has_story = prose[root] - in_cards > _ALWAYS_PROSE / 4  # Or it is an index, and the cards are its text.
    doomed: dict[Element, list[str]] = {}
    for _, element in walk:
        if element in around_main or (element.get(POSTED) and not _COMMENTS.search(_names(element))):
            continue
        is_beside_story = prose[main] > _STORY_LENGTH and bool(within_main) and element not in within_main
        if _is_furniture(element, prose[element], prose[root], within_main):
            doomed[element] = _corrections_in(element)
        elif (
            _points_elsewhere(element)
            or (has_story and _is_counted_comments(element, prose[element], prose[root]))
            or (has_story and _is_teaser(element, prose[element], prose[root]))
            or (is_beside_story and _advertises_other_pages(element, prose[element]))
        ):
            doomed[element] = []
        else:
            continue
        walk.skip_subtree()
    empty(list(doomed))
    for element, corrections in doomed.items():
        for text in corrections:
            etree.SubElement(element, "p").text = writable(text)


def _corrections_in(element: Element) -> list[str]:
    """A correction may stand in any box but the readers' comments and the teasers."""
    if _COMMENTS.search(_names(element)) or _OTHER_STORIES.search(_names(element)):
        return []
    found: list[str] = []
    for part in _opening_parts(element):
        if part.tag in BLOCKS and not any(child.tag in BLOCKS for child in part):
            text, before = text_of(part), part.getprevious()
            heading = text_of(before, 5) if before is not None and before.tag in HEADINGS else ""
            if text and is_correction(text, heading):
                found.append(text if is_correction(text) else f"{heading.rstrip(':')}: {text}")
    return found


def _points_elsewhere(element: Element) -> bool:
    """A line that is only "Related:" and another story's linked headline."""
    if (
        element.tag not in ("p", "div")
        or len(element) > 3
        or not (label := _SEE_ALSO.match(text_of(element, 8)))
    ):
        return False
    link = element.find(".//a[@href]")
    return link is not None and text_of(element, 8)[label.end() :] == text_of(link, 8)


def _is_counted_comments(element: Element, prose: int, page_prose: int) -> bool:
    """A box under a heading such as "14 comments"."""
    is_headed = len(element) > 1 and element[0].tag in HEADINGS and prose < page_prose
    return is_headed and bool(_COUNTED_COMMENTS.fullmatch(text_of(element[0], 5)))


def _is_card(element: Element, prose: int) -> bool:
    if not 0 < prose <= _ALWAYS_PROSE or not (element.tag == "article" or _CARD.search(_names(element))):
        return False
    inside = _opening_parts(element)
    titles = [text_of(part) for part in inside if part.tag in HEADINGS]
    links = [part for part in inside if part.tag == "a" and not part.get("href", "#").startswith("#")]
    return bool(titles and titles[0]) and any(titles[0] in text_of(link) for link in links)


def _is_teaser(element: Element, prose: int, page_prose: int) -> bool:
    """Other stories, set within this one: a box that says so, or a card under a linked headline."""
    is_box = element.tag in ("div", "li", "ul", "article", "section", "aside") and not element.get(POSTED)
    if not is_box or page_prose - prose < _ALWAYS_PROSE / 4:
        return False
    inside = _opening_parts(element)
    links = [part for part in inside if part.tag == "a" and not part.get("href", "#").startswith("#")]
    if not links or any(part.tag in ("h1", "table") or part.get(POSTED) for part in inside):
        return False
    heading = next((part for part in inside if part.tag in HEADINGS), None)
    title = "" if heading is None else text_of(heading)
    opens_with_title = bool(title) and text_of(element, 20).startswith(title)
    if _OTHER_STORIES.search(_names(element)) or (opens_with_title and _MORE_STORIES.fullmatch(title)):
        return prose <= _ALWAYS_PROSE * len(links) and (prose <= page_prose / 2 or len(links) > 1)
    return _is_card(element, prose)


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
    if element.get("data-filled") and (inside or not within_main) and not _SUSPECT.search(names):
        return "search" in f"{names} {element.get('action')}"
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
