"""Scans and photographs, read by the real recognition models."""

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.platypus import Table

from research.reading import Progress, read_document
from research.reading.pdf.process import Extraction
from tests.reading.drawn import OPENING, drawn, flowed, saved_as, scanned, text_of, write
from tests.reading.files import line, passage_with, pdf, read, refusal

FINDING = "Engineers counted 38 cracked pipes under the square."


def slip():
    """A strip of a page, as recognition takes time by area."""
    page = drawn(lambda canvas: (write(canvas, OPENING), write(canvas, FINDING, y=670)))
    return scanned(page).crop((100, 100, 1100, 500))


def as_page(image):
    return lambda canvas: canvas.drawImage(ImageReader(image), 50, 450, 500, 200)


@pytest.mark.parametrize(("angle", "kind"), [(92, "JPEG"), (180, "PNG")])
def test_a_photograph_is_read_whichever_way_up(angle, kind):
    image = slip().rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    document = read(saved_as(image, kind), "photo")
    assert text_of(document) == f"{OPENING} {FINDING}"
    assert all(passage.machine_read for passage in document.passages)
    [box] = document.passages[-1].anchor.boxes
    inside = image.crop(
        (box.left * image.width, box.top * image.height, box.right * image.width, box.bottom * image.height)
    )
    assert inside.convert("L").getextrema()[0] < 100


def test_a_scanned_table_keeps_its_columns():
    rows = [["Ward", "Beds", "Closed"], ["Maple", "", "12"], ["Rowan", "340", "7"]]
    image = scanned(flowed(Table(rows, 120, 26, style=[("GRID", (0, 0), (-1, -1), 0.7, "black")])))
    document = read(
        saved_as(image.crop((150, 60, 1050, 460)).rotate(1, fillcolor="white"), "TIFF"), "scan.tif"
    )
    assert [p.full_text for p in document.passages] == [
        "Ward | Closed: Maple | 12",
        "Ward | Beds | Closed: Rowan | 340 | 7",
    ]


def test_another_programs_recognition_is_used_and_marked():
    def page(canvas):
        canvas.drawImage(ImageReader(scanned(drawn(lambda canvas: write(canvas, OPENING)))), 0, 0, 612, 792)
        text = canvas.beginText(72, 700)
        text.setTextRenderMode(3)
        text.textOut(OPENING)
        canvas.drawText(text)

    document = read(drawn(page))
    assert [(p.text, p.machine_read) for p in document.passages] == [(OPENING, True)]
    assert "whoever made the file" in document.notices[0]


def test_a_picture_with_no_words_is_refused():
    assert "no text" in str(refusal(saved_as(Image.new("RGB", (300, 200), "tan"), "PNG"), "wall.png"))


class Cancelled(BaseException):
    pass


class Kept(dict):
    set_many = dict.update

    def get_many(self, keys):
        return {key: self[key] for key in keys if key in self}


def test_a_cancelled_reading_goes_on_without_recognising_a_page_again(monkeypatch):
    body, kept, told = drawn(as_page(slip()), lambda canvas: write(canvas, "The rest is typed.")), Kept(), []
    monkeypatch.setattr("research.reading.progress._SECONDS_BETWEEN_REPORTS", 0)

    def tell(words):
        told.append(words)
        if "page 2" in words:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_document(body, url="file:///a.pdf", progress=Progress(tell, kept))
    assert told == ["Reading a.pdf: page 1 of 2", "Reading a.pdf: page 2 of 2"]
    tasks, ask = [], Extraction.ask
    monkeypatch.setattr(
        Extraction, "ask", lambda self, task, **more: tasks.append(task) or ask(self, task, **more)
    )
    document = read_document(body, url="file:///a.pdf", progress=Progress(cache=kept))
    assert "recognise" not in tasks
    assert passage_with(FINDING, document).machine_read
    assert not passage_with("typed", document).machine_read


def test_two_thousand_pages_are_read_whole():
    document = read(pdf(*(line(f"Tank {number} was drained.", 400) for number in range(2_001))))
    assert (len(document.passages), document.passages[-1].locator, document.unread) == (
        2_001,
        "page 2001",
        [],
    )
