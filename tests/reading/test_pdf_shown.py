"""What the page shows is the text."""

import io

import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfdoc

from tests.reading.drawn import OPENING, drawn, text_of, write
from tests.reading.files import passage_with, read


def annotate(canvas, kind, left, width, **more):
    box = [left, 696, left + width, 711]
    fields = {"Type": pdfdoc.PDFName("Annot"), "Subtype": pdfdoc.PDFName(kind), "Rect": pdfdoc.PDFArray(box)}
    quad = pdfdoc.PDFArray([box[0], box[3], box[2], box[3], box[0], box[1], box[2], box[1]])
    fields |= {"QuadPoints": quad} if kind in ("StrikeOut", "Highlight", "Redact") else {}
    canvas._addAnnotation(pdfdoc.PDFDictionary(fields | more))


def box(shade):
    def cover(canvas, left, width):
        canvas.setFillGray(shade)
        canvas.rect(left, 697, width, 13, stroke=0, fill=1)

    return cover


def marker(canvas, left, width):
    canvas.setLineWidth(12)
    canvas.line(left, 703, left + width, 703)


def picture(canvas, left, width):
    canvas.drawImage(ImageReader(Image.new("L", (4, 4), 0)), left, 697, width, 13)


def in_a_form(canvas, left, width):
    canvas.beginForm("patch")
    canvas.rect(0, 0, width, 13, stroke=0, fill=1)
    canvas.endForm()
    canvas.translate(left, 697)
    canvas.doForm("patch")


BLACK = pdfdoc.PDFArray([0, 0, 0])
COVERS = {
    "black box": box(0),
    "grey box": box(0.5),
    "marker": marker,
    "picture": picture,
    "box in a form": in_a_form,
    "square": lambda *place: annotate(place[0], "Square", *place[1:], IC=BLACK, C=BLACK),
    "black highlight": lambda *place: annotate(place[0], "Highlight", *place[1:], C=BLACK),
    "mark": lambda *place: annotate(place[0], "Redact", *place[1:]),
}


def with_name_under(cover):
    def page(canvas):
        write(canvas, OPENING, y=740)
        canvas.drawString(72, 700, "It was Imogen Pike, a fitter, who rang.")
        cover(canvas, 72 + canvas.stringWidth("It was "), canvas.stringWidth("Imogen Pike"))

    return drawn(page)


@pytest.mark.parametrize("cover", COVERS.values(), ids=COVERS)
def test_a_failed_redaction_is_told_of_and_never_quoted(cover):
    document = read(with_name_under(cover))
    assert document.passages[-1].text == "It was [redacted], a fitter, who rang."
    assert "failed redaction" in document.notices[0]
    assert "Imogen" not in document.model_dump_json()


def test_black_words_on_a_black_ground_are_a_failed_redaction():
    def page(canvas):
        box(0)(canvas, 72 + canvas.stringWidth("It was "), canvas.stringWidth("Imogen Pike"))
        write(canvas, "It was Imogen Pike, a fitter, who rang.")

    assert text_of(read(drawn(page))) == "It was [redacted], a fitter, who rang."


def test_a_sound_redaction_keeps_its_place_and_raises_no_alarm():
    def page(canvas):
        write(canvas, "The fine was")
        canvas.rect(139, 697, 50, 13, stroke=0, fill=1)
        write(canvas, "paid in May.", x=192)

    document = read(drawn(page))
    assert (text_of(document), document.notices) == ("The fine was [redacted] paid in May.", [])


def invisible(canvas):
    text = canvas.beginText(72, 650)
    text.setTextRenderMode(3)
    text.textOut("Secret words.")
    canvas.drawText(text)


def clipped(canvas):
    path = canvas.beginPath()
    path.rect(0, 0, 50, 50)
    canvas.clipPath(path, stroke=0)
    write(canvas, "Secret words.", y=650)


def replaced(canvas):
    write(canvas, "Secret words.", y=650)
    canvas.setFillGray(1)
    canvas.rect(70, 645, 200, 18, stroke=0, fill=1)


HIDINGS = {
    "invisible": invisible,
    "clipped": clipped,
    "patched": replaced,
    "transparent": lambda canvas: (canvas.setFillAlpha(0), write(canvas, "Secret words.", y=650)),
    "white over words": lambda canvas: (canvas.setFillGray(1), write(canvas, "Secret words.", y=690 - 4)),
    "minute": lambda canvas: (canvas.setFontSize(0.5), write(canvas, "Secret words.", y=650)),
    "off the page": lambda canvas: write(canvas, "Secret words.", x=700),
}


@pytest.mark.parametrize("hide", HIDINGS.values(), ids=HIDINGS)
def test_hidden_words_are_left_out_with_a_notice(hide):
    document = read(drawn(lambda canvas: (write(canvas, OPENING), hide(canvas))))
    assert text_of(document) == OPENING
    assert "hidden words" in document.notices[0]


def test_words_that_show_are_kept_whatever_is_around_them():
    def page(canvas):
        box(0)(canvas, 70, 200)
        canvas.setFillGray(1)
        write(canvas, "White on black is seen.")
        canvas.setFillGray(0)
        write(canvas, "Underlined is seen.", y=650)
        canvas.line(72, 648.5, 170, 648.5)
        write(canvas, "Highlighted is seen.", y=600)
        canvas.setFillColorRGB(1, 1, 0, 0.4)
        canvas.rect(70, 597, 200, 13, stroke=0, fill=1)

    document = read(drawn(page))
    assert text_of(document) == "White on black is seen. Underlined is seen. Highlighted is seen."
    assert not document.notices


STRIKES = {
    "line": lambda canvas, left, width: canvas.line(left, 703.5, left + width, 703.5),
    "thin box": lambda canvas, left, width: canvas.rect(left, 703, width, 0.6, stroke=0, fill=1),
    "comment": lambda canvas, left, width: annotate(canvas, "StrikeOut", left, width),
}


@pytest.mark.parametrize("strike", STRIKES.values(), ids=STRIKES)
def test_struck_words_are_left_out(strike):
    def page(canvas):
        strike(canvas, *write(canvas, "A licence ", "shall not", " may be renewed.")[1])

    document = read(drawn(page))
    assert text_of(document) == "A licence may be renewed."
    assert "struck" in document.notices[0]


def test_a_watermark_does_not_fall_among_the_words():
    def page(canvas):
        write(canvas, OPENING, y=400)
        canvas.rotate(40)
        canvas.setFont("Helvetica", 60)
        canvas.setFillAlpha(0.2)
        canvas.drawString(330, 150, "DRAFT")

    assert text_of(read(drawn(page))) == OPENING


@pytest.mark.parametrize(
    ("before", "mark", "rise", "shown"),
    [
        ("Cases rose to 19", "3", 4, "Cases rose to 19³"),
        ("The limit is 10", "-6", 4, "The limit is 10⁻⁶"),
        ("It covers 40 km", "2", 4, "It covers 40 km²"),
        ("It was the 21", "st", 4, "It was the 21st"),
        ("It emits CO", "2", -2, "It emits CO2"),
    ],
)
def test_raised_and_lowered_marks(before, mark, rise, shown):
    def page(canvas):
        [(left, width)] = write(canvas, before)
        write(canvas, " in all.", x=left + width + canvas.stringWidth(mark, fontSize=7))
        canvas.setFontSize(7)
        write(canvas, mark, x=left + width, y=700 + rise)

    assert text_of(read(drawn(page))) == f"{shown} in all."


def test_signs_from_the_symbol_font():
    assert text_of(read(drawn(lambda canvas: write(canvas, "Lead was ≥ 15 μg a litre.")))).replace(
        "µ", "μ"
    ) == ("Lead was ≥ 15 μg a litre.")


def test_a_form_gives_what_was_typed_ticked_and_chosen():
    def page(canvas):
        form = canvas.acroForm
        write(canvas, "Employer:")
        form.textfield(name="employer", x=200, y=694, width=200, height=20, value="Fenwick Quarries")
        write(canvas, "Kind of gift:", y=660)
        form.choice(
            name="kind", x=200, y=654, width=200, height=20, value="Travel", options=["Meal", "Travel"]
        )
        for y, label, ticked in ((620, "I was paid", True), (600, "I declared it", False)):
            form.checkbox(name=label, x=72, y=y - 2, size=12, checked=ticked)
            write(canvas, label, x=90, y=y)

    texts = [passage.text for passage in read(drawn(page)).passages]
    assert texts == ["Employer: Fenwick Quarries", "Kind of gift: Travel", "☒ I was paid", "☐ I declared it"]


def test_a_comment_is_a_notice_and_no_passage():
    def page(canvas):
        write(canvas, OPENING)
        canvas.textAnnotation("Legal says this is untrue.", Rect=(560, 690, 580, 710))

    document = read(drawn(page))
    assert text_of(document) == OPENING
    assert "Legal says this is untrue." in document.notices[0]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_box_is_where_a_viewer_shows_the_words(rotation):
    file = pypdfium2.PdfDocument(drawn(lambda canvas: write(canvas, "The pump failed.")))
    file[0].set_rotation(rotation)
    file.save(buffer := io.BytesIO())
    image = file[0].render().to_pil().convert("L").point(lambda shade: 255 * (shade < 128))
    [box] = passage_with("The pump failed.", read(buffer.getvalue())).anchor.boxes
    sides = (
        box.left * image.width,
        box.top * image.height,
        box.right * image.width,
        box.bottom * image.height,
    )
    assert sides == pytest.approx(image.getbbox(), abs=5)


def test_line_numbers_go_to_the_locator_and_a_numbered_list_keeps_its_own():
    said = [
        "Q. Who held the key to the",
        "chlorine store?",
        "A. The foreman held it until",
        "12 June, I think.",
    ]

    def transcript(canvas):
        for number in range(1, 26):
            canvas.drawRightString(60, 740 - 24 * number, str(number))
        for number, text in enumerate(said, start=7):
            write(canvas, text, x=90, y=740 - 24 * number)

    def ranking(canvas):
        for number, town in enumerate(["Town", "Aldport", "Brill", "Corve", "Dunmere", "Eskby"]):
            for x, cell in (
                (72, str(number or "Rank")),
                (150, town),
                (300, str(900 - 7 * number) if number else "Leaks"),
            ):
                write(canvas, cell, x=x, y=700 - 16 * number)

    document = read(drawn(transcript, ranking))
    answer = passage_with("held it until 12 June", document)
    assert answer.locator.endswith("page 1, lines 9–10")
    assert (answer.anchor.line, answer.anchor.last_line) == (9, 10)
    assert passage_with("Corve", document).full_text == "Rank | Town | Leaks: 3 | Corve | 879"


def test_clipped_words_do_not_mix_with_those_shown_in_their_place():
    def page(canvas):
        canvas.saveState()
        clipped(canvas)
        canvas.restoreState()
        write(canvas, "The plant is safe to use.", y=650)

    assert text_of(read(drawn(page))) == "The plant is safe to use."
