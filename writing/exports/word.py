"""DOCX, with Word's own headings, table and footnotes, so that it survives further editing."""

from collections.abc import Mapping
from datetime import UTC, datetime
from io import BytesIO

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_COLOR_INDEX
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Pt, RGBColor
from docx.text.paragraph import Paragraph as WordParagraph

from writing.citations import Note, Reference, Style
from writing.draft import MARKER
from writing.exports.article import UNAPPROVED, Article, Heading, Paragraph, Span, Stamp, Table, one_line
from writing.exports.footnotes import Footnotes, add_hyperlink

_INK, _ACCENT, _ALARM = (RGBColor.from_string(colour) for colour in ("1D1B18", "1F4F7A", "9B1C1C"))
_TEXT_INCHES, _LABEL_INCHES = 6.3, 1.35
_MAX_PROPERTY_LENGTH = 255


def render_docx(
    article: Article, approval: Stamp | None, comments: Mapping[str, list[str]] | None = None
) -> bytes:
    """`comments` are set in the margin, beside the sentences with those ids."""
    document = _blank_document(article.title, approval)
    writer = _Writer(document, article.style, comments or {})
    for block in article.blocks:
        if isinstance(block, Heading):
            writer.spans(document.add_heading(level=block.level - 1), block.spans)
        elif isinstance(block, Paragraph):
            writer.spans(document.add_paragraph(), block.spans)
        else:
            writer.table(block)
    if article.style == "ids" and article.notes:
        document.add_heading("Sources", level=1)
        for note in article.notes:
            paragraph = document.add_paragraph(style="Small Text")
            paragraph.add_run(f"{one_line(note.label)} ").bold = True
            _write_note(paragraph, note)
    if approval:
        document.add_paragraph(style="Small Text").add_run(one_line(str(approval))).italic = True
    document.save(file := BytesIO())
    return file.getvalue()


class _Writer:
    def __init__(self, document: Document, style: Style, comments: Mapping[str, list[str]]) -> None:
        self._comments = comments
        self._document = document
        self._style = style
        self._footnotes = Footnotes(document)
        self._cited: set[Note] = set()

    def spans(self, paragraph: WordParagraph, spans: list[Span]) -> None:
        for index, span in enumerate(spans):
            first, *after_markers = span.text.split(MARKER)
            runs = [paragraph.add_run(f" {first}" if index else first)]
            for text in after_markers:
                paragraph.add_run(MARKER).font.highlight_color = WD_COLOR_INDEX.YELLOW
                runs.append(paragraph.add_run(text))
            for comment in self._comments.get(span.sentence_id, []):
                self._document.add_comment(runs, comment, author="Proofdesk", initials="PD")
            if span.notes:
                self._marks(paragraph, span.notes)

    def table(self, table: Table) -> None:
        columns = len(table.rows[0])
        grid = self._document.add_table(0, columns, "Table Grid")
        grid.autofit = False
        label_width = min(_LABEL_INCHES, _TEXT_INCHES / columns)
        for index, column in enumerate(grid.columns):
            column.width = Inches((_TEXT_INCHES - label_width) / (columns - 1) if index else label_width)
        for number, spans in enumerate(table.rows):
            row = grid.add_row()
            row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit" if number else "w:tblHeader"))
            for index, (cell, span) in enumerate(zip(row.cells, spans, strict=True)):
                paragraph = cell.paragraphs[0]
                paragraph.style = "Small Text" if number and index else "Table Label"
                paragraph.paragraph_format.keep_with_next = not number
                self.spans(paragraph, [span])
        self._document.add_paragraph(style="Small Text")

    def _marks(self, paragraph: WordParagraph, notes: list[Note]) -> None:
        if self._style == "ids":
            paragraph.add_run(one_line(", ".join(note.label for note in notes)).join((" [", "]")))
        elif self._style == "links":
            for index, reference in enumerate(r for note in notes for r in note.references):
                paragraph.add_run("; " if index else " (")
                _write_link(paragraph, reference.label, reference.link)
            paragraph.add_run(")")
        else:
            for index, note in enumerate(notes):
                if index:
                    self._footnotes.raised(paragraph, ",")
                write = _write_repeat if note in self._cited else _write_note
                write(self._footnotes.add(paragraph), note)
                self._cited.add(note)


def _write_note(paragraph: WordParagraph, note: Note) -> None:
    for reference in note.references:
        _write_name(paragraph, reference.credit, reference)
        paragraph.add_run(f"{one_line(reference.details)} ")
        if reference.caveat:
            paragraph.add_run(f"({reference.caveat}) ").bold = True


def _write_repeat(paragraph: WordParagraph, note: Note) -> None:
    """A short note: a typed number goes wrong in editing, and LibreOffice can garble a cross-reference."""
    for reference in note.references:
        _write_name(paragraph, reference.short_credit, reference)
        section = reference.place.rpartition(" › ")[2].rstrip(".")
        paragraph.add_run(one_line(", ".join(["", *filter(None, [section, reference.caveat]), "as above."])))


def _write_name(paragraph: WordParagraph, credit: str, reference: Reference) -> None:
    if credit:
        paragraph.add_run(f"{one_line(credit)} ")
    _write_link(paragraph, reference.name, reference.link)


def _write_link(paragraph: WordParagraph, label: str, link: str | None) -> None:
    if link:
        add_hyperlink(paragraph, one_line(label), link)
    else:
        paragraph.add_run(one_line(label))


def _blank_document(title: str, approval: Stamp | None) -> Document:
    document = docx.Document()
    _set_styles(document)
    properties = document.core_properties
    properties.title = title[:_MAX_PROPERTY_LENGTH]
    properties.author = properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)

    section = document.sections[0]
    section.left_margin = section.right_margin = Inches(1.1)
    if not approval:
        # In the text, for whoever copies it out; in the header, for whoever picks up page three.
        document.add_paragraph(UNAPPROVED, style="Unapproved")
        section.different_first_page_header_footer = True
        section.header.paragraphs[0].text = UNAPPROVED
        section.header.paragraphs[0].style = "Unapproved"
    return document


def _set_styles(document: Document) -> None:
    styles = document.styles
    for name, size, before, after in (("Normal", 10.5, 0, 8), ("Title", 24, 0, 14), ("Heading 1", 14, 16, 4)):
        style = styles[name]
        # The template's theme fonts would win over a font that is merely named.
        style.element.get_or_add_rPr()._remove_rFonts()
        style.font.name, style.font.size, style.font.color.rgb = "Cambria", Pt(size), _INK
        style.paragraph_format.space_before, style.paragraph_format.space_after = Pt(before), Pt(after)

    for name in ("Small Text", "Table Label", "Unapproved"):
        style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style = styles["Normal"]
        style.font.size, style.font.bold = Pt(9), name != "Small Text"
        style.paragraph_format.space_before = style.paragraph_format.space_after = Pt(3)
        style.paragraph_format.line_spacing = 1
    warning = styles["Unapproved"]
    warning.font.color.rgb = _ALARM
    warning.paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    warning.paragraph_format.space_after = Pt(14)

    for border in styles["Table Grid"].element.xpath(".//w:tblBorders/*"):
        border.set(qn("w:color"), "BFB9AC")

    hyperlink = styles.add_style("Hyperlink", WD_STYLE_TYPE.CHARACTER, builtin=True)
    hyperlink.font.color.rgb, hyperlink.font.underline = _ACCENT, True
