"""Words that colours and shapes hide in Office files, and pictures that are not read."""

import io
import zipfile

import docx
import openpyxl
import pptx
import pytest
from openpyxl.drawing.image import Image as SheetPicture
from openpyxl.styles import Font, PatternFill
from PIL import Image
from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_SHAPE
from pptx.util import Inches

from research.reading import unshown
from tests.reading.drawn import saved_as, text_of
from tests.reading.files import read, saved, word_xml

BLACK_BOX = (
    '<s:spPr xmlns:s="s" xmlns:a="a"><a:prstGeom prst="rect"/>'
    '<a:solidFill><a:schemeClr val="tx1"/></a:solidFill></s:spPr>'
)


def picture():
    return io.BytesIO(saved_as(Image.new("RGB", (400, 120), "grey"), "PNG"))


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


@pytest.mark.parametrize(
    ("look", "paragraph", "shown"),
    [
        ('<w:color w:val="FEFEFE"/>', "", ""),
        ('<w:sz w:val="2"/>', "", ""),
        ('<w:color w:val="FF0000"/><w:highlight w:val="red"/>', "", "[redacted] "),
        ('<w:color w:val="111111"/>', '<w:shd w:fill="000000"/>', "[redacted] "),
        ('<w:color w:val="FFFFFF"/>', '<w:shd w:fill="003366"/>', "Ann "),
        ("", '<w:shd w:fill="000000"/>', "Ann "),
    ],
)
def test_words_in_word_show_if_they_differ_from_their_ground(look, paragraph, shown):
    body = f"<w:p><w:pPr>{paragraph}</w:pPr>{run('We paid ')}{run('Ann', look)}{run(' in May.')}</w:p>"
    assert text_of(read(word_xml(body), "a.docx")) == f"We paid {shown}in May."


@pytest.mark.parametrize(("behind", "shown"), [(0, "[redacted]"), (1, "Ann Pell rang.")])
def test_a_paragraph_under_a_drawn_black_box_is_left_out(behind, shown):
    place = '<extent cx="700000" cy="190000"/><wrapNone/>'
    box = f'<anchor behindDoc="{behind}">{place}<wsp>{BLACK_BOX}</wsp></anchor>'
    body = f"<w:p>{run('Ann Pell rang.')}<w:r>{box}</w:r></w:p><w:p>{run('Nobody came.')}</w:p>"
    document = read(word_xml(body), "a.docx")
    assert text_of(document) == f"{shown} Nobody came."
    assert document.unread == [unshown.UNDER_A_BOX] * (not behind)


def test_a_slide_is_read_through_its_layers():
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes

    def write(text, top, colour="000000"):
        frame = shapes.add_textbox(Inches(1), Inches(top), Inches(4), Inches(0.4)).text_frame
        frame.text = text
        frame.paragraphs[0].runs[0].font.color.rgb = RGBColor.from_string(colour)

    def box(top, width, colour):
        fill = shapes.add_shape(MSO_SHAPE.RECTANGLE, Inches(1), Inches(top), Inches(width), Inches(0.4)).fill
        fill.solid()
        fill.fore_color.rgb = RGBColor.from_string(colour)

    write("We accept liability.", 1, "FFFFFF")
    write("It costs 900 pounds.", 2)
    box(2, 4, "FFFFFF")
    write("It costs 1,400 pounds.", 2)
    write("Ann Pell rang.", 3)
    box(3, 1, "000000")
    box(4, 5, "003366")
    write("White on blue shows.", 4, "FFFFFF")
    shapes.add_picture(picture(), Inches(1), Inches(5), Inches(3))
    document = read(saved(deck), "a.pptx")
    assert text_of(document) == "It costs 1,400 pounds. White on blue shows."
    assert set(document.notices) == {unshown.WHITE, unshown.HIDDEN, unshown.UNDER_A_BOX, unshown.PICTURES}


def test_a_small_picture_in_word_is_told_of_and_an_icon_is_not():
    for inches, notices in ((3, [unshown.PICTURES]), (0.4, [])):
        document = docx.Document()
        document.add_paragraph("The message is shown below.")
        document.add_picture(picture(), Inches(inches))
        assert read(saved(document), "a.docx").notices == notices


def test_a_cell_is_hidden_by_its_own_colour_or_by_a_black_box():
    book = openpyxl.Workbook()
    for row in (["Firm", "Paid"], ["Arden", 5], ["Bexley", 6], ["Crowe", 7]):
        book.active.append(row)
    book.active["A2"].fill, book.active["A2"].font = PatternFill("solid", "808080"), Font(color="808080")
    book.active.add_image(SheetPicture(picture()), "D9")
    box = (
        "<twoCellAnchor><from><col>0</col><row>2</row></from>"
        f"<to><col>1</col><row>3</row><rowOff>9000</rowOff></to><sp>{BLACK_BOX}</sp></twoCellAnchor></wsDr>"
    )
    body = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(saved(book))) as plain, zipfile.ZipFile(body, "w") as boxed:
        for name in plain.namelist():
            boxed.writestr(name, plain.read(name).replace(b"</wsDr>", box.encode()))
    document = read(body.getvalue(), "a.xlsx")
    assert text_of(document) == "[redacted] | 5 [redacted] | 6 Crowe | 7"
    assert unshown.BLACKED_OUT in document.notices
    assert any("pictures" in notice for notice in document.notices)
