"""Crediting each paragraph of an email to whoever wrote it: the sender, or someone whom they quote."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from lxml import etree

from research.reading.blocks import Block, fold
from research.reading.html.appearance import show_as_displayed
from research.reading.html.layout import blocks_of
from research.reading.html.page import parse
from research.reading.numbering import opens_item

UNNAMED = "Unnamed earlier writer"

_QUOTE_MARKS = re.compile(r"(?:[ \t]{0,3}>)*")
_WROTE = re.compile(
    r"(?:On|Le|El) (?P<when>.{0,60}\d(?: ?[AP]\.?M\.?)?(?: [A-Z]{3,4}\b| [+-]\d{4})?),? "
    r"(?P<who>\D.{0,200}?),? ?"
    r"(?:wrote|a écrit|escribió) ?:|Am (?P<wann>.{0,60}\d) schrieb (?P<wer>.{1,200}):"
    r"|(?P<name>[^<>:.]{1,60}<[^<>]{3,99}>|(?:[A-Z][\w'’.-]+ ?){1,4}) (?:wrote|writes):",
)
_ADDRESS = re.compile(r"<[^<>]*>+|\[mailto:[^\]]*\]|\(\S+@\S+\)")
_FIELD = re.compile(
    r"(?:^| )\*?(From|Von|De|Sent|Date|Gesendet|Envoyé|To|An|À|Cc|Subject|Betreff|Objet"
    r"|Importance|Attachments|Reply-To) ?:\*?(?: |$)"
)
_DIVIDER = re.compile(r"[-_ ]*(?:original message|(?:begin )?forwarded message)[-_: ]*", re.IGNORECASE)
_IN, _OUT = "quotation\u2063opens.", "quotation\u2063closes."


class Paragraph(NamedTuple):
    depth: int
    """How many quotations it stands in."""
    block: Block


def plain_paragraphs(text: str) -> Iterator[Paragraph]:
    marked = ((_QUOTE_MARKS.match(line), line) for line in text.splitlines())
    lines = [(marks[0].count(">"), fold(line[marks.end() :])) for marks, line in marked if marks]
    for depth, group in groupby(lines, key=lambda line: line[0]):
        texts = [line for _, line in group]
        paragraph: list[str] = []
        for at, line in enumerate([*texts, ""]):
            introduces = _WROTE.fullmatch(line) or _WROTE.fullmatch(" ".join(texts[at : at + 2]))
            has_introduced = paragraph and len(paragraph) < 3 and _WROTE.fullmatch(" ".join(paragraph))
            continues_introduction = len(paragraph) == 1 and _WROTE.fullmatch(f"{paragraph[0]} {line}")
            has_words = any(map(str.isalnum, line))
            is_new = introduces or opens_item(line) or _FIELD.match(line) or _DIVIDER.fullmatch(line)
            ends = has_introduced or (paragraph and paragraph[-1].startswith("Subject:"))
            if paragraph and (not has_words or ends or (is_new and not continues_introduction)):
                yield Paragraph(depth, Block(" ".join(paragraph)))
                paragraph = []
            paragraph += [line] * has_words


def html_paragraphs(markup: str, notices: list[str]) -> Iterator[Paragraph]:
    root = parse(markup)
    notices += show_as_displayed(root)
    for quotation in list(root.iter("blockquote")):
        for add, mark in ((quotation.addprevious, _IN), (quotation.append, _OUT)):
            add(line := etree.Element("p"))
            line.text = mark
    depth = 0
    for block in blocks_of(root):
        if block.text in (_IN, _OUT):
            depth += 1 if block.text == _IN else -1
        else:
            yield Paragraph(depth, block)


def credited(paragraphs: list[Paragraph], sender: str) -> Iterator[Block]:
    """Less the lines that only say who wrote what follows."""
    writers = {0: (sender, "")}
    at = 0
    while at < len(paragraphs):
        depth, block = paragraphs[at]
        writer, length = _introduction(paragraphs, at)
        at += length or 1
        if writer:
            # Quoted words may stand one level in, or at the same level, below a copy of their header.
            is_indented = at < len(paragraphs) and paragraphs[at].depth > depth and length == 1
            depth += is_indented and not _FIELD.match(block.text)
            writers = {level: who for level, who in writers.items() if level < depth} | {depth: writer}
            continue
        block.speaker, when = writers.get(depth, (UNNAMED, "quoted message"))
        block.place = ", ".join(filter(None, [block.speaker, when, block.place]))
        if block.kind == "heading" or not (block.depth or opens_item(block.text) or block.text.endswith(":")):
            block.kind, block.level = "record", 0
        yield block


def _introduction(paragraphs: list[Paragraph], start: int) -> tuple[tuple[str, str] | None, int]:
    """Who wrote what follows and when, and how many paragraphs it takes to say so."""
    text = paragraphs[start].block.text
    if len(text) < 300 and (found := _WROTE.fullmatch(text)):
        when = found["when"] or found["wann"]
        who = found["who"] or found["wer"] or found["name"]
        return (_name_in(who), f"quoted message of {when}" if when else "quoted message"), 1
    divider = _DIVIDER.match(text)
    lines = [text[divider.end() :] if divider else text]
    if lines[0] and not _FIELD.match(lines[0]):
        return None, 0
    for _, block in paragraphs[start + 1 : start + 9]:
        if not _FIELD.match(block.text):
            break
        lines.append(block.text)
    _, *parts = _FIELD.split(" ".join(lines).strip())
    fields = dict(zip(parts[::2], parts[1::2], strict=True))
    who = next(filter(None, map(fields.get, ("From", "Von", "De"))), "")
    when = next(filter(None, map(fields.get, ("Sent", "Date", "Gesendet", "Envoyé"))), "")
    if not (divider or (who and len(fields) > 1)):
        return None, 0
    return (_name_in(who) or UNNAMED, f"quoted message of {when[:60]}" if when else "quoted message"), len(
        lines
    )


def _name_in(address: str) -> str:
    name = _ADDRESS.sub("", address).strip(" \"',")
    return person(name or address.strip(" <>"))[:100]


def person(name: str) -> str:
    """Address books put the surname first."""
    surname, comma, given = name.partition(", ")
    is_reversed = comma and " " not in surname and len(given.split()) <= 2 and not given.isupper()
    return f"{given} {surname}" if is_reversed and not given.endswith(("Inc.", "Ltd", "Jr.")) else name
