"""Files that hold other documents: ZIP archives, mailboxes, and emails with attachments."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

from research.reading.blocks import fold
from research.reading.limits import MAX_FILE_BYTES, Unreadable
from research.reading.mail.messages import (
    attachments_of,
    count_messages,
    is_email,
    is_mailbox,
    messages_in,
    subject_of,
)

MAX_MEMBERS = 5_000
MAX_UNPACKED_BYTES = 2 * 2**30
MAX_NESTING = 6
_MAX_RATIO, _ANY_RATIO_UP_TO = 200, 20 * 2**20
_CLUTTER = ("__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini")
_OFFICE_FOLDERS = {"word/document": "word", "xl/workbook": "excel", "ppt/presentation": "powerpoint"}


@dataclass(frozen=True)
class Member:
    path: str
    """Within the file, through any archives and emails on the way. Empty for the file itself."""
    body: bytes


def package_kind(body: bytes) -> str:
    """ "word", "excel", "powerpoint", "other" for another program's document, "archive", or "" if no ZIP."""
    if not body.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return ""
    if body.count(b"PK\x01\x02") > 20 * MAX_MEMBERS:
        raise _too_many()
    try:
        with zipfile.ZipFile(io.BytesIO(body)) as package:
            names = package.namelist()
    except (zipfile.BadZipFile, ValueError, OSError, NotImplementedError) as error:
        raise Unreadable("The file is damaged or cut short. Save or download it again.") from error
    for start, kind in _OFFICE_FOLDERS.items():
        if any(name.startswith(start) and name.endswith(".xml") for name in names):
            return kind
    return "other" if {"mimetype", "[Content_Types].xml", "Index/Document.iwa"} & set(names) else "archive"


def documents_in(body: bytes, name: str = "") -> Iterator[Member]:
    """One at a time. An email comes before its attachments, and any other document is just itself."""
    return _Unpacker().unpack(Member("", body), name, 0)


def _too_many() -> Unreadable:
    return Unreadable(f"It holds more than {MAX_MEMBERS:,} files or messages. Supply those you need.")


class _Unpacker:
    """The limits are on the whole, however it is nested."""

    def __init__(self) -> None:
        self.members = self.size = 0

    def unpack(self, member: Member, name: str, depth: int) -> Iterator[Member]:
        if depth > MAX_NESTING:
            raise Unreadable(f"It holds archives or emails nested more than {MAX_NESTING} deep.")
        inner, is_document = self.contents(member.body, name, is_inner=depth > 0)
        if is_document:
            yield member
        taken: set[str] = set()
        for path, body in inner:
            parts = [part for part in fold(path).replace("\\", "/").split("/") if part.strip(". ")]
            path = "/".join(parts)[-200:].lstrip("/") or "file"
            stem, extension = posixpath.splitext(path)
            copy = 1
            while path.casefold() in taken:
                path = f"{stem} ({(copy := copy + 1)}){extension}"
            taken.add(path.casefold())
            if body:
                yield from self.unpack(Member(posixpath.join(member.path, path), body), path, depth + 1)

    def contents(self, body: bytes, name: str, *, is_inner: bool) -> tuple[Iterator[tuple[str, bytes]], bool]:
        """What a file holds, and whether it is a document too. A damaged one is refused when it is read."""
        try:
            is_archive = package_kind(body) == "archive"
            attached = attachments_of(body) if not is_archive and is_email(body, name) else []
        except Unreadable:
            if not is_inner and name.lower().endswith(".zip"):
                raise
            return iter(()), True
        if is_archive:
            return self.unzip(body), False
        if is_mailbox(body):
            self.spend(count_messages(body), len(body))
            numbered = enumerate(messages_in(body), start=1)
            return (
                (f"{n} {subject_of(m)[:60].replace('/', '-')}".strip() + ".eml", m) for n, m in numbered
            ), False
        self.spend(len(attached), sum(len(body) for _, body in attached))
        return ((name.replace("/", "-"), body) for name, body in attached), True

    def spend(self, members: int, size: int) -> None:
        self.members, self.size = self.members + members, self.size + size
        if self.members > MAX_MEMBERS:
            raise _too_many()
        if self.size > MAX_UNPACKED_BYTES:
            raise Unreadable(
                f"It unpacks to more than {MAX_UNPACKED_BYTES >> 30} GB. Supply the files you need."
            )

    def unzip(self, body: bytes) -> Iterator[tuple[str, bytes]]:
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir() and not _is_clutter(entry)]
            size = sum(entry.file_size for entry in entries)
            self.spend(len(entries), size)
            if size > max(_ANY_RATIO_UP_TO, _MAX_RATIO * len(body)):
                raise Unreadable(
                    f"It unpacks to more than {_MAX_RATIO} times its size, as no real records do."
                )
            for entry in entries:
                _check_entry(entry)
            for entry in entries:
                try:
                    with archive.open(entry) as member:
                        inner = member.read(entry.file_size)  # A size that lies then fails its checksum.
                except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OSError, RuntimeError) as error:
                    raise Unreadable(
                        f"“{entry.filename}” in it is damaged. Download the archive again."
                    ) from error
                yield entry.filename, inner


def _is_clutter(entry: zipfile.ZipInfo) -> bool:
    return any(part in _CLUTTER or part.startswith(("._", "~$")) for part in entry.filename.split("/"))


def _check_entry(entry: zipfile.ZipInfo) -> None:
    if entry.flag_bits & 1:
        raise Unreadable(f"“{entry.filename}” in it has a password. Unpack the archive and supply its files.")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable(f"“{entry.filename}” in it is packed in an unusual way. Unpack the archive first.")
    if entry.file_size > MAX_FILE_BYTES:
        raise Unreadable(f"“{entry.filename}” in it is larger than {MAX_FILE_BYTES >> 20} MB.")
