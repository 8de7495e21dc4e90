"""Words in quotation marks must be the source's, and whole sentences of the source need no model."""

import re
from collections.abc import Iterator

from common.english.lexicon import CONDITION, DENIAL, HEDGE, NEGATION, phrases
from common.english.tokens import flat, tokens
from writing.checks.alignment import Line, Reading, origin_of
from writing.checks.cases import Fault, in_quotes
from writing.checks.frames import what_is_said
from writing.checks.overlap import stem_set, words_outside

QUOTATION = re.compile(r"“(?:[^“”]|“[^“”]*”)+”|\"[^\"]+\"|„[^“”„]+[“”]|«[^«»]+»|(?<!\w)‘[^‘]+?’(?!\w)")
_OMISSION = re.compile(r"\[[^\[\]]{0,60}\]|…|\. ?\. ?\.")
_SIGN = re.compile(r"[$€£¥%<>≤≥?]|(?<=\d)[.,](?=\d)|(?<!\S)[-−](?=[\d$€£])|(?<=[$€£])\(|(?<=\d)\)(?=%)")
_LIST_MARKS = re.compile(
    r"^(?:\(?(?:\d{1,3}(?:\.\d{1,3})+\.?|(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)])) |[;,] (?:and|or|and/or)$"
)
_PERSONS = {"us", "our", "ours", "ourselves", "it", "its", "itself"}
_AGREEING = {"are": "is", "have": "has", "were": "was", "don't": "doesn't", "aren't": "isn't"}
_QUALIFYING = phrases(r"may, might, if, unless, except, only, when, where")
_TURNS_IT = phrases("but, unless, except, if, although, though, provided, only, until, as long as")
_NEXT_STATEMENT = re.compile(r"\band (?:that|I|we|he|she|they) (?!only)")
_WORDS_NEAR_A_CUT = 5


def misquotations(reading: Reading) -> Iterator[Fault]:
    """An ellipsis or a bracket may stand for missing words, but may not change what was said."""
    sources = [flat(reading.evidence), *(flat(f"{p.speaker} {p.origin}") for p in reading.case.passages)]
    for match in QUOTATION.finditer(reading.case.sentence):
        quoted = match[0][1:-1].strip(" ,.")
        found = [gaps for source in sources if (gaps := _omitted(pieces_of(quoted), source)) is not None]
        if flat(quoted) in sources[0]:
            yield from _cut_to_mislead(quoted, reading)
        elif found:
            yield from _changed_within(quoted, found[0], reading)
            yield from _cut_to_mislead(quoted, reading)
        elif not _is_title(quoted, reading):
            reason = f"The quotation {in_quotes([quoted])} is not in the passage word for word."
            yield Fault(reason, (quoted,))


def pieces_of(quoted: str) -> list[str]:
    """The runs of words, as `flat` gives them, that the source must have."""
    return [flat(piece) for piece in _OMISSION.split(quoted) if tokens(piece)]


def _changed_within(quoted: str, gaps: list[str], reading: Reading) -> Iterator[Fault]:
    brackets = [mark for mark in _OMISSION.findall(quoted) if mark.startswith("[")]
    restored = " ".join(brackets)
    added = [x for x in brackets if any(len(word) > 3 for word in words_outside(x, reading.known))]
    added += [x for x in brackets if NEGATION.search(x) and not NEGATION.search(" ".join(gaps))]
    if added:
        reason = f"The quotation adds {in_quotes(added)}, which the passage does not bear out."
        yield Fault(reason, tuple(added))
    for gap in gaps:
        # A whole clause may go, with its own "not".
        if len(gap.split()) <= 2 * _WORDS_NEAR_A_CUT:
            lost = [m[0] for kind in (NEGATION, HEDGE, CONDITION) for m in kind.finditer(gap)]
            if lost := [word for word in lost if word not in restored]:
                yield Fault(f"The quotation leaves out {in_quotes(lost)}.", (quoted,), tuple(lost), True)


def _cut_to_mislead(quoted: str, reading: Reading) -> Iterator[Fault]:
    """Words that deny it stand just before the quotation, or words that turn it just after."""
    pieces, sentence = pieces_of(quoted), reading.case.sentence
    if sum(len(piece.split()) for piece in pieces) < 3:
        return
    opening, closing = (r"\W+".join(map(re.escape, piece.split())) for piece in (pieces[0], pieces[-1]))
    outside = stem_set(sentence.replace(quoted, " "))
    faults = []
    for line in reading.lines:
        text = line.text.replace("’", "'")
        start, end = (re.search(rf"\b{words}\b", text, re.IGNORECASE) for words in (opening, closing))
        if not (start or end):
            continue
        before = re.split(r"[,;:“\"]|\b(?:but|and)\b", text[: start.start()])[-1] if start else ""
        denial = NEGATION.search(" ".join(before.split()[-_WORDS_NEAR_A_CUT:]))
        rest = re.split(r"[”\";]", line.text[end.end() :])[0].strip(" ,.") if end else ""
        next_words = " ".join(rest.split()[:_WORDS_NEAR_A_CUT])
        turn = _TURNS_IT.search(_NEXT_STATEMENT.split(next_words)[0])
        own_words = sentence.replace(quoted, " ")
        if denial and not (NEGATION.search(own_words) or DENIAL.search(own_words)):
            reason = f"The quotation leaves out {in_quotes([before.strip()])}, which stands just before it."
            faults.append(Fault(reason, (quoted,), (denial[0],), True))
        elif turn and not (stem_set(rest) & outside or _TURNS_IT.search(own_words)):
            reason = f"The quotation is cut short. The passage goes on: {in_quotes([rest])}."
            faults.append(Fault(reason, (quoted,), (rest,), True))
        elif start and end:
            return  # The same words stand uncut elsewhere.
    yield from faults[:1]


def _is_title(quoted: str, reading: Reading) -> bool:
    """A work's or a case's name, which may be given more fully than the passage gives it."""
    words = words_outside(quoted, frozenset())
    capitals = sum(word[0].isupper() for word in words)
    return capitals >= max(2, len(words) - 1) and len(stem_set(quoted) & reading.known) >= len(words) * 0.6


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
        said = what_is_said(sentence, origin_of([passage]))
        lines = [line for line in reading.lines if line.speaker == passage.speaker]
        if any(
            _is_run_of(_wording(_LIST_MARKS.sub("", text.strip('“”".')), passage.speaker), lines)
            for text in {said, sentence}
        ):
            return True
    return False


def is_opening_clause(reading: Reading) -> bool:
    """Whether it only quotes a sentence from its start to a pause, with nothing after to turn it."""
    if not QUOTATION.fullmatch(reading.statement.rstrip(".")) or "[" in reading.statement:
        return False
    quoted = reading.statement.strip('“”".… ,')
    return any(
        line.text.startswith(quoted)
        and re.match(r"[,;:]| [(—–]| (?:and|including|such as) ", line.text[len(quoted) :])
        and not (_needs_lead_in(line) or _TURNS_IT.search(line.text, len(quoted)))
        for line in reading.lines
    )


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
