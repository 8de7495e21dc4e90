"""Single messages (.eml, .msg) and mailboxes (.mbox)."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from email import message_from_bytes, policy
from email.message import EmailMessage
from mimetypes import guess_extension
from typing import cast

from common.errors import ProofdeskError
from research.reading.blocks import Block, File, Reading, fold
from research.reading.limits import Unreadable, beginning_of
from research.reading.mail.outlook import as_email, is_outlook
from research.reading.mail.replies import credited, html_paragraphs, person, plain_paragraphs

_HEADER_LINES = re.compile(rb"(?:[!-9;-~]{1,80}:[^\n]*\n(?:[ \t][^\n]*\n)*){2,}")
_BETWEEN_MESSAGES = re.compile(rb"^From \S+ [^\n]*\d\d:\d\d[^\n]*\n", re.MULTILINE)
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_MAX_PARTS = 5_000
_LARGEST_LOGO = 40_000


def is_mailbox(body: bytes) -> bool:
    first = _BETWEEN_MESSAGES.match(body[:1_000])
    return first is not None and bool(_HEADER_LINES.match(body[first.end() : 20_000]))


def is_email(body: bytes, name: str = "") -> bool:
    """A memo or a printed email opens with "From:" and "To:" too, but has none of a mail program's lines."""
    found = _HEADER_LINES.match(body[:100_000].removeprefix(b"\xef\xbb\xbf").lstrip())
    lines = b"\n" + found[0].lower() if found else b""
    by_program = any(
        b"\n%b:" % key in lines for key in (b"mime-version", b"message-id", b"received", b"content-type")
    )
    is_addressed = b"\nfrom:" in lines and b"\ndate:" in lines and b"@" in lines
    return (
        is_outlook(body)
        or is_addressed
        or (b"\nfrom:" in lines and (by_program or name.lower().endswith(".eml")))
    )


def messages_in(mailbox: bytes) -> Iterator[bytes]:
    start = 0
    for divider in _BETWEEN_MESSAGES.finditer(mailbox):
        if start:
            yield _ESCAPED_FROM.sub(rb"\1", mailbox[start : divider.start()])
        start = divider.end()
    yield _ESCAPED_FROM.sub(rb"\1", mailbox[start:])


def count_messages(mailbox: bytes) -> int:
    return sum(1 for _ in _BETWEEN_MESSAGES.finditer(mailbox))


@contextmanager
def _opened(body: bytes) -> Iterator[EmailMessage]:
    if body.count(b"\n--") > 20 * _MAX_PARTS:
        raise Unreadable(f"The email has more than {_MAX_PARTS:,} parts.")
    try:
        if is_outlook(body):
            yield as_email(body)
        else:
            text = body.removeprefix(b"\xef\xbb\xbf").lstrip()
            yield message_from_bytes(text, policy=policy.default)
    except (ProofdeskError, MemoryError):
        raise
    except Exception as error:  # The parsers' failures share no base class.
        raise Unreadable("The email is damaged or nested too deeply. Save it again, as .eml.") from error


def read_email(file: File) -> Reading:
    """The message alone. Its attachments are documents of their own."""
    with _opened(file.body) as message:
        addresses = getattr(message["From"], "addresses", ())
        sender = (
            fold(person(_mended(addresses[0].display_name or addresses[0].addr_spec))) if addresses else ""
        )
        sent = getattr(message["Date"], "datetime", None)
        reading = Reading([], title=_header(message, "Subject") or "(No subject)", publisher=sender)
        reading.published, reading.is_dated = sent and date(sent.year, sent.month, sent.day), True
        fields = [(name, _header(message, name)) for name in ("From", "To", "Cc", "Date", "Subject")]
        header = "; ".join(f"{name}: {value[:1_000]}" for name, value in fields if value)
        reading.blocks += [Block(header, "record", place="header")] * bool(header)
        for part in _texts(message):
            text = File(_payload(part), "", str(part["Content-Type"] or "")).text
            if part.get_content_subtype() == "html":
                paragraphs = list(html_paragraphs(text, reading.notices)) if text.strip() else []
            else:
                paragraphs = list(plain_paragraphs(beginning_of(text, reading.unread)))
            reading.blocks += credited(paragraphs, sender)
        if message.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime"):
            reading.unread.append("The email is encrypted, so only its header was read.")
        reading.unread += [
            f"The attachment “{name}” is empty, or is an Outlook item. Save it by itself."
            for name, body in _attached(message)
            if not body
        ]
        return reading


def attachments_of(body: bytes) -> list[tuple[str, bytes]]:
    with _opened(body) as message:
        return list(_attached(message))


def subject_of(body: bytes) -> str:
    try:
        with _opened(body[:50_000]) as message:
            return _header(message, "Subject")
    except Unreadable:
        return ""


def _leaves(part: EmailMessage) -> Iterator[EmailMessage]:
    """Of alternatives, the one that a mail program shows. An attached message is one leaf."""
    if part.get_content_maintype() != "multipart":
        yield part
        return
    parts = cast(list[EmailMessage], list(part.iter_parts()))
    if part.get_content_subtype() == "alternative":
        shown = [p for p in parts if p.is_multipart() or (_is_text(p) and _payload(p).strip())]
        parts = shown[-1:] + [p for p in parts if p.get_filename()]
    for inner in parts:
        yield from _leaves(inner)


def _is_text(part: EmailMessage) -> bool:
    return part.get_content_type() in ("text/plain", "text/html") and not (
        part.get_filename() or part.is_attachment()
    )


def _texts(message: EmailMessage) -> Iterator[EmailMessage]:
    return filter(_is_text, _leaves(message))


def _attached(message: EmailMessage) -> Iterator[tuple[str, bytes]]:
    for part in _leaves(message):
        if _is_text(part) or "signature" in part.get_content_subtype():
            continue
        name = fold(_mended(part.get_filename() or ""))
        if part.get_content_type() == "message/rfc822":
            inner = cast(EmailMessage, part.get_content())
            body = inner.as_bytes(policy=policy.default.clone(refold_source="none"))
            yield name or f"{_header(inner, 'Subject')[:80] or 'message'}.eml", body
        else:
            body = _payload(part)
            is_logo = (
                part.get_content_maintype() == "image" and part["Content-ID"] and not part.is_attachment()
            )
            if not (is_logo and len(body) < _LARGEST_LOGO):
                yield name or f"attachment{guess_extension(part.get_content_type()) or ''}", body


def _payload(part: EmailMessage) -> bytes:
    return cast(bytes | None, part.get_payload(decode=True)) or b""


def _header(message: EmailMessage, name: str) -> str:
    return fold(_mended(str(message[name] or "")))


def _mended(text: str) -> str:
    """The parser leaves a header's raw UTF-8 undecoded."""
    return text.encode(errors="surrogateescape").decode(errors="replace")
