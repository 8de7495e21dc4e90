"""Reading at the usual size, at ten times it and at the largest, and refusing what is past the limits.

Each case runs in a process of its own, so that its peak memory is its own. The files are generated.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from tests.benchmarks.harness import table

REFUSAL_CAP = 1536 * 2**20, 30
"""Bytes of data, and seconds of CPU."""
SENTENCE = "The board met in open session and heard the report of the county engineer on the roads. "
OFFICE = "http://schemas.openxmlformats.org"


def cells(row):
    return [f"Case {row}", f"Firm {row % 977}", "Harbour", "2024-03-04", row % 5000, row * 7 % 90_000]


HEADER = ["Case", "Firm", "District", "Date", "Fine", "Paid"]


def csv_of(path, rows):
    with path.open("w") as file:
        for row in range(rows + 1):
            print(*(cells(row) if row else HEADER), sep=",", file=file)


def package(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, pieces in parts.items():
            with archive.open(name, "w") as part:
                for piece in pieces:
                    part.write(piece.encode())


def xlsx_of(path, rows):
    def cell(value):
        return (
            f"<c><v>{value}</v></c>"
            if isinstance(value, int)
            else f'<c t="inlineStr"><is><t>{value}</t></is></c>'
        )

    def sheet():
        yield f'<worksheet xmlns="{OFFICE}/spreadsheetml/2006/main"><sheetData>'
        yield from (
            f"<row>{''.join(map(cell, cells(row) if row else HEADER))}</row>" for row in range(rows + 1)
        )
        yield "</sheetData></worksheet>"

    parts = {
        "xl/workbook.xml": [
            '<workbook xmlns:r="r"><sheets><sheet name="Fines" r:id="1"/></sheets></workbook>'
        ],
        "xl/_rels/workbook.xml.rels": ['<links><link Id="1" Target="sheet.xml"/></links>'],
    }
    package(path, parts | {"xl/sheet.xml": sheet()})


def docx_of(path, pages):
    body = (f"<w:p><w:r><w:t>{SENTENCE * 4}It is item {n}.</w:t></w:r></w:p>" for n in range(8 * pages))
    opening = f'<w:document xmlns:w="{OFFICE}/wordprocessingml/2006/main"><w:body>'
    package(path, {"word/document.xml": [opening, *body, "</w:body></w:document>"]})


def html_of(path, pages):
    path.write_text("".join(f"<p>{SENTENCE * 4}It is item {n}.</p>" for n in range(8 * pages)))


def csvs_of(path, count):
    def lines(file):
        return (",".join(map(str, cells(row + file) if row else HEADER)) + "\n" for row in range(20_001))

    package(path, {f"{file}.csv": lines(file) for file in range(count)})


READ = [
    ("CSV, {:,} rows", "a.csv", csv_of, (5_000, 50_000, 500_000)),
    ("XLSX, {:,} rows", "a.xlsx", xlsx_of, (5_000, 50_000, 500_000)),
    ("DOCX, {:,} pages", "a.docx", docx_of, (20, 200, 2_000)),
    ("HTML, {:,} pages", "a.html", html_of, (20, 200, 2_000)),
    ("ZIP of {} CSVs of 20,000 rows, filed and captured", "a.zip", csvs_of, (1, 10)),
]
REFUSED = [
    ("CSV, 800,000 rows", "a.csv", lambda path: csv_of(path, 800_000)),
    ("XLSX, 800,000 rows", "a.xlsx", lambda path: xlsx_of(path, 800_000)),
    ("ZIP, 1 GB of zeros", "a.zip", lambda path: package(path, {"a.txt": ["0" * 2**20] * 1024})),
    ("ZIP, 20,000 files", "a.zip", lambda path: package(path, {f"{n}.txt": "a" for n in range(20_000)})),
    (
        "DOCX, 200 MB unpacked",
        "a.docx",
        lambda path: package(path, {"word/document.xml": [" " * 2**20] * 200}),
    ),
]


def measured(name, make, mode):
    with tempfile.TemporaryDirectory() as folder:
        make(path := Path(folder) / name)
        command = [sys.executable, "-m", __name__, mode, path]
        result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        return [f"{path.stat().st_size / 2**20:.1f}", *result]


def main():
    columns = ["File", "MB", "CPU seconds", "Peak MB"]
    body = [
        [label.format(size), *measured(name, lambda path: make(path, size), "read")]  # noqa: B023
        for label, name, make, sizes in READ
        for size in sizes
    ]
    table("Reading whole", [*columns, "Passages"], body)
    body = [[label, *measured(name, make, "capped")] for label, name, make in REFUSED]
    table("Refusals, capped at 1.5 GB and 30 seconds", [*columns, "Message"], body)


def captured_one_by_one(path):
    from django.db import connection

    from common.brief import Brief
    from editorial.actions.assignments import file_assignment
    from editorial.filing.orders import Attachment, Order
    from research.capture.store import DatabaseStore

    connection.settings_dict["TEST"]["NAME"] = str(path.with_name("desk.sqlite3"))
    connection.creation.create_test_db(verbosity=0, serialize=False)
    order = Order(Brief(question="Who was fined?"), attachments=[Attachment(path.name, path.read_bytes())])
    assignment = file_assignment(order, by=None)
    store = DatabaseStore(assignment)
    return sum(len(store.capture([upload.url])[0].document.passages) for upload in assignment.uploads.all())


def read_in_this_process(mode, path):
    import django

    django.setup()
    from research.reading import Unreadable, read_document

    if mode == "capped":
        for limit, most in zip((resource.RLIMIT_DATA, resource.RLIMIT_CPU), REFUSAL_CAP, strict=True):
            resource.setrlimit(limit, (most, most))
    started = time.process_time()
    try:
        if mode == "read" and path.suffix == ".zip":
            outcome = f"{captured_one_by_one(path):,}"
        else:
            document = read_document(path.read_bytes(), url=path.as_uri())
            outcome = " ".join([f"{len(document.passages):,}", *document.unread])
    except Unreadable as refusal:
        outcome = str(refusal)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(json.dumps([f"{time.process_time() - started:.1f}", f"{peak:,}", outcome]))


if __name__ == "__main__":
    read_in_this_process(sys.argv[1], Path(sys.argv[2]))
