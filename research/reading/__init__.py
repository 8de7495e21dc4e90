"""Turning a file's bytes into located passages. Nothing here touches the database."""

from urllib.parse import quote

from research.documents import Document, Passage
from research.reading.archives import documents_in
from research.reading.blocks import Block, File, fold
from research.reading.bylines import byline_of
from research.reading.details import language_of, stated_date
from research.reading.formats import reader_for
from research.reading.limits import (
    MAX_BLOCKS,
    MAX_DOCUMENT_BYTES,
    MAX_FILE_BYTES,
    MAX_ROWS,
    Unreadable,
    within_limits,
)
from research.reading.outline import SEPARATOR, locate_passages, title_of
from research.reading.progress import Progress
from research.reading.scope import set_scopes
from research.reading.speech import mark_turns, with_voices

__all__ = ["MAX_DOCUMENT_BYTES", "MAX_FILE_BYTES", "Progress", "Unreadable", "read_document"]


def read_document(
    body: bytes, *, url: str, content_type: str = "", progress: Progress | None = None, alone: bool = False
) -> Document:
    """Read a page or an upload, whatever it claims to be. Raises `Unreadable` with the cause.

    An archive's files and an email's attachments are read as its parts. With `alone`, an email's are left
    out, for a caller that keeps them as documents of their own.
    """
    if len(body) > MAX_FILE_BYTES:
        raise Unreadable(f"The file is larger than {MAX_FILE_BYTES // 2**20} MB. Supply the part you need.")
    file, progress = File(body, url, content_type), progress or Progress()
    if alone:
        return _read_one(file, progress)
    whole = Document(title=fold(file.name) or "Untitled", passages=[])
    for member in documents_in(body, file.name):
        if not member.path:
            whole = _read_one(file, progress)
            continue
        try:
            part = _read_one(File(member.body, f"file:///{quote(member.path)}", ""), progress)
        except Unreadable as refusal:
            part = Document(title="", passages=[], notices=[str(refusal)], unread=[str(refusal)])
        _add_part(whole, part, member.path)
    if not whole.passages:
        raise Unreadable(" ".join(["Nothing in it could be read.", *whole.unread[:3]]))
    return whole


def _read_one(file: File, progress: Progress) -> Document:
    file.progress = progress.on(file.name, file.body)
    reading = reader_for(file)(file)
    blocks = within_limits(reading.blocks, reading.unread)
    passages = with_voices(locate_passages(mark_turns(blocks)))
    if not passages:
        raise Unreadable(" ".join(["The document holds no text.", *reading.unread[:3]]))
    set_scopes(passages)
    stated = (
        None if reading.is_dated else stated_date([*blocks[:81], *blocks[81:][-25:], Block(reading.title)])
    )
    byline = byline_of(blocks)
    return Document(
        title=(fold(reading.title) or title_of(blocks) or fold(file.name) or "Untitled")[:300],
        passages=passages,
        publisher=fold(reading.publisher or byline.publisher)[:200],
        published=stated or reading.published or byline.published,
        language=language_of(passages) or reading.language,
        links=reading.links,
        notices=list(dict.fromkeys(reading.notices + reading.unread)),
        unread=list(dict.fromkeys(reading.unread)),
    )


def _add_part(whole: Document, part: Document, path: str) -> None:
    if len(whole.passages) + len(part.passages) > MAX_ROWS + MAX_BLOCKS:
        raise Unreadable("Its files are too long to read as one. Upload it, and each is read by itself.")
    last: Passage | None = whole.passages[-1] if whole.passages else None
    offset = (last.anchor.end or 0) + 2 if last else 0
    tables = (
        max((passage.anchor.table or 0 for passage in whole.passages), default=0)
        if any(p.anchor.table for p in part.passages)
        else 0
    )
    for passage in part.passages:
        at = passage.anchor
        moved = {"start": (at.start or 0) + offset, "end": (at.end or 0) + offset}
        passage.anchor = at.model_copy(update=moved | {"table": at.table and at.table + tables})
        passage.id, passage.locator = f"p{len(whole.passages) + 1}", f"{path}{SEPARATOR}{passage.locator}"
        whole.passages.append(passage)
    whole.language = whole.language or part.language
    whole.notices += [f"{path}: {notice}" for notice in part.notices]
    whole.unread += [f"{path}: {notice}" for notice in part.unread]
