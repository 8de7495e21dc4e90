"""Words in quotation marks must be the source's, and whole sentences of the source need no model."""

import re
from collections.abc import Iterator

from writing.checks.alignment import Line, Reading
from writing.checks.attribution import what_is_said
from writing.checks.cases import Fault, in_quotes
from writing.checks.vocabulary import NEGATION
from writing.checks.words import flat, phrases, stems, tokens, words_outside

QUOTATION = re.compile(r"“(?:[^“”]|“[^“”]*”)+”|\"[^\"]+\"|„[^“”„]+[“”]|«[^«»]+»|(?<!\w)‘[^‘]+?’(?!\w)")
_OMISSION = re.compile(r"\[[^\[\]]{0,60}\]|…|\. ?\. ?\.")
_SIGN = re.compile(r"[$€£¥%<>≤≥?]|(?<=\d)[.,](?=\d)|(?<!\S)[-−](?=\d)")
_LIST_MARKS = re.compile(
    r"^(?:\(?(?:\d{1,3}(?:\.\d{1,3})+\.?|(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)])) |[;,] (?:and|or|and/or)$"
)
_PERSONS = {"us", "our", "ours", "ourselves", "it", "its", "itself"}
_AGREEING = {"are": "is", "have": "has", "were": "was", "don't": "doesn't", "aren't": "isn't"}
_QUALIFYING = phrases(r"may, might, if, unless, except, only, when, where")


def misquotations(reading: Reading) -> Iterator[Fault]:
    """An ellipsis or a bracket may stand for missing words, but not for a denial."""
    sources = [flat(reading.evidence), *(flat(f"{p.speaker} {p.origin}") for p in reading.case.passages)]
    for match in QUOTATION.finditer(reading.case.sentence):
        quoted = match[0][1:-1].strip(" ,.")
        pieces = [flat(piece) for piece in _OMISSION.split(quoted) if tokens(piece)]
        found = [gaps for source in sources if (gaps := _omitted(pieces, source)) is not None]
        if not found and not _is_title(quoted, reading):
            yield Fault(
                f"The quotation {in_quotes([quoted])} is not in the passage word for word.", (quoted,)
            )
        elif found and (
            denials := [m[0] for gap in found[0] if len(gap.split()) < 5 and (m := NEGATION.search(gap))]
        ):
            yield Fault(f"The quotation leaves out {in_quotes(denials)}.", (quoted,), tuple(denials), True)


def _is_title(quoted: str, reading: Reading) -> bool:
    """A work's or a case's name, which may be given more fully than the passage gives it."""
    words = words_outside(quoted, frozenset())
    capitals = sum(word[0].isupper() for word in words)
    return capitals >= max(2, len(words) - 1) and len(stems(quoted) & reading.known) >= len(words) * 0.6


def _omitted(pieces: list[str], source: str) -> list[str] | None:
    """The source's words between the pieces, or None if it does not hold them all in order."""
    gaps, end = [], 0
    for piece in pieces:
        start = source.find(piece, end)
        if start < 0 and not piece.isascii():
            start = source.find(piece.strip(), end)  # Some scripts put no spaces between words.
        if start < 0:
            return None
        gaps.append(source[end:start])
        end = start + len(piece) - 1
    return gaps[1:]


def is_verbatim(reading: Reading) -> bool:
    """Whether the sentence is whole sentences of one speaker, perhaps attributed, or with "it" for "we"."""
    sentence = " ".join(reading.case.sentence.split())
    for passage in reading.case.passages:
        said = what_is_said(sentence, stems(f"{passage.speaker} {passage.origin}"))
        lines = [line for line in reading.lines if line.speaker == passage.speaker]
        if any(
            _is_run_of(_wording(_LIST_MARKS.sub("", text.strip('“”".')), passage.speaker), lines)
            for text in {said, sentence}
        ):
            return True
    return False


def is_quotation_cut_short(reading: Reading) -> bool:
    """Whether the sentence only quotes a sentence from its start, so that the rules can judge what is cut."""
    if not QUOTATION.fullmatch(reading.statement.rstrip(".")):
        return False
    opening = flat(next((piece for piece in _OMISSION.split(reading.statement) if tokens(piece)), ""))
    return any(flat(line.text).startswith(opening) and not _needs_lead_in(line) for line in reading.lines)


def _is_run_of(rest: list[str], lines: list[Line]) -> bool:
    told: set[str] = set()
    for line in lines:
        words = _wording(_LIST_MARKS.sub("", line.text), line.speaker)
        if words and rest[: len(words)] == words and (line.lead_in in told or not _needs_lead_in(line)):
            rest = rest[len(words) :]
            told.add(line.text)
            if not rest:
                return not line.text.endswith(":") or line.cited
    return False


def _needs_lead_in(line: Line) -> bool:
    """Whether the words that open its list deny this item, or qualify one that only completes them."""
    completes = _LIST_MARKS.sub("", line.text)[:1].islower()
    return bool(NEGATION.search(line.lead_in) or (completes and _QUALIFYING.search(line.lead_in)))


def _wording(text: str, speaker: str) -> list[str]:
    """The words and signs, alike whether the speaker is "we", "it" or named, and however the verbs agree."""
    words = flat(_SIGN.sub(lambda sign: f" sign{ord(sign[0])} ", text))
    if not (name := flat(speaker).strip()):
        return words.split()
    for form in (f" {name}'s ", f" {name} ", " the company's ", " the company "):
        words = words.replace(form, " we ")
    words = re.sub(r" (?:we|it)'ll ", " we will ", words)
    return ["we" if word in _PERSONS else _uninflected(word) for word in words.split()]


def _uninflected(word: str) -> str:
    word = _AGREEING.get(word, word)
    return re.sub(r"(?<=\w\w)(?:ies|es|[sey])$", "", word) if word not in ("note", "notes") else word
