"""Small files, made in memory, and a short way to read them."""

import io
import zipfile
import zlib

import docx
import pytest

from research.reading import Unreadable, read_document


def read(body, name="page.html", content_type=""):
    body = body.encode() if isinstance(body, str) else body
    return read_document(body, url=f"https://acme.example/legal/{name}", content_type=content_type)


def texts(body, name="page.html"):
    return [passage.text for passage in read(body, name).passages]


def passage_with(words, document):
    (passage,) = (passage for passage in document.passages if words in passage.text)
    return passage


def refusal(body, name="page.html"):
    with pytest.raises(Unreadable) as raised:
        read(body, name)
    return raised.value


def line(text, y, x=72, size=10, bold=False):
    return f"BT /{'B' if bold else 'R'} {size} Tf {x} {y} Td ({text}) Tj ET\n"


PICTURE = "q 500 0 0 700 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def pdf(*pages, trailer=""):
    """Each page is its content stream: text, bytes already deflated, or None for a page that is missing."""
    fonts = "/R << /Subtype /Type1 /BaseFont /Courier >> /B << /Subtype /Type1 /BaseFont /Courier-Bold >>"
    fonts = fonts.replace("/Subtype", "/Type /Font /Subtype")
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] >>".encode(),
    ]
    for index, content in enumerate(pages):
        stream = content if isinstance(content, bytes) else zlib.compress((content or "").encode())
        page = (
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {4 + 2 * index} 0 R"
            f" /Resources << /Font << {fonts} >> >> >>"
        )
        objects.append(b"null" if content is None else page.encode())
        objects.append(
            b"<< /Filter /FlateDecode /Length %d >>\nstream\n%b\nendstream" % (len(stream), stream)
        )
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % pair for pair in enumerate(objects, start=1))
    return b"%PDF-1.4\n" + body + f"trailer\n<< /Root 1 0 R {trailer} >>\n%%EOF\n".encode()


def saved(document):
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def word_xml(body, **parts):
    """A Word package from the XML inside `w:body`, and inside other parts by name."""
    namespace = docx.oxml.ns.nsdecls("w")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as package:
        for name, xml in {"document": f"<w:body>{body}</w:body>", **parts}.items():
            package.writestr(f"word/{name}.xml", f"<w:{name} {namespace}>{xml}</w:{name}>")
    return buffer.getvalue()
