"""A draft laid out for print: the shape that every format renders."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from common.english.wording import long_date
from research.handoff import Handoff
from writing.citations import Citations, Note, Style
from writing.draft import TABLE_ROLES, Draft, Sentence

UNAPPROVED = "UNAPPROVED DRAFT. No editor has approved this text. Not for publication."

_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Stamp:
    """Who approved which revision, and when."""

    by: str
    at: datetime
    revision: int

    def __str__(self) -> str:
        return f"Revision {self.revision}, approved by {self.by} on {long_date(self.at)}."


@dataclass(frozen=True)
class Span:
    """A sentence with the notes that it cites."""

    text: str
    notes: list[Note]
    sentence_id: str = ""


@dataclass(frozen=True)
class Heading:
    level: int
    spans: list[Span]


@dataclass(frozen=True)
class Paragraph:
    spans: list[Span]


@dataclass(frozen=True)
class Table:
    """All rows are of one length. The first holds the column headers, and each starts with its label."""

    rows: list[list[Span]]


Block = Heading | Paragraph | Table


@dataclass(frozen=True)
class Article:
    title: str
    style: Style
    blocks: list[Block]
    notes: list[Note]
    """Empty for inline links, which need no list."""


def lay_out(draft: Draft, handoff: Handoff, style: Style) -> Article:
    citations = Citations(draft, handoff, style)
    return Article(
        _title(draft), style, _blocks(draft, citations.of), [] if style == "links" else citations.notes
    )


def without_citations(draft: Draft) -> Article:
    return Article(_title(draft), "footnotes", _blocks(draft, lambda sentence: []), [])


def _title(draft: Draft) -> str:
    return one_line(draft.headline) or "Untitled draft"


def _blocks(draft: Draft, notes_of: Callable[[Sentence], list[Note]]) -> list[Block]:
    def spans(sentences: list[Sentence]) -> list[Span]:
        return [Span(one_line(sentence.text), notes_of(sentence), sentence.id) for sentence in sentences]

    blocks: list[Block] = []
    for kind, group in groupby(draft.sentences, _kind):
        runs = [list(run) for _, run in groupby(group, lambda sentence: sentence.block)]
        if kind == "table":
            blocks += [_table([spans(row) for row in rows], rows[0][0].role) for rows in _split_tables(runs)]
        elif kind == "body":
            blocks += [Paragraph(spans(run)) for run in runs]
        else:
            blocks += [Heading(1 if kind == "headline" else 2, spans(run)) for run in runs]
    return blocks


def is_status_line(text: str) -> bool:
    """Whether it is an export's own mark, which is no part of the piece when the file comes back."""
    return text.strip() == UNAPPROVED or bool(
        re.fullmatch(r"Revision \d+, approved by .+ \d{4}\.", text.strip())
    )


def one_line(text: str) -> str:
    """Spacing folded, and without the control characters that XML refuses."""
    return " ".join(_UNPRINTABLE.sub("", text).split())


def _kind(sentence: Sentence) -> str:
    return "table" if sentence.role in TABLE_ROLES else sentence.role


def _split_tables(rows: list[list[Sentence]]) -> list[list[list[Sentence]]]:
    tables: list[list[list[Sentence]]] = []
    for row in rows:
        if not tables or row[0].role == "column":
            tables.append([])
        tables[-1].append(row)
    return tables


def _table(rows: list[list[Span]], first_role: str) -> Table:
    """Headers may leave out the corner above the row labels, and a row may be short."""
    blank = Span("", [])
    header, body = (rows[0], rows[1:]) if first_role == "column" else ([], rows)
    width = max(len(row) for row in rows)
    if len(header) < width:
        header = [blank, *header]
    return Table([row + [blank] * (width - len(row)) for row in [header, *body]])
