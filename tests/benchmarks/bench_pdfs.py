"""PDF tables beside pdfplumber, and pages a second with and without text recognition."""

import csv
import io
import os
import re
import shutil
import subprocess
import time
from collections import Counter

import pdfplumber
import pypdfium2
from rapidfuzz.distance import Levenshtein
from reportlab.platypus import Table

from research.reading import read_document
from research.reading.raised_marks import without_note_marks
from research.reading.tables import cells_of
from tests.benchmarks.harness import DATA, table
from tests.reading.drawn import flowed, saved_as, scanned

DEVELOPED_ON = ("BOEING_2022_10K", "JPMORGAN_2022Q2_10Q", "PFIZER_2021_10K")
HELD_OUT = ("AMERICANEXPRESS_2022_10K", "JOHNSON_JOHNSON_2023_8K_dated-2023-08-30", "VERIZON_2021_10K")
BY_WORDS = {"vertical_strategy": "text", "horizontal_strategy": "text"}
FIGURE = re.compile(r"\(?-?\d[\d,.]*\)?")
SAMPLE_PAGES = 20


def read(body):
    return read_document(body, url="file:///sample.pdf")


def our_rows(body):
    return [cells_of(p.lead_in, without_note_marks(p.text)) for p in read(body).passages if p.anchor.table]


def plumbed_rows(body, settings=None):
    with pdfplumber.open(io.BytesIO(body)) as file:
        tables = [each for page in file.pages for each in page.extract_tables(settings)]
    rows = [[cell or "" for cell in row] for each in tables for row in each]
    # Where several records stand between two rules, pdfplumber gives them as lines of one row.
    stacked = [[cell.split("\n") for cell in row if cell] for row in rows]
    return rows + [
        list(row) for cells in stacked if cells and cells[0][1:] for row in zip(*cells, strict=False)
    ]


def bare(cells):
    return tuple(filter(None, (re.sub(r"[\s,$%]", "", cell) for cell in cells)))


def adds_up(row):
    figures = row[1:]
    return len(figures) > 9 and all(map(str.isdigit, figures)) and sum(map(int, figures)) == 2 * int(row[-1])


def ruled():
    """A published row counts if its figures add up to its total; a typeset one, if it is as it was set."""
    with (DATA / "tables/nics-checks.csv").open() as file:
        header, *records = csv.reader(file)
    real = (DATA / "pages/records/nics-background-checks-2015-11.pdf").read_bytes()
    long = [record[:7] for record in records[:633]]
    typeset = flowed(Table([header[:7], *long], style=[("GRID", (0, 0), (-1, -1), 0.5, "black")]))
    wanted = set(map(bare, long))
    body = []
    for name, file, count, is_right in (
        ("FBI gun checks, November 2015, as published", real, 56, adds_up),
        ("Later FBI figures, set here under one header", typeset, len(long), wanted.__contains__),
    ):
        ours = our_rows(file)
        found = [[cell for _, cell in row] for row in ours]
        named = [[cell for _, cell in row] for row in ours if all(name for name, _ in row)]
        readings = (found, named, plumbed_rows(file))
        body.append([name, count, *(sum(is_right(bare(row)) for row in rows) for rows in readings)])
    table("Ruled tables", ["Table", "Rows", "Proofdesk", "With every header", "pdfplumber"], body)


def sample_of(name, count=SAMPLE_PAGES):
    whole, part = pypdfium2.PdfDocument(DATA / "filings" / f"{name}.pdf"), pypdfium2.PdfDocument.new()
    part.import_pages(whole, list(range(len(whole)))[:: max(len(whole) // count, 1)][:count])
    part.save(buffer := io.BytesIO())
    return buffer.getvalue()


def printed_rows(body):
    """By Poppler: the figures of each line that is a label and then two or more figures, set apart."""
    text = subprocess.run(["pdftotext", "-layout", "-", "-"], input=body, capture_output=True).stdout.decode()
    for line in text.splitlines():
        label, *cells = re.split(r" {2,}", re.sub(r"[$%]", " ", line).strip())
        is_row = len(cells) > 1 and all(FIGURE.fullmatch(cell) or cell == "—" for cell in cells)
        if is_row and label[:1].isalpha() and not all(re.fullmatch(r"20\d\d|—", cell) for cell in cells):
            yield bare(cells)


def unruled():
    """A row counts if its figures, with their signs, are a row's cells after a label, each in its own."""
    if not shutil.which("pdftotext"):
        return print("\nThe tables of filings need Poppler's pdftotext.")
    body = []
    for part, names in (("Used in development", DEVELOPED_ON), ("Held out", HELD_OUT)):
        counts = Counter()
        for file in map(sample_of, names):
            wanted, ours = list(printed_rows(file)), our_rows(file)
            readings = {
                "ours": [[cell for _, cell in row] for row in ours],
                "named": [[cell for _, cell in row] for row in ours if all(name for name, _ in row[1:])],
                "defaults": plumbed_rows(file),
                "words": plumbed_rows(file, BY_WORDS),
            }
            counts["all"] += len(wanted)
            for key, rows in readings.items():
                found = {tuple(c for c in bare(row)[1:] if not any(map(str.isalpha, c))) for row in rows}
                counts[key] += sum(row in found for row in wanted)
        body.append([part, *counts.values()])
    header = ["Filings", "Rows", "Proofdesk", "With every header", "pdfplumber", "pdfplumber, by words"]
    table(f"Tables in filings, {SAMPLE_PAGES} pages of each", header, body)


def timed(body):
    """The document, and the processor seconds of this process and of those that it started."""
    started = time.process_time() + sum(os.times()[2:4])
    document = read(body)
    return document, time.process_time() + sum(os.times()[2:4]) - started


def speed():
    read(sample_of(DEVELOPED_ON[0], 1))
    policy = (DATA / "pages/pdf/dishnetwork-privacy-policy.pdf").read_bytes()
    files = {
        "A policy": policy,
        "An annual report": (DATA / "filings/BOEING_2022_10K.pdf").read_bytes(),
        "A scan, by recognition": (DATA / "pages/pdf/linn.pdf").read_bytes(),
    }
    body = []
    for name, file in files.items():
        pages, (_, seconds) = len(pypdfium2.PdfDocument(file)), timed(file)
        body.append([name, pages, f"{seconds:.1f}", f"{pages / seconds:.2f}"])
    table("Speed", ["Document", "Pages", "Processor seconds", "Pages a second"], body)


def recognition():
    """A typed page is drawn askew at 150 dots an inch, and its recognised words compared with its own."""
    body = []
    for name in ("pages/pdf/apple-human-rights-policy.pdf", "pages/records/federal-register-2020-17221.pdf"):
        page = pypdfium2.PdfDocument.new()
        page.import_pages(pypdfium2.PdfDocument(DATA / name), [1])
        page.save(buffer := io.BytesIO())
        picture = saved_as(scanned(buffer.getvalue(), 150 / 72).rotate(1, 3, fillcolor="white"), "JPEG")
        typed, seen = (
            re.findall(r"\w+", " ".join(p.text for p in read(file).passages))
            for file in (buffer.getvalue(), picture)
        )
        body.append(
            [name.rpartition("/")[2], len(typed), f"{Levenshtein.distance(typed, seen) / len(typed):.1%}"]
        )
    table("Recognition", ["Page 2 of", "Words", "Wrong, missing or out of order"], body)


def main():
    for part in (ruled, unruled, speed, recognition):
        part()
