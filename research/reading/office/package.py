"""Opening the ZIP package that an Office file is, within limits."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import Error as DatabaseError
from lxml import etree

from common.errors import ProofdeskError
from research.reading.limits import Unreadable

Element = etree._Element

MAX_MARKUP_BYTES = 150 * 2**20
_MAX_TAGS = 6_000_000


@contextmanager
def opened(body: bytes, what: str, most: int = MAX_MARKUP_BYTES) -> Iterator[zipfile.ZipFile]:
    """Whatever the libraries then raise over its parts becomes a refusal."""
    try:
        with zipfile.ZipFile(io.BytesIO(body)) as package:
            parts = package.infolist()
            markup = sum(part.file_size for part in parts if part.filename.endswith((".xml", ".rels")))
            if markup > most or sum(part.file_size for part in parts) > most + 3 * len(body):
                raise Unreadable(
                    f"The {what} is too large when unpacked: over {most >> 20} MB. Supply the part you need."
                )
            if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
                raise Unreadable(f"The {what} is packed in a way that Office does not use. Save it again.")
            yield package
    except (ProofdeskError, MemoryError, DatabaseError):  # The last comes from reporting progress.
        raise
    except Exception as error:  # zipfile, lxml and the Office libraries share no base class.
        raise Unreadable(f"The {what} is damaged or nested too deeply. Save it again.") from error


def xml_part(package: zipfile.ZipFile, name: str) -> Element:
    """Empty if it is missing."""
    if name not in package.namelist():
        return etree.Element("missing")
    with package.open(name) as part:
        xml = part.read(package.getinfo(name).file_size)  # A size that lies then fails its checksum.
    if xml.count(b"<") > _MAX_TAGS:
        raise Unreadable("The file is too large when unpacked. Supply the part you need.")
    return etree.fromstring(
        xml, etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    )
