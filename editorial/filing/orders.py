"""What a person asks for when filing an assignment, and the limits on it."""

import hashlib
import re
import secrets
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import islice
from urllib.parse import quote, urlsplit

from django.conf import settings
from django.contrib.auth.models import User

from common.brief import Brief
from common.errors import ProofdeskError
from common.urls import is_web
from research.handoff import Handoff
from research.models import Assignment
from research.reading.archives import MAX_MEMBERS, documents_in
from research.reading.limits import MAX_FILE_BYTES, Unreadable
from writing.draft import Draft

MAX_QUESTION = 4_000
MAX_NOTE = 4_000
MAX_ITEM = 500
MAX_URL = 2_000
MAX_SUBJECTS = 40
MAX_SUB_QUESTIONS = 15
MAX_OUTLINE = 30
MAX_SOURCES = 500
MAX_QUICK_SOURCES = 5
MAX_UPLOAD_BYTES = MAX_FILE_BYTES
MIN_WORDS, MAX_WORDS = 50, 6_000
MAX_ROUNDS = 10


@dataclass(frozen=True)
class Attachment:
    name: str
    body: bytes
    confidential: bool = False
    public_name: str = ""
    url: str = ""
    """Where the file lives, if it has a lasting place. Otherwise it is given an `upload:` URI."""


@dataclass(frozen=True)
class Order:
    brief: Brief
    urls: list[str] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)
    web: bool = True
    rounds: int = 3
    engine: str = ""
    """Blank: the model engine if one is set, else the local one."""
    mode: str = Assignment.Mode.RESEARCH
    editor: User | None = None
    deadline: datetime | None = None
    draft: Draft | None = None
    """A person's article, to be checked."""
    handoff: Handoff | None = None
    """Another tool's evidence, to be imported."""


def unpacked(attachments: Iterable[Attachment]) -> Iterator[Attachment]:
    """The documents to be filed, one at a time: an archive's files, a mailbox's messages, an email and its
    attachments. Each has a name and an address below those of the file that held it.
    """
    seen: set[tuple[str, bytes]] = set()
    for attachment in attachments:
        url = attachment.url or f"upload://{secrets.token_hex(6)}/{quote(attachment.name, safe='')}"
        is_empty = True
        try:
            for member in documents_in(attachment.body, attachment.name):
                is_empty = False
                name = f"{attachment.name}/{member.path}" if member.path else attachment.name
                key = name, hashlib.sha256(member.body).digest()
                # A duplicated assignment brings an email's attachments twice: in it, and beside it.
                if key not in seen or "/" not in name:
                    seen.add(key)
                    address = f"{url}/{quote(member.path)}" if member.path else url
                    yield replace(attachment, name=name, body=member.body, url=address)
        except Unreadable as refusal:
            raise ProofdeskError(f"{attachment.name} cannot be unpacked. {refusal}") from None
        if is_empty:
            raise ProofdeskError(f"{attachment.name} holds no documents.")
        if len(seen) > MAX_MEMBERS:
            raise ProofdeskError(f"An assignment takes at most {MAX_MEMBERS:,} documents, once unpacked.")


def search_is_on() -> bool:
    return "off" not in {name.strip().lower() for name in settings.PROOFDESK_SEARCH}


def check_order(order: Order) -> None:
    check_brief(order.brief)
    sources = len(order.urls) + len(order.attachments)
    if sources > MAX_SOURCES:
        raise ProofdeskError(f"An assignment takes at most {MAX_SOURCES} sources; this has {sources}.")
    if not 1 <= order.rounds <= MAX_ROUNDS:
        raise ProofdeskError(f"Rounds of research must be between 1 and {MAX_ROUNDS}.")
    if order.mode == Assignment.Mode.QUICK:
        sources = len(order.urls) + sum(1 for _ in islice(unpacked(order.attachments), MAX_QUICK_SOURCES + 1))
    if order.mode == Assignment.Mode.QUICK and not 1 <= sources <= MAX_QUICK_SOURCES:
        raise ProofdeskError(f"A quick summary needs between 1 and {MAX_QUICK_SOURCES} links or files.")
    if order.mode == Assignment.Mode.CHECK and not (order.draft and sources):
        raise ProofdeskError("To check a draft, give the draft and at least one of its sources.")
    if not (sources or order.handoff or (order.web and search_is_on())):
        raise ProofdeskError("There is nothing to read: web search is off, and no link or file was given.")
    for url in order.urls:
        check_url(url)
    for attachment in order.attachments:
        check_attachment(attachment)


def check_brief(brief: Brief) -> None:
    if not brief.question.strip():
        raise ProofdeskError("The question is empty.")
    check_text("The question", brief.question, MAX_QUESTION)
    check_text("The style notes", brief.style_notes, MAX_NOTE)
    check_text("The audience", brief.audience, MAX_ITEM)
    check_text("The tone", brief.tone, MAX_ITEM)
    if not MIN_WORDS <= brief.words <= MAX_WORDS:
        raise ProofdeskError(f"The length must be between {MIN_WORDS} and {MAX_WORDS:,} words.")
    for name, items, most in (
        ("subjects", brief.subjects, MAX_SUBJECTS),
        ("sub-questions", brief.sub_questions, MAX_SUB_QUESTIONS),
        ("outline points", brief.outline, MAX_OUTLINE),
    ):
        if len(items) > most:
            raise ProofdeskError(f"An assignment takes at most {most} {name}; this has {len(items)}.")
        for item in items:
            check_text(f"One of the {name}", item, MAX_ITEM)


def check_url(url: str) -> None:
    check_text("A link", url, MAX_URL)
    try:
        has_host = bool(urlsplit(url).hostname)
    except ValueError:
        has_host = False
    if not (is_web(url) and has_host):
        raise ProofdeskError(f"“{url}” is not a web address. Links start with http:// or https://.")
    if urlsplit(url).username:
        raise ProofdeskError("A link holds a user name or password. Save that page and upload it instead.")


def check_attachment(attachment: Attachment) -> None:
    check_text("A file's name", attachment.name, MAX_ITEM)
    check_text("The name for a confidential file", attachment.public_name, MAX_ITEM)
    if not attachment.body:
        raise ProofdeskError(f"{attachment.name} is empty.")
    if len(attachment.body) > MAX_UPLOAD_BYTES:
        raise ProofdeskError(f"{attachment.name} is larger than the limit of {MAX_UPLOAD_BYTES >> 20} MB.")


def check_text(what: str, text: str, most: int = MAX_NOTE) -> str:
    if len(text) > most:
        raise ProofdeskError(f"{what} is {len(text):,} characters long; the limit is {most:,}.")
    if re.search("[\0\ud800-\udfff]", text):
        raise ProofdeskError(f"{what} holds bytes that are not text.")
    return text.strip()
