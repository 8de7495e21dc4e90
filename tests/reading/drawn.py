"""PDFs drawn with ReportLab, and scans of them."""

import io

import pypdfium2
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import SimpleDocTemplate

from tests.reading.files import read

OPENING = "The water board met on Friday and heard from the manager of the treatment works."


def drawn(*pages, **options):
    """Each page is a function that draws on a canvas."""
    buffer = io.BytesIO()
    canvas = Canvas(buffer, pagesize=(612, 792), invariant=True, **options)
    for draw in pages:
        canvas.setFont("Helvetica", 11)
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def flowed(*flowables):
    buffer = io.BytesIO()
    SimpleDocTemplate(buffer, pagesize=(612, 792), invariant=True).build(list(flowables))
    return buffer.getvalue()


def write(canvas, *parts, x=72, y=700):
    """Parts of one line, side by side. Gives the left edge and the width of each."""
    spans = []
    for part in parts:
        canvas.drawString(x, y, part)
        spans.append((x, canvas.stringWidth(part)))
        x += spans[-1][1]
    return spans


def scanned(body, scale=2):
    return pypdfium2.PdfDocument(body)[0].render(scale=scale).to_pil().convert("RGB")


def saved_as(image, kind, **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def text_of(document):
    return " ".join(passage.text for passage in document.passages)


def rows_of(body):
    return [passage.full_text for passage in read(body, "a.pdf").passages if passage.anchor.table]
