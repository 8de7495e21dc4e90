"""The posts of a live page. Each keeps its time, as later posts overturn earlier ones."""

import re
from collections import Counter, defaultdict
from itertools import islice

from research.reading.blocks import Block, ends_sentence
from research.reading.html.appearance import empty, text_of
from research.reading.html.layout import HEADINGS, POSTED, Element

_CLOCK = re.compile(r"\b\d\d?[:.h]\d\d\b|\b\d\d? ?[ap]\.?m\b", re.IGNORECASE)
_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)[\d:.]*(Z|[+-]\d\d:?\d\d)?")
_STAMP = re.compile(r"(?:^|[ _-])(?:time|timestamp)(?:$|[ _-])", re.IGNORECASE)
_ONLY_A_TIME = re.compile(
    r"\s*[012]?\d(?::[0-5]\d(?: ?[ap]\.?m\.?)?|\.[0-5]\d ?[ap]\.?m\.?)(?: [a-z]{1,3}t| utc)?\s*", re.I
)
_LIVE = re.compile(r"\blive\b|as it happened", re.IGNORECASE)
_DEEPEST = 12


def mark_posts(root: Element) -> None:
    """A post is the largest element around one time, among others like it."""
    stamps = {}
    for element in root.iter("time", "span", "div", "p", "a", "b", "strong", "small"):
        is_stamp = element.tag == "time" or (
            _STAMP.search(element.get("class", "")) and not len(element) and len(element.text or "") < 40
        )
        is_stamp = is_stamp or (
            not len(element) and bool(_ONLY_A_TIME.fullmatch(element.text or "")) and _opens(element)
        )
        if is_stamp and (time := _time_of(element)):
            stamps[element] = time
    around = {stamp: list(islice(stamp.iterancestors(), _DEEPEST)) for stamp in stamps}
    counts = Counter(element for ancestors in around.values() for element in ancestors)
    pages: dict[Element | None, dict[Element, Element]] = defaultdict(dict)
    for stamp, ancestors in around.items():
        post = next((element for element in reversed(ancestors) if counts[element] == 1), None)
        post = next((e for e in ancestors if e.tag == "article" and counts[e] == 2), post)  # Also "updated".
        is_in_sentence = any(map(str.isalpha, (stamp.tail or "").strip()[:1])) and ancestors[0].tag == "p"
        if post is not None and post.tag != "tr" and len(text_of(post)) > 50 and not is_in_sentence:
            pages[post.getparent()].setdefault(post, stamp)
    for posts in pages.values():
        for post, stamp in posts.items() if len(posts) > 1 else []:
            post.set(POSTED, stamps[stamp])
            empty([stamp])


def with_times(blocks: list[Block], title: str) -> list[Block]:
    """Where a live page has no box for each post, a time on a line of its own holds until the next."""
    times = {
        at: block.text
        for at, block in enumerate(blocks)
        if block.kind != "record"
        and not block.place
        and _ONLY_A_TIME.fullmatch(block.text)
        and any(ends_sentence(following.text) for following in blocks[at + 1 : at + 3])
    }
    if len(set(times.values())) < 2 or not (_LIVE.search(title) or _run_backwards(list(times.values()))):
        return blocks
    time, kept = "", []
    for at, block in enumerate(blocks):
        if at in times:
            time = times[at]
            kept += [block] * (block.kind == "heading")
            continue
        if time and block.kind == "paragraph":
            block.scope = f"as of {time}"
            block.place = "" if any(b.kind == "heading" and b.text == time for b in kept[-20:]) else time
        kept.append(block)
    return kept


def _run_backwards(times: list[str]) -> bool:
    """Unlike those of an agenda or a transcript."""
    clocks = [[int(part) for part in re.findall(r"\d+", time)] for time in times]
    return clocks == sorted(clocks, reverse=True)


def _opens(element: Element) -> bool:
    """Whether it is a line of its own above a headline, unlike a time in a sentence or a transcript."""
    parent, following = element.getparent(), element.getnext()
    is_alone = parent is not None and not f"{parent.text or ''}{element.tail or ''}".strip()
    return is_alone and following is not None and following.tag in HEADINGS


def _time_of(stamp: Element) -> str:
    """As the page shows it, unless that is "5 minutes ago"."""
    shown, moment = text_of(stamp), _MOMENT.match(stamp.get("datetime", ""))
    if _CLOCK.search(shown) and len(shown) <= 50 and shown.isprintable():
        return f"{shown}, {moment[1]}" if moment and len(shown) < 14 else shown
    return f"{moment[2]} {(moment[3] or '').replace('Z', 'UTC')}".strip() + f", {moment[1]}" if moment else ""
