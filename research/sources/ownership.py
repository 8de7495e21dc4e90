"""Whose document a capture is, and which subject each of its sentences is about.

A passage credited to the wrong company is the worst mistake research can make, so a mere mention never
makes a document somebody's own.
"""

import re
from collections import Counter
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

import tldextract

from common.english.attribution import outside_quotations
from common.english.lexicon import FUNCTION_WORDS
from common.english.names import (
    in_ordinary_case,
    labelled_with,
    looks_personal,
    names,
    plain_name,
    same_name,
    surname,
    without_names,
)
from common.english.tokens import is_common, words
from common.urls import file_name, is_web
from research.documents import Capture, Document, Passage
from research.sources.kinds import FILING, TRANSCRIPT, addresses_reader, registrant_of, speaks_for_itself
from research.workspace.state import Page

_split_host = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)

_NAME = r"(?:[A-Z]|\d+[^\W\d]|\d×)[\w×&-]*(?:\.\w+)*(?: [A-Z][\w&-]*){0,3}"
_FORM = r",? (?:Inc|LLC|Ltd|Limited|GmbH|AB|plc|Corp)\b\.?"
_WE = r"[“\"'‘] ?(?:[Ww]e|[Uu]s|WE)[ ,.]{0,2}[”\"'’]"
_QUOTED_NAME = re.compile(rf"[“\"'‘] ?({_NAME})[ ,.]{{0,2}}[”\"'’]")
_NAME_BEFORE_BRACKET = re.compile(rf"({_NAME})(?:{_FORM})?,? ?\([^()]{{0,40}}$")
_INTRODUCTION = re.compile(rf"\b(?:We are|We,|At) ({_NAME})(?:{_FORM}|, we\b)|({_NAME}){_FORM} ?\([“\"]")
_FIRST_PERSON = re.compile(r"\b(?:[Ww]e|[Oo]ur)\b")

# Words that say what kind of document a title or file name belongs to, rather than whose it is.
_PAPERWORK = """
    about acceptable account accounts addendum additional agreement article articles billing cancellation
    center centre company conditions content contract cookie cookies copy customer customers data default
    doc docs document docx dpa draft en eu faq faqs final gb general global help home htm html index legal
    master md member members membership new notice old online page pdf personal platform policies policy pre
    privacy processing processor product refund refunds retention returns security service services site
    statement subscriber subscription supplement support terms tos trust txt uk updated use user users v
    version website www
"""
_NOT_A_NAME = frozenset(_PAPERWORK.split()) | FUNCTION_WORDS


@dataclass(frozen=True)
class Ownership:
    owners: list[str]
    about: list[str]
    main_subject: str
    party: str


def judge_ownership(capture: Capture, kind: str, subjects: list[str], label: str = "") -> Ownership:
    document = capture.document
    if kind == FILING and (registrant := plain_name(in_ordinary_case(registrant_of(document)))):
        owners = _most_specific([s for s in subjects if labelled_with(registrant, s)])
        return Ownership(owners, [], "", registrant)
    party = party_of(document)
    text = "\n".join(f"{p.speaker} {p.locator} {p.full_text}" for p in document.passages) if subjects else ""
    mentioned = [subject for subject in subjects if _speaks_of(text, subject)]
    path = unquote(urlsplit(capture.url).path) if is_web(capture.url) else file_name(capture.url)
    labels = [file_name(capture.url), document.title, label, path]

    own_voice = speaks_for_itself(kind)
    owners = (
        [
            s
            for s in subjects
            if _hosts(capture.final_url, s, confirmed=bool(party) and labelled_with(party, s))
        ]
        or [s for s in subjects if own_voice and labelled_with(party, s)]
        or [s for s in subjects if words(document.publisher) == words(plain_name(s))]
    )
    if not owners and (own_voice or addresses_reader(document)):
        owners = _named_by_labels(labels, subjects, party, mentioned)
        if not owners and not party and not _other_names(document.title, subjects):
            owners = [s for s in mentioned if _names_itself(text, s)]
    if owners or (own_voice and (party or addresses_reader(document))):
        return Ownership(
            _most_specific(owners), [], "", party or ("" if owners else author_of(capture, kind))
        )

    headlined = [s for s in subjects if any(labelled_with(clue, s) for clue in labels[:3])]
    main = headlined[0] if len(headlined) == 1 and set(mentioned) <= set(headlined) else ""
    return Ownership([], [s for s in subjects if s in mentioned or s == main], main, party)


def party_of(document: Document) -> str:
    """The name that the document's opening gives to "we"."""
    opening = " ".join(passage.full_text for passage in document.passages[:60])[:8000]
    for we in re.finditer(_WE, opening):
        before = opening[max(0, we.start() - 120) : we.start()]
        bracket = re.split(r"[()]|\. ", before)[-1] + re.split(r"[()]|\. ", opening[we.start() :][:60])[0]
        for name in [*_QUOTED_NAME.findall(bracket), *_NAME_BEFORE_BRACKET.findall(before)]:
            if name := _as_name(name):
                return name
    found = (_as_name(first or second) for first, second in _INTRODUCTION.findall(opening))
    return next(filter(None, found), "")


def author_of(capture: Capture, kind: str) -> str:
    """The organisation that a document speaks for, by its own account, for use as a subject."""
    document = capture.document
    if not speaks_for_itself(kind):
        return ""
    text = " ".join(passage.text for passage in document.passages)
    title = "" if document.title == file_name(capture.url) else re.sub("['’]s| for .*", "", document.title)
    in_title = [name for part in re.split(r" [-|–—:·] |: ", title) if (name := _as_name(part)).istitle()]
    in_name = [
        match[0]
        for word in [*words(file_name(capture.url))[:1], *words(site_name(capture.final_url))[:1]]
        if word not in _NOT_A_NAME and (match := re.search(rf"\b(?=[A-Z])(?i:{re.escape(word)})\b", text))
    ]
    party = party_of(document)
    # A title's longer form ("Acme Health") is taken only where the file's name bears it out too.
    fuller = [
        name
        for name in [party, *in_title]
        if name and in_name and labelled_with(file_name(capture.url), name)
    ]
    named = [name for name in [*fuller, *in_name, party, *in_title] if 0 < len(name.split()) <= 3]
    return plain_name(named[0]) if named else ""


def credited_subjects(
    page: Page, passage: Passage, sentences: list[str], subjects: list[str]
) -> list[list[str]]:
    """For each sentence of a passage, the subjects that it may be cited for."""
    if page.owners:
        return [page.owners for _ in sentences]
    if page.supplied_for and len(subjects) == 1:
        return [[page.supplied_for] for _ in sentences]
    if speaking := [subject for subject in page.about if same_name(passage.speaker, subject)]:
        return [speaking for _ in sentences]
    carried = _named(f"{passage.lead_in} {passage.speaker}", page.about) or _named(
        passage.locator, page.about
    )
    quoted = [s for s in page.about if any(same_name(voice.speaker, s) for voice in passage.voices)]
    carried = quoted or carried
    if len(carried) != 1:
        carried = [page.main_subject] if page.main_subject else []
    credited = []
    for sentence in sentences:
        if named := _named(sentence, page.about):
            carried = named if len(named) == 1 else []
        elif _turns_to_another(sentence, subjects) and not page.supplied_for:
            carried = []
        speaks_of_itself = (
            page.source_type not in ("study", TRANSCRIPT)
            and not (named or page.supplied_for or passage.speaker)
            and bool(page.party)
            and _FIRST_PERSON.search(outside_quotations(sentence))
        )
        credited.append([] if speaks_of_itself else named or carried)
    return credited


def site_name(url: str) -> str:
    return (_split_host(url).top_domain_under_public_suffix or urlsplit(url).netloc) if is_web(url) else ""


def _named(text: str, subjects: list[str]) -> list[str]:
    return _most_specific([subject for subject in subjects if _speaks_of(text, subject)])


def _speaks_of(text: str, subject: str) -> bool:
    """A person is named by their surname too."""
    last = surname(subject)
    return names(text, subject) or (looks_personal(subject) and _is_surname_in(text, last))


def _is_surname_in(text: str, last: str) -> bool:
    """ "Ms. Marsh" and "Ashby", but not the "Voice" of "Google Voice"."""
    if is_common(last) or last.lower() in _NOT_A_NAME:
        return any(labelled_with(text, f"{title} {last}") for title in ("Mr", "Ms", "Mrs", "Dr"))
    return names(text, last)


def _most_specific(subjects: list[str]) -> list[str]:
    """ "Google Voice" rather than "Google", where both fit."""
    return [s for s in subjects if not any(other != s and labelled_with(other, s) for other in subjects)]


def _hosts(url: str, subject: str, *, confirmed: bool) -> bool:
    """Whether the site is the subject's. A longer domain (acmelabs.com) needs the text's confirmation."""
    if not is_web(url):
        return False
    host, name = _split_host(url), "".join(words(plain_name(subject)))
    domain = host.domain.replace("-", "") if host.suffix else host.subdomain.rpartition(".")[2]
    return name in (domain, f"{domain}{host.suffix}") or (confirmed and name in domain)


def _named_by_labels(labels: list[str], subjects: list[str], party: str, mentioned: list[str]) -> list[str]:
    """Subjects in a title or file name: "Acme terms", but not "Using Acme with Birch"."""
    for label in labels:
        found = [s for s in subjects if labelled_with(label, s)]
        # "rev-2" in a file name is a revision, unless the text speaks of Rev.
        found = [s for s in found if s in mentioned or not re.search(rf"\W{re.escape(s)}\W?\d", label, re.I)]
        if len(_most_specific(found)) != 1:
            continue
        leads = labelled_with(" ".join(words(label)[: len(words(found[0]))]), found[0])
        if not _other_names(label, [*found, party]) or (leads and not party):
            return found
    return []


def _other_names(label: str, known: list[str]) -> list[str]:
    rest = words(without_names(label, [name for name in known if name]))
    return [word for word in rest if word not in _NOT_A_NAME and not re.search(r"\d", word)]


def _names_itself(text: str, subject: str) -> bool:
    """Whether the subject is the name that a text with no other sign of its author uses most."""
    capitalised = re.findall(r"(?<=[a-z,] )[A-Z][a-z]\w+", text)
    counts = Counter(word for word in capitalised if word.casefold() not in _NOT_A_NAME)
    return any(word.casefold() in words(subject) and n >= 3 for word, n in counts.most_common(1))


def _turns_to_another(sentence: str, subjects: list[str]) -> bool:
    """Whether a sentence that names no subject opens with somebody else: "Rival Birch keeps…"."""
    opening = re.findall(r"[^\W\d]+", without_names(sentence, subjects))[:4]
    if len(opening) < 2 or opening[0].casefold() in ("it", "its", "they", "their", "he", "she"):
        return False
    if opening[0].casefold() in FUNCTION_WORDS:
        return bool(re.match(rf"(?:\w+ ){{1,2}}{_NAME},", sentence)) and not re.search(r"^[^,]*\d", sentence)
    acts = re.fullmatch(r"\w+[^s']s|said|also|has|will|by|however", opening[1])
    return opening[1].istitle() or (bool(acts) and not opening[0].endswith("s"))


def _as_name(candidate: str) -> str:
    parts = plain_name(candidate).split()
    while parts and set(words(parts[0])) <= _NOT_A_NAME:
        parts.pop(0)
    while parts and set(words(parts[-1])) <= _NOT_A_NAME:
        parts.pop()
    return " ".join(parts)
