"""Sharing out what there is to read among calls. One call's reading is a sitting."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from common.chat import Chat, as_data
from common.chat.tokens import estimate_tokens
from research.evidence.quotes import Quote
from research.evidence.records import was_withdrawn
from research.rounds.agent import prompts
from research.rounds.agent.briefing import (
    Briefing,
    Errand,
    documents,
    errand_notes,
    filled,
    numbered,
    open_claims,
    questions_for,
    visible_pages,
)
from research.rounds.agent.shapes import ResearchReading
from research.rounds.tools import Tools
from research.workspace.state import Page, Workspace

_LARGEST_SITTING = 90_000  # Tokens. Models read less closely as a prompt grows, whatever their window.
_LARGE_SITTING = 6_000
_MOST_PARTS, _MOST_SMALL_PARTS = 12, 2
_FEWEST_CLAIMS, _MOST_CLAIMS = 8, 40
_WORDS_A_CLAIM = 40
_TOKENS_A_CLAIM = 200


@dataclass
class Sitting:
    subjects: list[str]
    sentences: list[Quote]
    errand: Errand | None = None
    extent: str = ""
    """Tells the model what it is looking at, unless that is whole documents."""
    reads_through: bool = True
    """False for what a search found."""
    citable: dict[str, Quote] = field(default_factory=dict)
    """Set with the prompt: its sentences, and those of the claims that it shows."""

    @property
    def pages(self) -> list[Page]:
        return list({quote.page.id: quote.page for quote in self.sentences}.values())

    def by_page(self) -> list["Sitting"]:
        return [
            replace(self, sentences=[quote for quote in self.sentences if quote.page.id == page.id])
            for page in self.pages
        ]


def claim_cap(ws: Workspace) -> int:
    """For each subject: as many as its share of the piece could use."""
    return min(max(ws.brief.words // _WORDS_A_CLAIM // len(ws.rows), _FEWEST_CLAIMS), _MOST_CLAIMS)


def unread_pages(tools: Tools, subject: str) -> list[Page]:
    read = tools.ws.agent.read.get(subject, [])
    return [page for page in visible_pages(tools, subject) if page.id not in read and tools.sentences(page)]


def share_out(
    tools: Tools,
    chat: Chat,
    wanted: dict[str, list[Page]],
    errand: Errand | None,
    tokens: float,
    calls: float,
) -> list[Sitting]:
    """Sittings for as many of the subjects' pages as `tokens` and `calls` allow. The rest are left to search.

    A subject's own pages are read together, and a page about several subjects is read once for them all.
    """
    readers: dict[str, list[str]] = {}
    pages = {page.id: page for listed in wanted.values() for page in listed}
    for subject, listed in wanted.items():
        for page in listed:
            readers.setdefault(page.id, []).append(subject)
    shared = [s for s in wanted if any(len(named) > 1 and s in named for named in readers.values())]
    groups: dict[tuple[str, ...], list[Page]] = {}
    for key, named in readers.items():
        groups.setdefault(tuple(named if len(named) == 1 else shared), []).append(pages[key])

    sittings: list[Sitting] = []
    for subjects, group in groups.items():
        empty = Sitting(list(subjects), [], errand, "Part 00 of 00 of a longer document.")
        room = min(_room(tools, chat, empty), _LARGEST_SITTING)
        allowance = min(tokens, calls * room / 2) / len(groups)
        if room < _LARGE_SITTING:
            allowance = min(allowance, room * _MOST_SMALL_PARTS)
        sittings += _packed(tools, replace(empty, extent=""), group, room, allowance)
    return sittings


def of_passages(
    tools: Tools, chat: Chat, subject: str, found: list[list[Quote]], errand: Errand | None
) -> Sitting:
    """The best of a search's passages that fit, in their documents' order."""
    sitting = Sitting([subject], [], errand, "Only the passages that a search found.", reads_through=False)
    room = _room(tools, chat, sitting)
    for passage in found:
        if (size := _size(passage)) <= room:
            sitting.sentences += [quote for quote in passage if not was_withdrawn(tools.ws, quote, subject)]
            room -= size
    places = {q.id: n for page in sitting.pages for n, q in enumerate(tools.sentences(page))}
    sitting.sentences.sort(key=lambda quote: (quote.page.id, places[quote.id]))
    return sitting


def prompt_for(tools: Tools, chat: Chat, sitting: Sitting) -> str:
    """The documents come first: they are the same from one question to the next, so providers cache them."""
    briefing = {"documents": documents(sitting.sentences)} | _task(tools, chat, sitting)
    sitting.citable = numbered(sitting.sentences)
    keys = {quote.id: key for key, quote in sitting.citable.items()}
    room = chat.room(prompts.READING, as_data(briefing), ResearchReading)
    for entry, sentences in _held(tools, sitting):
        cited = {keys.setdefault(quote.id, str(len(keys) + 1)): quote for quote in sentences}
        with_words = entry | {"sentences": {key: quote.text for key, quote in cited.items()}}
        for shown, citable in ((with_words, cited), (entry, {})):
            if (size := estimate_tokens(as_data(shown)) + 2) <= room:
                briefing["held"].append(filled(shown))
                sitting.citable |= citable
                room -= size
                break
    return as_data(briefing)


def _task(tools: Tools, chat: Chat, sitting: Sitting) -> Briefing:
    ws, errand = tools.ws, sitting.errand
    can_write = max(chat.reply_room // _TOKENS_A_CLAIM // len(sitting.subjects), 1)
    return {
        **filled({"extent": sitting.extent}),
        "assignment": ws.brief.question[:1200],
        "subjects": [subject for subject in sitting.subjects if subject],
        "questions": {key: topic[:400] for key, topic in questions_for(tools, errand).items()},
        **errand_notes(errand),
        "room": min(2 if errand else claim_cap(ws), can_write),
        "held": [],
    }


def _held(tools: Tools, sitting: Sitting) -> Iterator[tuple[Briefing, list[Quote]]]:
    """Only a claim of the run under way has an id, and so can be amended: a draft may cite the others."""
    ws = tools.ws
    for subject in sitting.subjects:
        claims = open_claims(tools, subject)
        pages = visible_pages(tools, subject) if claims else []
        notes = {} if sitting.errand else ws.agent.claims
        cited = {key for c in claims if c.claim_id in notes for key in notes[c.claim_id].sentence_ids}
        on_pages = {key.partition(".")[0] for key in cited}
        known = {q.id: q for p in pages if p.id in on_pages for q in tools.sentences(p) if q.id in cited}
        for claim in claims:
            note = notes.get(claim.claim_id)
            entry = {
                "id": claim.claim_id if note else "",
                "subject": subject if len(sitting.subjects) > 1 else "",
                "claim": claim.claim_text[:600],
                "support": claim.support,
                "limitation": claim.limitation,
            }
            yield filled(entry), [known[key] for key in note.sentence_ids if key in known] if note else []


def _room(tools: Tools, chat: Chat, sitting: Sitting) -> int:
    """For the documents, leaving a little for the claims held."""
    room = chat.room(
        prompts.READING, as_data({"documents": []} | _task(tools, chat, sitting)), ResearchReading
    )
    return room * 9 // 10


def _size(sentences: Sequence[Quote]) -> int:
    return estimate_tokens(as_data(documents(sentences)))


def _packed(tools: Tools, empty: Sitting, pages: list[Page], room: int, allowance: float) -> list[Sitting]:
    together: list[tuple[Sitting, int]] = []
    parts: list[Sitting] = []
    for page in sorted(pages, key=lambda page: (page.superseded, not page.supplied)):
        sentences = [
            quote
            for quote in tools.sentences(page)
            if not all(was_withdrawn(tools.ws, quote, subject) for subject in empty.subjects)
        ]
        if not sentences or sum(len(quote.text) for quote in sentences) > 6 * allowance:
            continue
        size = _size(sentences)
        if size > min(allowance, room * _MOST_PARTS):
            continue
        if size > room:
            if not (pieces := _split(sentences, size, room)):
                continue
            parts += [
                replace(empty, sentences=piece, extent=f"Part {n} of {len(pieces)} of a longer document.")
                for n, piece in enumerate(pieces, 1)
            ]
        elif together and together[-1][1] + size <= room:
            sitting, used = together.pop()
            together.append((replace(sitting, sentences=sitting.sentences + sentences), used + size))
        else:
            together.append((replace(empty, sentences=sentences), size))
        allowance -= size
    return [sitting for sitting, _ in together] + parts


def _split(sentences: list[Quote], size: int, room: int) -> list[list[Quote]]:
    """Into parts of like length, between passages where it can be. None, if one sentence overflows."""
    if size <= room:
        return [sentences]
    if len(sentences) == 1:
        return []
    count = min(size * 11 // 10 // room + 1, len(sentences))
    share = sum(len(quote.text) for quote in sentences) / count
    pieces: list[list[Quote]] = [[]]
    length = 0
    for quote in sentences:
        over = length - share * len(pieces)
        if over >= 0 and (quote.first == 0 or over > share / 20):
            pieces.append([])
        pieces[-1].append(quote)
        length += len(quote.text)
    if len(pieces) == 1:
        pieces = [sentences[:-1], sentences[-1:]]
    parts = [_split(piece, _size(piece), room) for piece in pieces]
    return [piece for part in parts for piece in part] if all(parts) else []
