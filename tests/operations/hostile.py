"""Files and replies made to exhaust whatever reads them."""

import gzip
import io
import zipfile
import zlib
from itertools import chain, repeat

import docx

from tests.support.site_server import Page

_MEGABYTE = b" " * 2**20


def word_bomb():
    """A Word file whose text unpacks to 1 GB."""
    blank, bomb = io.BytesIO(), io.BytesIO()
    docx.Document().save(blank)
    with (
        zipfile.ZipFile(blank) as parts,
        zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as out,
    ):
        for name in parts.namelist():
            with out.open(name, "w") as part:
                part.write(parts.read(name))
                for _ in range(1024 if name == "word/document.xml" else 0):
                    part.write(_MEGABYTE)
    return bomb.getvalue()


def pdf_bomb():
    """One page, whose contents unpack to 2 GB."""
    packer = zlib.compressobj(9)
    first = packer.compress(_MEGABYTE) + packer.flush(zlib.Z_FULL_FLUSH)
    block = packer.compress(_MEGABYTE) + packer.flush(zlib.Z_FULL_FLUSH)
    stream = first + block * 2047 + packer.flush()
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R>>",
        b"<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (len(stream), stream),
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


def pages():
    head = b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n"
    return {
        "/robots.txt": "",
        "/gzip-bomb": Page(gzip.compress(_MEGABYTE) * 4096, headers={"Content-Encoding": "gzip"}),
        "/endless": Page(raw=chain([head], repeat(_MEGABYTE, 4096))),
        "/drip": Page(raw=chain([head], repeat(b"<p>x", 200)), delay=0.5),
    }
