"""Web pages and fragments of them."""

import json
import re
from contextlib import suppress
from typing import Any
from urllib.parse import urldefrag, urljoin

from lxml import etree

from common.urls import is_web
from research.documents import Link
from research.reading.blocks import Block, File, Reading, fold
from research.reading.details import find_date
from research.reading.html.blocked_pages import refuse_walls
from research.reading.html.boilerplate import remove_furniture, remove_unseen
from research.reading.html.layout import Element, blocks_of
from research.reading.limits import Unreadable

_MAX_TAGS = 600_000
_MAX_LINKS = 2_000
# The parser's time grows with the square of a tag's attributes.
_ENDLESS_TAG = re.compile(
    r"""<[a-zA-Z](?:[\s/]*+[^\s/<>=]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]*+))?+){5000}"""
)
# A browser reads on after these tags. The parser does not.
_EARLY_END = re.compile(r"</(?:body|html)\s{0,9}>", re.IGNORECASE)
_SCRIPT = re.compile(r"<script\b.*?(?:</script|\Z)", re.IGNORECASE | re.DOTALL)
_DATE_TAGS = ("article:modified_time", "article:published_time", "dcterms.modified", "dc.date", "date")


def read_html(file: File) -> Reading:
    root = parse(file.text)
    reading = _description(root)
    has_scripts = next(root.iter("script", "noscript"), None) is not None
    asks_password = root.find(".//input[@type='password']") is not None
    base = root.find(".//base[@href]")
    remove_unseen(root)
    address = _absolute(file.url, "" if base is None else base.get("href", ""))
    reading.links = links_of(root, address)
    remove_furniture(root)
    reading.blocks = blocks_of(root)
    if (
        all(block.kind == "heading" for block in reading.blocks)
        and len(listed := links_of(root, address)) > 1
    ):
        # An index page says nothing but its links, and is the way to the documents that it lists.
        reading.blocks += [Block(link.text, "record") for link in listed if link.text]
    refuse_walls(reading, has_scripts=has_scripts, asks_password=asks_password)
    return reading


def parse(markup: str) -> Element:
    if markup.count("<") > _MAX_TAGS:
        raise Unreadable(f"The page has more than {_MAX_TAGS:,} tags. Save the part you need and upload it.")
    if _ENDLESS_TAG.search(_SCRIPT.sub("", markup)):
        raise Unreadable("The page has a tag with thousands of attributes, and cannot be read.")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(_EARLY_END.sub("", markup).replace("\0", "").encode(errors="replace"), parser)
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise Unreadable("The page's markup is nested too deeply to read. Print it to PDF and upload that.")
    if root is None:
        raise Unreadable("The document holds no text.")
    return root


def links_of(root: Element, base: str) -> list[Link]:
    """Each web address once, navigation and footer included: that is where sites link their policies."""
    texts: dict[str, str] = {}
    for anchor in root.iter("a"):
        href = anchor.get("href", "").strip()
        if href and not href.startswith("#") and is_web(url := _absolute(base, href)) and not texts.get(url):
            texts[url] = fold(" ".join(map(str, anchor.itertext()))[:400] or anchor.get("aria-label", ""))[
                :200
            ]
            if len(texts) == _MAX_LINKS:
                break
    return [Link(url=url, text=text) for url, text in texts.items()]


def _absolute(base: str, href: str) -> str:
    try:
        return urldefrag(urljoin(base, href)).url
    except ValueError:
        return ""


def _description(root: Element) -> Reading:
    """What the page says about itself in its head."""
    meta = {
        (tag.get("property") or tag.get("name") or "").lower(): fold(tag.get("content", ""))
        for tag in root.iter("meta")
    }
    schema = _schema_org(root)
    publisher = schema.get("publisher")
    publisher = publisher.get("name") if isinstance(publisher, dict) else publisher
    dates = [schema.get("dateModified"), schema.get("datePublished"), *map(meta.get, _DATE_TAGS)]
    language = re.match(r"[a-z]{2}\b", root.get("lang", "").lower())
    return Reading(
        [],
        title=fold(str(root.xpath("string(//title[not(ancestor::svg)])"))) or meta.get("og:title", ""),
        publisher=meta.get("og:site_name") or (fold(publisher) if isinstance(publisher, str) else ""),
        published=next((day for text in dates if isinstance(text, str) and (day := find_date(text))), None),
        language=language[0] if language else "",
    )


def _schema_org(root: Element) -> dict[str, Any]:
    """The properties of the page's JSON-LD objects, merged."""
    merged: dict[str, Any] = {}
    for script in root.iterfind(".//script[@type='application/ld+json']"):
        with suppress(ValueError, RecursionError):
            data = json.loads(script.text or "")
            things = data.get("@graph", [data]) if isinstance(data, dict) else data
            for thing in things if isinstance(things, list) else []:
                for key, value in thing.items() if isinstance(thing, dict) else []:
                    merged.setdefault(key, value)
    return merged
