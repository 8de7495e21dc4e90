"""What kind of document a capture is, in the words that a citation would use.

A title names a kind only where it is the kind's name: "Acme Privacy Policy", not "Hearing on children's
privacy". Anything else is just a document.
"""

import re
from urllib.parse import unquote, urlsplit

from common.english.attribution import outside_quotations
from common.english.tokens import words
from common.urls import file_name, is_web
from research.documents import Capture, Document
from research.reading.outline import SEPARATOR

ENCYCLOPEDIA = "encyclopedia article"
TRANSCRIPT = "transcript"
NEWS = "news report"
FILING = "filing"

# Documents in which an organisation speaks for itself, and so for nobody that it happens to mention. The
# first pattern is the kind's own name. The second is a hint, which counts only from "we" to "you".
_OWN_VOICE = {
    "data processing agreement": (r"data process\w+ (?:agreement|addendum)", "dpa"),
    "privacy policy": (r"privacy (?:policy|notice|statement|supplement)|datenschutz\w*", "privacy"),
    "terms of service": (
        r"terms (?:of (?!the\b|an?\b)\w+|(?:and )?conditions)|conditions of \w+"
        r"|(?:services?|user|subscriber|membership) agreement",
        "terms|tos",
    ),
    "help page": (r"help (?:page|cent(?:er|re))", "help|faqs?|support|frequently asked"),
    "policy": ("", "polic(?:y|ies)"),
    "agreement": ("", "agreement|contract"),
}
_OTHER = {
    "press release": "press release|news release",
    "meeting minutes": "minutes",
    "blog post": "blog",
    "study": r"study|meta analysis|(?:randomi[sz]ed|controlled|clinical) trial",
    "report": "report|audit",
    "memo": "memo|memorandum",
    "statement": "statement",
    "indictment": "indictment",
}
_BY_ENDING = {
    ending: kind
    for kind, endings in {
        TRANSCRIPT: "vtt srt",
        "recording": "mp3 m4a wav mp4",
        "table": "csv tsv xlsx",
        "email": "eml msg mbox",
        "presentation": "pptx",
    }.items()
    for ending in endings.split()
}
_ADDRESSING = frozenset({"we", "our", "you", "your"})
_REGISTRANT = re.compile(r"\b(\d?[^\W\d_][^\n:\d]{1,80}?)\s*\(Exact name of registrant", re.IGNORECASE)
_FILED_FOR = re.compile(r"Form [\w/-]+ for (.+?) filed \d")
_RECORD_OF = re.compile(
    r"\b(?:hearing|inquiry|trial|debate|testimony|evidence|interview|speech|remarks|letter|report|ruling|study"
    r"|complaint)s? (?:on|of(?= \w+ \w+$)|about|into|over|against|concerning)\b"
)
_CALLS_ITSELF = re.compile(
    r"\b(?:this|these) (?:[\w-]+ ){0,3}?(?:terms|policy|agreement|notice)\b"
    r"|\b(?:privacy (?:policy|notice|statement)|terms of (?:service|use))\b",
    re.IGNORECASE,
)
_SAMPLE = 200

KINDS = [*_OWN_VOICE, *_OTHER, *dict.fromkeys(_BY_ENDING.values()), NEWS, FILING, "letter", "document"]
"""Those offered to a reporter, who may also type another."""


def speaks_for_itself(kind: str) -> bool:
    return kind in _OWN_VOICE


def kind_of(capture: Capture, label: str = "") -> str:
    """Judged by structure, then by title and address. `label` is what a search or a link called the page."""
    address, document = urlsplit(capture.final_url), capture.document
    stem, _, ending = file_name(capture.url).rpartition(".")
    sample = document.passages[:_SAMPLE]
    if (address.hostname or "").endswith(".wikipedia.org"):
        return ENCYCLOPEDIA
    if kind := _BY_ENDING.get(ending.lower()):
        return kind
    if registrant_of(document):
        return FILING
    if sum(bool(passage.speaker) for passage in sample) > len(sample) / 2:
        return TRANSCRIPT
    to_reader = addresses_reader(document)
    fewest_voices = 1 if document.publisher and document.published else max(2, len(sample) / 6)
    if not to_reader and sum(bool(passage.voices) for passage in sample) >= fewest_voices:
        return _named_kind(document.title) or NEWS
    place = unquote(f"{address.hostname} {address.path}") if is_web(capture.url) else ""
    opening = " ".join(passage.text for passage in sample[:2])[:200] if to_reader else ""
    is_record = _RECORD_OF.search(document.title.lower())
    for clue in (document.title,) if is_record else (document.title, stem or ending, label, place):
        if kind := _own_kind(clue, to_reader) or _named_kind(clue):
            return kind
    named = "" if is_record else " ".join(_CALLS_ITSELF.findall(opening))
    return _own_kind(named, to_reader) or ("web page" if is_web(capture.url) else "document")


def registrant_of(document: Document) -> str:
    """The company on the cover of a filing with the SEC. It stands above a printed instruction, and is often
    set as a heading."""
    lines: dict[str, None] = {}
    for passage in document.passages[:40]:
        headings = [step for step in passage.locator.split(SEPARATOR) if not step.islower()]
        lines |= dict.fromkeys([*headings, passage.text])
    cover = "\n".join(lines)
    found = ("registrant" in cover.lower() and _REGISTRANT.search(cover)) or _FILED_FOR.match(document.title)
    return found[1].strip() if found else ""


def _own_kind(clue: str, to_reader: bool) -> str:
    parts = [part for part in _parts(clue) if not _RECORD_OF.search(part)]
    for kind, (name, hint) in _OWN_VOICE.items():
        anywhere = rf"\b(?:{'|'.join(filter(None, (name, hint)))})\b"
        as_whole_name = rf"(?:\w+ ){{0,3}}(?:{name})|{hint}" if name else hint
        if any(re.search(anywhere, p) if to_reader else re.fullmatch(as_whole_name, p) for p in parts):
            return kind
    return ""


def _named_kind(clue: str) -> str:
    """ "Annual report" and "Minutes of the board", but not "Report finds fraud" or "Ten minutes that…"."""
    for kind, name in _OTHER.items():
        pattern = rf"(?:\w+ ){{0,4}}(?:{name})(?: (?:of|on|by|to|from|for) .*)?"
        if any(re.fullmatch(pattern, part) for part in _parts(clue)):
            return kind
    return ""


def _parts(clue: str) -> list[str]:
    """A title's parts, in plain words and less their dates and numbers."""
    parts = re.split(r" [-|–—·] |[:/\[(]|--", clue)
    return [" ".join(word for word in words(part) if not word.isdigit()) for part in parts]


def addresses_reader(document: Document) -> bool:
    """Whether the text is written from "we" to "you"."""
    prose = [passage.text for passage in document.passages[:_SAMPLE] if not passage.speaker]
    found = [word for text in prose for word in words(outside_quotations(text))]
    return sum(word in _ADDRESSING for word in found) > len(found) / 60
