"""Reads an article that a person wrote into a draft, so that it can be checked like any other."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from itertools import pairwise

from docx.oxml.ns import nsmap, qn
from lxml import etree
from markdown_it import MarkdownIt
from markdown_it.token import Token

from common.errors import ProofdeskError
from writing.draft import Draft, Role
from writing.exports.article import is_status_line
from writing.layout import Block, Line, lay_out, whole_sentences
from writing.patches import MAX_SENTENCE_CHARACTERS, plain_text

MAX_ARTICLE_CHARACTERS = 200_000
MAX_SENTENCES = 2_000
MAX_DOCX_BYTES = 30 * 2**20
MAX_UNPACKED_BYTES = 12 * 2**20

Paragraph = tuple[Role, str]

_EMPTY_CELL = "–"
_WIDEST_WRAP = 132
_LONGEST_TITLE = 16
_ENDS_A_SENTENCE = re.compile(r"[.!…:;,。][\"'”’)\]]*$")
_FOOTNOTES = re.compile(r"^\[\^[^\]\s]{1,40}\]:.*$|(?<!\\)\[\^[^\]\s]{1,40}\]", re.MULTILINE)
_BULLET = re.compile(r"^[ \t]*[•◦▪‣][ \t]*", re.MULTILINE)
_SYMBOLS = {qn("w:tab"): " ", qn("w:br"): " ", qn("w:cr"): " ", qn("w:noBreakHyphen"): "-"}


def draft_from_text(text: str) -> Draft:
    return draft_from_paragraphs(paragraphs_of_text(text))


def draft_from_docx(body: bytes) -> Draft:
    return draft_from_paragraphs(paragraphs_of_docx(body))


def draft_from_paragraphs(
    paragraphs: list[Paragraph], split: Callable[[str], list[str]] = whole_sentences
) -> Draft:
    """Body text is cut into sentences. A run of `column`s, and each `row` with its `cell`s, is one block."""
    _refuse_if_long(sum(len(text) for _, text in paragraphs))
    blocks: list[Block] = []
    previous: Role | None = None
    for role, raw in paragraphs:
        text = plain_text(raw)
        if role == "body":
            blocks.append([Line(sentence) for sentence in split(text)])
        elif blocks and (role == "cell" or role == previous == "column"):
            blocks[-1].append(Line(text or _EMPTY_CELL, role=role))
        else:
            blocks.append([Line(text or (_EMPTY_CELL if role in ("column", "row") else ""), role=role)])
        previous = role
    draft = lay_out(blocks)
    if not draft.sentences:
        raise ProofdeskError("The article has no text.")
    if len(draft.sentences) > MAX_SENTENCES:
        raise ProofdeskError(f"The article has more than {MAX_SENTENCES:,} sentences. Check it in parts.")
    if any(len(sentence.text) > MAX_SENTENCE_CHARACTERS for sentence in draft.sentences):
        raise ProofdeskError(
            f"One sentence runs to more than {MAX_SENTENCE_CHARACTERS:,} characters. Break it up."
        )
    return draft


def paragraphs_of_text(text: str, *, headings_are_marked: bool = False) -> list[Paragraph]:
    """Plain text or Markdown, with a paragraph on each line or wrapped at any width."""
    _refuse_if_long(len(text))
    lines = text.removeprefix("\ufeff").splitlines()
    source = _BULLET.sub("- ", _FOOTNOTES.sub("", "\n".join(line.strip() for line in lines)))
    tokens = MarkdownIt("commonmark", {"html": False}).enable("table").disable("code").parse(source)
    width = max(
        (len(line) for t in tokens if t.type == "inline" for line in t.content.split("\n")), default=0
    )
    if headings_are_marked:
        return _with_headline(list(_markdown_paragraphs(tokens, width, lambda line: ("body", line))))
    return _with_headline(list(_markdown_paragraphs(tokens, width, _unmarked)))


def paragraphs_of_docx(body: bytes) -> list[Paragraph]:
    """The document as it would print with every tracked change accepted, less its notes and comments."""
    if len(body) > MAX_DOCX_BYTES:
        raise ProofdeskError(
            f"The Word file is larger than {MAX_DOCX_BYTES >> 20} MB. Paste its text instead."
        )
    try:
        with zipfile.ZipFile(io.BytesIO(body)) as package:
            main = [name for name in package.namelist() if re.fullmatch(r"word/document\d?\.xml", name)]
            document = _part(package, main[0])
            styles = _part(package, "word/styles.xml") if "word/styles.xml" in package.namelist() else None
    except (
        zipfile.BadZipFile,
        zlib.error,
        etree.XMLSyntaxError,
        LookupError,
        RuntimeError,
        ValueError,
        EOFError,
    ):
        raise ProofdeskError(
            "That is not a Word file that can be read: it is damaged, has a password or is in another "
            "format. Save it as DOCX, or paste its text."
        ) from None
    etree.strip_elements(document, qn("w:del"), qn("w:moveFrom"), "{*}Fallback")
    titles = {
        style.get(qn("w:styleId"))
        for style in (styles if styles is not None else [])
        if re.match("title|heading", _value(style, "w:name"), re.I)
        or _value(style, "w:pPr/w:outlineLvl") not in ("", "9")
    }
    for run in list(document.iter(qn("w:r"))):
        if _value(run, "w:rPr/w:rStyle") == "FootnoteReference":  # Such as the comma between two marks.
            run.clear()
    return _with_headline(list(_word_paragraphs(document, titles)))


def _refuse_if_long(characters: int) -> None:
    if characters > MAX_ARTICLE_CHARACTERS:
        raise ProofdeskError(
            f"The article is longer than {MAX_ARTICLE_CHARACTERS:,} characters. Check it in parts."
        )


def _with_headline(paragraphs: list[Paragraph]) -> list[Paragraph]:
    paragraphs = [
        (role, text) for role, text in paragraphs if text.strip() or role in ("column", "row", "cell")
    ]
    paragraphs = [(role, text) for role, text in paragraphs if not is_status_line(text)]
    if paragraphs and paragraphs[-1][0] == "heading":  # Nothing follows it, so it heads nothing.
        paragraphs[-1] = ("body", paragraphs[-1][1])
    if paragraphs and paragraphs[0][0] == "heading":
        paragraphs[0] = ("headline", paragraphs[0][1])
    return paragraphs


def _unmarked(text: str) -> Paragraph:
    """A short line on its own that does not end as a statement does is a heading."""
    text = text.strip()
    is_title = len(text.split()) <= _LONGEST_TITLE and not _ENDS_A_SENTENCE.search(text) and ". " not in text
    return ("heading" if is_title and not text.endswith(("”", '"', "]")) else "body", text)


def _markdown_paragraphs(
    tokens: list[Token], width: int, role_of: Callable[[str], Paragraph]
) -> Iterator[Paragraph]:
    begins_row = False
    for opening, token in pairwise([Token("", "", 0), *tokens]):
        begins_row = begins_row or opening.type == "tr_open"
        if token.type == "fence":
            yield "body", token.content
        if token.type != "inline":
            continue
        text = "".join(
            "\n" if child.type.endswith("break") else "" if child.type == "image" else child.content
            for child in token.children or []
        )
        if opening.type in ("th_open", "td_open"):
            yield "column" if opening.type == "th_open" else "row" if begins_row else "cell", text
            begins_row = False
        elif opening.type == "heading_open":
            yield "heading", text
        elif opening.level:  # In a list or a block quotation.
            yield "body", text
        else:
            yield from map(role_of, _unwrapped(text.split("\n"), width))


def _unwrapped(lines: list[str], width: int) -> Iterator[str]:
    """A line was wrapped if the next goes on in lower case, or its first word would hardly have fitted."""
    paragraph = lines[:1]
    for line, following in pairwise(lines):
        full = width <= _WIDEST_WRAP and len(line) + len(following.partition(" ")[0]) >= 0.8 * width
        if not (full or following[:1].islower() or line.endswith(",")):
            yield " ".join(paragraph)
            paragraph = []
        paragraph.append(following)
    yield " ".join(paragraph)


def _part(package: zipfile.ZipFile, name: str) -> etree._Element:
    """The size that the archive declares is not trusted, and only deflate can be unpacked by measure."""
    if package.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile(name)
    with package.open(name) as part:
        xml = part.read(MAX_UNPACKED_BYTES + 1)
    if len(xml) > MAX_UNPACKED_BYTES:
        raise ProofdeskError(
            f"The Word file unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB. Paste its text instead."
        )
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False, remove_comments=True))


def _value(element: etree._Element, path: str) -> str:
    found = element.find(path, nsmap)
    return "" if found is None else found.get(qn("w:val"), "")


def _word_paragraphs(parent: etree._Element, titles: set[str | None]) -> Iterator[Paragraph]:
    for child in parent:
        if child.tag == qn("w:tbl"):
            yield from _word_table(child)
        elif child.tag != qn("w:p"):
            yield from _word_paragraphs(child, titles)
        elif (style := _value(child, "w:pPr/w:pStyle")) in titles:
            yield "heading", _word_text(child)
        elif child.find("w:pPr/w:numPr", nsmap) is not None or style.startswith("List"):
            yield "body", _word_text(child)
        else:
            yield _unmarked(_word_text(child))


def _word_table(table: etree._Element) -> Iterator[Paragraph]:
    """A table with merged cells, or of one row or column, is read as paragraphs."""
    rows = [
        [_word_text(cell) for cell in row.iterfind("w:tc", nsmap)] for row in table.iterfind("w:tr", nsmap)
    ]
    if len(rows) < 2 or len(rows[0]) < 2 or any(len(row) != len(rows[0]) for row in rows):
        yield from (("body", text) for row in rows for text in row)
        return
    yield from (("column", text) for text in rows[0])
    for label, *cells in rows[1:]:
        yield "row", label
        yield from (("cell", text) for text in cells)


def _word_text(element: etree._Element) -> str:
    nodes = element.iter(qn("w:p"), qn("w:t"), *_SYMBOLS)
    return "".join(
        node.text or "" if node.tag == qn("w:t") else _SYMBOLS.get(node.tag, " ") for node in nodes
    )
