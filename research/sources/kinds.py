"""What kind of document a capture is, in the words that a citation would use."""

import re
from urllib.parse import unquote, urlsplit

from common.english.tokens import words
from common.urls import file_name, is_web
from research.documents import Capture, Document

ENCYCLOPEDIA = "encyclopedia article"
TRANSCRIPT = "interview transcript"
NEWS = "news report"

# Documents in which an organisation speaks for itself, and so for nobody that it happens to mention.
_OWN_VOICE = {
    "data processing agreement": r"data process\w+ (?:agreement|addendum)|dpa",
    "privacy policy": r"privacy|datenschutz\w*",
    "terms of service": r"terms|tos|conditions of \w+|(?:services?|user|subscriber|membership) agreement",
    "help page": r"help|faqs?|support|frequently asked",
    "policy": r"polic(?:y|ies)",
    "agreement": r"agreement|contract",
}
_OTHER = {
    "press release": r"press release|newsroom",
    "meeting minutes": r"minutes",
    NEWS: r"news|gazette|herald|tribune|courier|times",
    "blog post": r"blog",
    "study": r"study|trial|meta analysis",
    "report": r"report|audit",
    "memo": r"memo|memorandum",
}
_BY_ENDING = {"vtt": TRANSCRIPT, "srt": TRANSCRIPT, "csv": "table"}
_REPORTING = frozenset({"said", "says", "told", "spokesperson", "spokeswoman", "spokesman", "reported"})
_ADDRESSING = frozenset({"we", "our", "you", "your"})


def speaks_for_itself(kind: str) -> bool:
    return kind in _OWN_VOICE


def kind_of(capture: Capture, label: str = "") -> str:
    """Judged by title and address. `label` is what a search or a link called the page."""
    address, document = urlsplit(capture.final_url), capture.document
    name = file_name(capture.url)
    if (address.hostname or "").endswith(".wikipedia.org"):
        return ENCYCLOPEDIA
    if kind := _BY_ENDING.get(name.rpartition(".")[2].lower()):
        return kind
    place = unquote(f"{address.hostname} {address.path}") if is_web(capture.url) else ""
    opening = " ".join(passage.text for passage in document.passages[:2])[:200]
    # An article about a privacy policy is not one.
    reports = _reports_on_others(document)
    kinds = _OTHER if reports else _OWN_VOICE | _OTHER
    own_voice = {} if reports else _OWN_VOICE
    for clue, choices in (
        (document.title, kinds),
        (name, kinds),
        (label, kinds),
        (place, kinds),
        (opening if addresses_reader(document) else "", own_voice),
    ):
        spelled = " ".join(words(clue))
        for kind, pattern in choices.items():
            if re.search(rf"\b(?:{pattern})\b", spelled):
                return kind
    if reports:
        return NEWS
    return "web page" if is_web(capture.url) else "document"


def addresses_reader(document: Document) -> bool:
    """Whether the text is written from "we" to "you"."""
    found = _unquoted_words(document)
    return sum(word in _ADDRESSING for word in found) > len(found) / 60


def _reports_on_others(document: Document) -> bool:
    found = _unquoted_words(document)
    return sum(word in _REPORTING for word in found) > len(found) / 400 and not addresses_reader(document)


def _unquoted_words(document: Document) -> list[str]:
    return [word for passage in document.passages[:200] for word in words(outside_quotes(passage.text))]


def outside_quotes(text: str) -> str:
    return re.sub(r'“[^“”]*”|"[^"]*"', " ", text)
