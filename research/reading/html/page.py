"""Web pages and fragments of them."""

import html
import json
import re
from contextlib import suppress
from itertools import islice
from typing import Any, cast
from urllib.parse import urldefrag, urljoin

from lxml import etree

from common.urls import is_web
from research.documents import Link
from research.reading.blocks import Block, File, Reading, fold
from research.reading.details import find_date
from research.reading.html.appearance import show_as_displayed
from research.reading.html.blocked_pages import ONLY_THE_OPENING, refuse_walls
from research.reading.html.boilerplate import remove_furniture
from research.reading.html.layout import Element, blocks_of
from research.reading.html.live_posts import mark_posts, with_times
from research.reading.limits import Unreadable

_MAX_TAGS = 3_000_000
_LONGEST_OPENING = 2_500
_PAYWALL = re.compile(r"pay-?wall|regwall|subscriber-only|premium-(?:gate|barrier)", re.IGNORECASE)
_THE_REST = re.compile(
    r"(?:rest of th(?:is|e)|(?:read|unlock) the (?:full|whole)) (?:article|story|post|report)"
    r"|(?:continue|keep) reading|(?:reached|used) .{0,30}free (?:articles|stories)",
    re.IGNORECASE,
)
_PAYING = re.compile(
    r"subscri|member|premium|\bpa(?:id|ying)\b|(?:sign|log) ?in|regist|\bfree\b", re.IGNORECASE
)
_SHOWN_TEXT = ".//text()[not(parent::script or parent::style or parent::title)]"
_MAX_LINKS = 2_000
# The parser's time grows with the square of a tag's attributes.
_ENDLESS_TAG = re.compile(
    r"""<[a-zA-Z](?:[\s/]*+[^\s/<>=]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]*+))?+){5000}"""
)
# A browser reads on after these tags. The parser does not.
_EARLY_END = re.compile(r"</(?:body|html)\s{0,9}>", re.IGNORECASE)
_SCRIPT = re.compile(r"<script\b.*?(?:</script|\Z)", re.IGNORECASE | re.DOTALL)
_BYLINE = re.compile(r"byline|dateline|publish", re.IGNORECASE)
_DATE_TAGS = ("article:modified_time", "article:published_time", "dcterms.modified", "dc.date", "date")


def read_html(file: File) -> Reading:
    root = parse(file.text)
    schema = _schema_org(root)
    reading = _description(root, schema)
    has_scripts = next(root.iter("script", "noscript"), None) is not None
    base = root.find(".//base[@href]")
    address = _absolute(file.url, "" if base is None else base.get("href", ""))
    reading.links = links_of(root, address)
    marked_article = root.xpath("string(//meta[@itemprop='articleBody']/@content)") or None
    is_paid = str(schema.get("isAccessibleForFree")).lower() == "false"
    is_paid |= root.find(".//meta[@property='article:content_tier'][@content='locked']") is not None
    reading.notices += show_as_displayed(root)
    has_paywall = any(
        _PAYWALL.search(f"{e.get('class')} {e.get('id')}") for e in root.iter("div", "section", "aside")
    )
    password_forms = _password_forms(root)
    mark_posts(root)
    remove_furniture(root)
    reading.blocks = with_times(blocks_of(root), f"{reading.title} {root.findtext('.//h1')}")
    shown = sum(len(block.text) for block in reading.blocks if block.kind != "heading")
    article = schema.get("articleBody") or marked_article or _live_updates(schema)
    if isinstance(article, str) and shown < len(article) / 2 and not (shown and (is_paid or has_paywall)):
        _read_structured_article(article, schema, reading)
    elif _is_only_the_opening(reading.blocks, shown, is_paid=is_paid or has_paywall):
        reading.unread.append(ONLY_THE_OPENING)
    if (
        all(block.kind == "heading" for block in reading.blocks)
        and len(listed := links_of(root, address)) > 1
    ):
        # An index page says nothing but its links, and is the way to the documents that it lists.
        reading.blocks += [Block(link.text, "record") for link in listed if link.text]
    refuse_walls(
        reading, has_scripts=has_scripts, asks_password=bool(password_forms), is_sign_in=any(password_forms)
    )
    return reading


def _password_forms(root: Element) -> list[bool]:
    """For each password field, whether it is the page's business and not a box at its edge."""
    forms = []
    for field in root.iter("input"):
        if field.get("type", "").lower() == "password":
            around = list(field.iterancestors())
            form = next((part for part in around if part.tag == "form"), root)
            at_edge = any(
                part.tag in ("header", "nav", "aside", "footer", "dialog")
                or re.search("header|sidebar|widget|modal|dropdown", f"{part.get('class')} {part.get('id')}")
                for part in around[:-2]
            )
            forms.append(
                not at_edge and (form is root or bool(form.xpath(".//button|.//input[@type='submit']")))
            )
    return forms


def _is_only_the_opening(blocks: list[Block], shown: int, *, is_paid: bool) -> bool:
    if is_paid and (shown < _LONGEST_OPENING or _trails_off(blocks)):
        return True
    return any(
        len(b.text) < 160 and _THE_REST.search(b.text) and _PAYING.search(b.text) for b in blocks[-12:]
    )


def _live_updates(schema: dict[str, Any]) -> str | None:
    """The posts of a live page's structured data, as markup."""
    updates = schema.get("liveBlogUpdate")
    posts = [
        f"<article><time datetime='{html.escape(str(post.get('datePublished')))}'></time>"
        f"<p>{post['articleBody']}</p></article>"
        for post in (updates if isinstance(updates, list) else [])
        if isinstance(post, dict) and post.get("articleBody")
    ]
    return "".join(posts) or None


def _trails_off(blocks: list[Block]) -> bool:
    return any(block.text.endswith(("…", "...")) for block in blocks[-4:])


def _read_structured_article(article: str, schema: dict[str, Any], reading: Reading) -> None:
    """The page leaves it to a script to show the text that its structured data holds."""
    root = parse(
        f"<div>{article}</div>"
        if "</" in article
        else "<p>" + article.replace("<", "&lt;").replace("\n", "<p>")
    )
    reading.notices += show_as_displayed(root)
    reading.notices.append("The article was read from the page's structured data, as a script displays it.")
    mark_posts(root)
    blocks = blocks_of(root)
    text = " ".join(block.text for block in blocks)
    others = [block for block in reading.blocks if block.text.rstrip(".…") not in text]
    reading.blocks = [block for block in others if block.level == 1] + blocks
    reading.blocks += [block for block in others if block.kind != "heading"]
    if isinstance(headline := schema.get("headline"), str):
        reading.title = fold(html.unescape(headline))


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
            texts[url] = fold(
                " ".join(map(str, cast(list[str], anchor.xpath(_SHOWN_TEXT))))[:400]
                or anchor.get("aria-label", "")
            )[:200]
            if len(texts) == _MAX_LINKS:
                break
    return [Link(url=url, text=text) for url, text in texts.items()]


def _absolute(base: str, href: str) -> str:
    try:
        return urldefrag(urljoin(base, href)).url
    except ValueError:
        return ""


def _description(root: Element, schema: dict[str, Any]) -> Reading:
    """What the page says about itself in its head."""
    meta = {
        (tag.get("property") or tag.get("name") or "").lower(): fold(tag.get("content", ""))
        for tag in root.iter("meta")
    }
    publisher = schema.get("publisher")
    publisher = publisher.get("name") if isinstance(publisher, dict) else publisher
    dates = [schema.get("dateModified"), schema.get("datePublished"), *map(meta.get, _DATE_TAGS)]
    dates += [
        tag.get("datetime") or tag.get("content") for tag in root.iterfind(".//*[@itemprop='datePublished']")
    ]
    dates += [tag.get("datetime") for tag in root.iterfind(".//article/header//time")][:1]
    dates += [
        tag.get("datetime")
        for tag in root.iter("time")
        if any(_BYLINE.search(part.get("class", "")) for part in [tag, *islice(tag.iterancestors(), 2)])
    ][:1]
    language = re.match(r"[a-z]{2}\b", root.get("lang", "").lower())
    return Reading(
        [],
        title=fold(str(root.xpath("string(//title[not(ancestor::svg)])"))) or meta.get("og:title", ""),
        publisher=meta.get("og:site_name") or (fold(publisher) if isinstance(publisher, str) else ""),
        published=next((day for text in dates if isinstance(text, str) and (day := find_date(text))), None),
        language=language[0] if language else "",
    )


def _schema_org(root: Element) -> dict[str, Any]:
    """The properties of the page's JSON-LD objects, merged. The article's own come first."""
    merged: dict[str, Any] = {}
    objects: list[dict[str, Any]] = []
    for script in root.iterfind(".//script[@type='application/ld+json']"):
        with suppress(ValueError, RecursionError):
            data = json.loads(script.text or "", strict=False)
            things = data.get("@graph", [data]) if isinstance(data, dict) else data
            objects += (
                [thing for thing in things if isinstance(thing, dict)] if isinstance(things, list) else []
            )
    objects += [thing["mainEntity"] for thing in objects if isinstance(thing.get("mainEntity"), dict)]
    for thing in sorted(objects, key=lambda thing: not re.search("Article|Posting", str(thing.get("@type")))):
        merged = thing | merged
    return merged
