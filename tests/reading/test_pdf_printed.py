"""What comes of printing a form, an article or a web page to PDF."""

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from tests.reading.drawn import OPENING, drawn, rows_of, text_of, write
from tests.reading.files import passage_with, read


def test_drawn_tick_boxes_are_read_and_a_charts_key_is_not():
    def draw(canvas):
        for y, words in ((700, ("Tested?", "Yes", "No")), (600, ("Key:", "Roads", "Parks"))):
            for x, word in zip((72, 134, 184), words, strict=True):
                canvas.drawString(x, y, word)
            for x in (120, 170):
                canvas.rect(x, y - 1, 9, 9, fill=y == 600)
        canvas.lines([(170, 699, 179, 708), (170, 708, 179, 699)])

    text = text_of(read(drawn(draw), "a.pdf"))
    assert "Tested? ☐ Yes ☒ No" in text
    assert text.count("☒") == text.count("☐") == 1


def test_a_stacked_fraction_is_not_one_figure():
    def draw(canvas):
        write(canvas, "The rate is")
        write(canvas, "of the total.", x=141)
        canvas.setFontSize(8)
        canvas.drawCentredString(132, 705, "1")
        canvas.drawCentredString(132, 695.5, "12")
        canvas.line(127, 703, 137, 703)

    assert text_of(read(drawn(draw), "a.pdf")) == "The rate is 1/12 of the total."


def test_loose_justified_lines_are_no_table():
    lines = [
        "The board paid the builder",
        "although the eastern",
        "reservoir was never",
        "finished, and nobody",
    ]

    def draw(canvas):
        for at, line in enumerate(lines):
            spare = (150 - canvas.stringWidth(line)) / line.count(" ")
            canvas.drawString(72, 700 - 13 * at, line, wordSpace=spare)
        write(canvas, "asked why.", y=648)

    assert [p.text for p in read(drawn(draw), "a.pdf").passages] == [" ".join([*lines, "asked why."])]


@pytest.mark.parametrize("pitch", [13, 19])
def test_a_row_without_a_figure_is_not_merged_with_the_next(pitch):
    rows = [("Site", "Finding", "Fine"), ("Mill", "Oil leak", "9,000"), ("Dock", "No breach", "")]

    def draw(canvas):
        for at, row in enumerate([*rows, ("Quarry", "Dust", "1,250")]):
            for x, cell in zip((72, 200, 340), row, strict=True):
                write(canvas, cell, x=x, y=700 - pitch * at)

    assert rows_of(drawn(draw))[1:] == [
        "Site | Finding: Dock | No breach",
        "Site | Finding | Fine: Quarry | Dust | 1,250",
    ]


def test_a_row_that_breaks_over_a_page_is_not_the_next_pages_header():
    def page(*rows):
        def draw(canvas):
            canvas.grid([70, 200, 400, 500], [714 - 20 * at for at in range(len(rows) + 1)])
            for at, row in enumerate(rows):
                for x, cell in zip((74, 204, 404), row, strict=True):
                    write(canvas, cell, x=x, y=700 - 20 * at)

        return draw

    first = page(("Site", "Finding", "Fine"), ("Mill", "Dust", "40"), ("Dock", "Oil was kept in", "900"))
    second = page(("", "open drums", ""), ("Quarry", "Noise", "75"), ("Yard", "Smoke", "60"))
    assert rows_of(drawn(first, second))[1:3] == [
        "Site | Finding | Fine: Dock | Oil was kept in open drums | 900",
        "Site | Finding | Fine: Quarry | Noise | 75",
    ]


def test_a_footnote_and_a_footer_stand_under_no_heading_and_a_picture_is_told_of():
    def draw(canvas):
        write(canvas, OPENING, y=670)
        write(canvas, f"Later: {OPENING}", y=640)
        canvas.drawImage(ImageReader(Image.new("RGB", (9, 9), "grey")), 72, 400, 200, 80)
        canvas.setFontSize(16)
        write(canvas, "Contact us")
        canvas.setFontSize(8)
        write(canvas, "The count leaves out private land.", y=110)
        write(canvas, "Tarn Water is registered in England.", y=30)

    document = read(drawn(draw), "a.pdf")
    assert passage_with("Later", document).locator == "Contact us › page 1"
    assert {passage_with(words, document).locator for words in ("private land", "England")} == {"page 1"}
    assert ["pictures were not read" in notice for notice in document.notices] == [True]
