"""Figures in TAT-QA's tables from company reports: does each keep its row's label and its column's year?

The tables are given as grids, which are written out as HTML with no marked header. The truth is taken from
the grid by a rule that shares no code with the reader: a column's year is a cell above it that ends in one,
in the first four rows and above the first amount.
"""

import html
import json
import re
from collections import Counter

from research.reading import read_document
from research.reading.tables import cells_of
from tests.benchmarks.harness import DATA, table

YEAR = re.compile(r"(?:19|20)\d\d$")
AMOUNT = re.compile(r"[$(\s-]*\d{1,3}(?:[,.]\d+)+[)%]*")


def labelled_figures(grid):
    first = next((at for at, row in enumerate(grid) if any(AMOUNT.fullmatch(cell) for cell in row[1:])), 0)
    years = {
        at: found[0]
        for row in grid[: min(first, 4)]
        for at, cell in enumerate(row)
        if (found := YEAR.search(cell))
    }
    for row in grid[first:]:
        if any(YEAR.search(cell) for cell in row[1:]):
            return  # Another header.
        yield from (
            (row[0], years[at], cell)
            for at, cell in enumerate(row)
            if at and at in years and row[0] and AMOUNT.fullmatch(cell)
        )


def score(grid):
    markup = "".join("<tr>" + "".join(f"<td>{html.escape(cell)}" for cell in row) for row in grid)
    passages = read_document(f"<html><table>{markup}</table>".encode(), url="report.html").passages
    rows = [cells_of(passage.lead_in, passage.text) for passage in passages]
    count = Counter()
    for label, year, figure in labelled_figures(grid):
        kept = any(
            row[0][1] == label and any(year in name and cell == figure for name, cell in row) for row in rows
        )
        plain = any(
            year in name and cell == figure
            for row in grid[1:]
            for name, cell in zip(grid[0], row, strict=False)
        )
        count.update(all=1, kept=kept, plain=plain)
    return count


def grids():
    reports = json.loads((DATA / "tables" / "tatqa_dev.json").read_text(encoding="utf-8"))
    return [
        [[" ".join(cell.split()) for cell in row] for row in report["table"]["table"]] for report in reports
    ]


def main():
    body = []
    for name, part in (("odd, used in development", grids()[::2]), ("even, held out", grids()[1::2])):
        n = sum(map(score, part), Counter())
        body.append([name, n["all"], *(f"{n[key]} ({n[key] / n['all']:.1%})" for key in ("kept", "plain"))])
    table(
        "Figures that keep their row and year",
        ["Tables", "Figures", "Proofdesk", "First row as header"],
        body,
    )
