"""Turning a file's bytes into located passages. Nothing here touches the network or the database."""

from research.documents import Document
from research.reading.blocks import Block, File, fold
from research.reading.details import language_of, stated_date
from research.reading.formats import reader_for
from research.reading.limits import MAX_DOCUMENT_BYTES, MAX_FILE_BYTES, Unreadable, within_limits
from research.reading.outline import locate_passages, title_of
from research.reading.progress import Progress

__all__ = ["MAX_DOCUMENT_BYTES", "MAX_FILE_BYTES", "Progress", "Unreadable", "read_document"]


def read_document(
    body: bytes, *, url: str, content_type: str = "", progress: Progress | None = None
) -> Document:
    """Read a page or an upload, whatever it claims to be. Raises `Unreadable` with the cause."""
    if len(body) > MAX_FILE_BYTES:
        raise Unreadable(f"The file is larger than {MAX_FILE_BYTES // 2**20} MB. Supply the part you need.")
    file = File(body, url, content_type)
    file.progress = (progress or Progress()).on(file.name, body)
    reading = reader_for(file)(file)
    blocks = within_limits(reading.blocks, reading.unread)
    passages = locate_passages(blocks)
    if not passages:
        raise Unreadable("The document holds no text.")
    return Document(
        title=(fold(reading.title) or title_of(blocks) or fold(file.name) or "Untitled")[:300],
        passages=passages,
        publisher=fold(reading.publisher)[:200],
        published=stated_date([*blocks, Block(reading.title)]) or reading.published,
        language=language_of(passages) or reading.language,
        links=reading.links,
        notices=list(dict.fromkeys(reading.notices + reading.unread)),
        unread=list(dict.fromkeys(reading.unread)),
    )
