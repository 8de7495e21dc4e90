import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from research.reading.pdf.process import Extraction
from tests.reading.files import PICTURE, line, passage_with, pdf, read, refusal, texts


def lines(*texts, top=700, x=72):
    return "".join(line(text, top - 12 * index, x) for index, text in enumerate(texts))


def test_lines_become_paragraphs_under_their_heading():
    page = line("Keeping", 730, size=16) + lines(
        "We keep the infor-", "mation from third-", "party apps a year.", "", "We sell nothing."
    )
    assert [(p.locator, p.text) for p in read(pdf(page)).passages] == [
        ("Keeping › page 1", "We keep the information from third-party apps a year."),
        ("Keeping › page 1", "We sell nothing."),
    ]


def test_a_sentence_runs_on_past_the_running_heads():
    bodies = ["We keep all of your notes for as long as", "the account is open.", "We sell nothing."]
    pages = [
        line("Acme policy", 760) + line(body, 400) + line(f"Acme, page {number} of 3", 30)
        for number, body in enumerate(bodies, start=1)
    ]
    assert [(p.locator, p.text) for p in read(pdf(*pages)).passages] == [
        ("pages 1–2", "We keep all of your notes for as long as the account is open."),
        ("page 3", "We sell nothing."),
    ]


@pytest.mark.parametrize("drawn_across", [False, True])
def test_two_columns_are_read_one_after_the_other(drawn_across):
    left = ["We keep all of your own notes", "for as long as you like, and", "then we keep them for a year"]
    right = ["in a vault that we rent from", "a firm that you do not know,", "and then we burn all of them."]
    if drawn_across:
        page = "".join(
            lines(left[i], top=700 - 12 * i) + lines(right[i], top=700 - 12 * i, x=320) for i in range(3)
        )
    else:
        page = lines(*left) + lines(*right, x=320)
    assert texts(pdf(page)) == [" ".join(left + right)]


def test_a_table_row_keeps_its_header():
    rows = [("Data", "Kept"), ("Notes", "30 days"), ("Logs", "1 year")]
    page = "".join(line(a, 700 - 14 * i) + line(b, 700 - 14 * i, x=300) for i, (a, b) in enumerate(rows))
    assert passage_with("Logs", read(pdf(page))).full_text == "Data | Kept: Logs | 1 year"


@pytest.mark.parametrize(("bad_page", "cause"), [(None, "damaged"), (PICTURE, "scan")])
def test_one_bad_page_keeps_the_rest_and_their_numbers(bad_page, cause):
    document = read(pdf(lines("We keep notes."), bad_page, lines("We sell nothing.")))
    assert [passage.locator for passage in document.passages] == ["page 1", "page 3"]
    (notice,) = document.notices
    assert "Page 2" in notice
    assert cause in notice


def test_a_long_file_keeps_its_pages_in_order_around_bad_ones():
    said = {number: f"We keep {'a' * number}." for number in range(1, 41) if number not in (8, 9)}
    document = read(
        pdf(*(lines(said[number], top=400) if number in said else None for number in range(1, 41)))
    )
    assert [(p.locator, p.text) for p in document.passages] == [
        (f"page {n}", text) for n, text in said.items()
    ]
    assert "Pages 8–9 could not be read" in document.notices[0]


def test_reading_stops_at_the_fifth_crash_and_keeps_the_pages_before_it(monkeypatch):
    ask = Extraction.ask

    def crash_on_even_pages(self, task, **more):
        if task == "read" and more["number"] % 2 == 0:
            self.crashes += 1
            return None
        return ask(self, task, **more)

    monkeypatch.setattr(Extraction, "ask", crash_on_even_pages)
    document = read(pdf(*(lines(f"We keep {'a' * number}.", top=400) for number in range(1, 41))))
    assert [passage.locator for passage in document.passages] == [f"page {n}" for n in (1, 3, 5, 7, 9)]
    assert "Only the first 10 of the 40 pages were read." in document.notices


def test_a_compression_bomb_costs_only_its_page():
    packer = zlib.compressobj()
    first, block = (packer.compress(b" " * 2**24) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    document = read(pdf(first + block * 200, lines("We sell nothing.")))
    assert document.passages[0].locator == "page 2"
    assert "too large when unpacked" in document.notices[0]


def test_a_scan_a_password_and_a_broken_file_are_refused_with_the_cause():
    lock = (
        f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'11' * 32}> /U <{'22' * 32}> >> /ID [<00> <00>]"
    )
    assert "scan" in str(refusal(pdf(PICTURE)))
    assert "password" in str(refusal(pdf(lines("Secret."), trailer=lock)))
    assert "damaged" in str(refusal(b"%PDF-1.7\nand no more"))


def test_threads_may_read_at_once():
    sentences = [f"We keep {number} notes." for number in range(4)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda text: texts(pdf(lines(text)))[0], sentences)) == sentences


def test_an_exhibit_is_not_under_the_last_ones_heading():
    contract = line("Service Contract", 700, size=16) + line("The manager shall be paid monthly.", 660)
    notice = line("Notice to Staff", 700, size=13) + line("A new manager starts on Monday.", 660)
    opening = line("Annual Return", 700, size=16) + line("Two papers are attached to this return.", 660)
    document = read(pdf(opening, contract, line("Exhibit B", 740, x=460) + notice), "return.pdf")
    assert passage_with("new manager", document).locator == "Notice to Staff › page 3"
