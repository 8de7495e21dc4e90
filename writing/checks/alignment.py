"""Lines a sentence up with the parts of its passages that it draws on."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from common.english.clauses import clauses, is_english
from common.english.names import looks_personal
from common.english.quantities import find_quantities
from common.english.sentences import split_sentences
from writing.checks.cases import Case, Passage
from writing.checks.frames import beyond_attribution, what_is_said
from writing.checks.overlap import stem_set

_WINDOW_WORDS = 170
_MAX_LINE_WORDS = 150
_RUN_ON_WORDS = 120
"""Unpunctuated speech, in which there is no telling what a hedge governs."""
_MAX_BASIS = 5
_LABEL_WORDS = 4
_EXCERPT_SENTENCES = 3
_EXCERPT_WORDS = 50
_TURN = re.compile(r"(?:^\W*|(?<=[.?!] ))([A-Z][\w’'-]+(?: [A-Z][\w’'-]+)?): ")

SUMMARISED = 3
"""A sentence that rests on so many others sums them up, and does not reword them."""


@dataclass(frozen=True)
class Line:
    """A sentence of a passage, or a clause of one."""

    text: str
    stems: frozenset[str]
    passage: Passage
    cited: bool = True
    """False for the context around an excerpt."""
    lead_in: str = ""
    """The words that open its list."""
    turn_of: str = ""
    """Who speaks it, in a conversation that was run together as one paragraph."""

    @property
    def speaker(self) -> str:
        return self.passage.speaker

    @property
    def paragraph(self) -> str:
        return self.passage.context or self.passage.text


@dataclass(frozen=True)
class Restated:
    """A clause of the source that the sentence puts in its own words."""

    text: str
    """After the words that open its list, if any."""
    shared: frozenset[str]
    """The stems that the sentence takes from this clause and from no other."""


def cover(wanted: frozenset[str], lines: Sequence[Line], limit: int, least_gain: int = 1) -> list[Line]:
    """The few lines that hold most of the wanted stems, best first."""
    chosen: list[Line] = []
    missing = wanted
    while lines and len(chosen) < limit:
        best = max(
            lines, key=lambda x: (len(x.stems & missing), x.cited, len(x.stems & wanted), -len(x.stems))
        )
        if chosen and len(best.stems & missing) < least_gain:
            break
        chosen.append(best)
        missing -= best.stems
    return chosen


class Reading:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.speakers = list(dict.fromkeys(passage.speaker for passage in case.passages if passage.speaker))
        self.origin = origin_of(case.passages)
        self.lines = _once_each([line for passage in case.passages for line in _lines(passage)])
        self.evidence = "\n".join(line.text for line in self.lines)
        sentence = " ".join(case.sentence.split())
        # Among several speakers, an attribution is set aside only if it fits the line that says most of this.
        nearest = cover(stem_set(sentence) - self.origin, self.lines, 1)
        fitting = origin_of([line.passage for line in nearest]) if len(self.speakers) > 1 else self.origin
        names_others = stem_set(sentence) & stem_set(" ".join(self.speakers)) - fitting
        # A person whom a report's title names did not write the report.
        voices = " ".join(f"{x.speaker} {x.publisher}" for x in case.passages)
        is_bystander = looks_personal(case.credited) and stem_set(case.credited).isdisjoint(stem_set(voices))
        self.statement = sentence if names_others or is_bystander else what_is_said(sentence, fitting)
        self.sets_attribution_aside = self.statement != sentence
        self.stems = stem_set(self.statement) - stem_set(" ".join(self.speakers))
        self.told = f"{case.lead} {self.statement}".strip()
        cited = [line.text for line in self.lines if line.cited]
        # Whatever cites a short excerpt restates it. A long passage holds much that a sentence never touches.
        self.is_excerpt = len(" ".join(cited).split()) <= _EXCERPT_WORDS * (
            1 + (len(cited) <= _EXCERPT_SENTENCES)
        )
        self.english = is_english(sentence) and is_english(self.evidence)

    @cached_property
    def known(self) -> frozenset[str]:
        """Every stem that the passages, their origin or a cell's headers hold."""
        return self.origin.union(stem_set(self.case.lead), *(line.stems for line in self.lines))

    @cached_property
    def basis(self) -> list[Line]:
        """The source's sentences that the statement restates."""
        return cover(self.stems | stem_set(self.case.lead), self.lines, _MAX_BASIS, least_gain=2)

    @cached_property
    def new_words(self) -> list[str]:
        figures = stem_set(
            " ".join(figure.words for figure in find_quantities(self.statement) if figure.unit)
        )
        return beyond_attribution(self.statement, self.known | figures)

    @cached_property
    def is_of_an_exchange(self) -> bool:
        """What one speaker only offers, the next may settle."""
        passages = self.case.passages
        voices = {x.speaker for x in passages if x.voice == "turn"}
        return len(voices) > 1 or (len(passages) > 1 and any(_is_conversation(x.context) for x in passages))

    @cached_property
    def restated(self) -> list[Restated]:
        """Never a question, which asserts nothing and so qualifies nothing."""
        parts = [
            replace(line, text=text, stems=stem_set(text))
            for line in self.basis
            for text in clauses(line.text)
            if not line.text.rstrip(" .").endswith("?")
        ]
        drawn_on = cover(self.stems, parts, _MAX_BASIS, least_gain=2)
        if self.is_excerpt:
            # "…and is not uploaded unless you ask" is restated by its one word.
            missing = self.stems.difference(*(part.stems for part in drawn_on))
            drawn_on += [x for x in parts if frozenset() < _before_its_condition(x.text) <= missing]
        found = []
        for part in drawn_on:
            shared = (self.stems & part.stems).difference(*(x.stems for x in drawn_on if x is not part))
            is_close = len(shared) >= max(3, 0.35 * len(part.stems)) or (
                len(shared) >= max(3, 0.75 * len(self.stems)) and len(shared) >= 0.2 * len(part.stems)
            )
            is_drawn_on = self.is_excerpt and (shared or len(drawn_on) == 1)
            # A summary of several sentences brushes against clauses that it does not report.
            is_of_several = sum(line.cited for line in self.lines) >= SUMMARISED and len(self.new_words) > 1
            if is_of_several or self.is_of_an_exchange:
                is_drawn_on = False
                told = (stem_set(clause) & self.stems for clause in clauses(self.statement))
                is_close = is_close and any(len(own & part.stems) > len(own) / 2 for own in told)
            else:
                # A long condition must not hide that the rest of its clause is restated.
                main = _before_its_condition(part.text)
                is_close |= len(shared & main) >= max(4, 0.35 * len(main))
            if (is_close or is_drawn_on) and len(part.text.split()) < _RUN_ON_WORDS:
                found.append(Restated(f"{part.lead_in} {part.text}".strip(), shared))
        return found

    @cached_property
    def window(self) -> list[Line]:
        """What lies near to hand, in the source's order: all of a short passage, the best of a long one."""
        wanted = self.stems | stem_set(self.case.lead)
        by_overlap = sorted(self.lines, key=lambda line: (not line.cited, -len(line.stems & wanted)))
        chosen: set[Line] = set()
        room = _WINDOW_WORDS
        for line in dict.fromkeys([*cover(wanted, self.lines, _MAX_BASIS + 2), *by_overlap]):
            length = len(line.text.split())
            if length <= room or (line in self.basis and room > -_WINDOW_WORDS // 2):
                chosen.add(line)
                room -= length
        return [line for line in self.lines if line in chosen]


def origin_of(passages: Sequence[Passage]) -> frozenset[str]:
    """The stems with which a sentence may say where the passages come from."""
    return stem_set(" ".join(f"{x.speaker} {x.role} {x.scope} {x.origin}" for x in passages))


def _once_each(lines: list[Line]) -> list[Line]:
    """In the source's order. Two excerpts of one paragraph each have the other as context."""
    cited = {line.text for line in lines if line.cited}
    kept: dict[tuple[str, str], Line] = {}
    places: dict[tuple[str, str], int] = {}
    for place, line in enumerate(lines):
        places.setdefault((line.text, line.paragraph), place)
        if line.cited or line.text not in cited:
            kept.setdefault((line.text, line.speaker), line)
    return sorted(kept.values(), key=lambda line: places[line.text, line.paragraph])


def _before_its_condition(clause: str) -> frozenset[str]:
    return stem_set(re.split(r"\b(?:unless|except|if)\b", clause)[0])


def _is_conversation(paragraph: str) -> bool:
    labels = _TURN.findall(" ".join(paragraph.split()))
    return len(labels) > len(set(labels)) > 1


def _lines(passage: Passage) -> Iterator[Line]:
    before, excerpt, after = _in_context(passage)
    lead_in = turn_of = ""
    is_conversation = _is_conversation(f"{before} {excerpt} {after}")
    for part, cited in ((before, False), (excerpt, True), (after, False)):
        for sentence in _sentences(part):
            # A nested list gives a chain of lead-ins.
            for text in re.split(r"(?<=:) ", sentence) if sentence.endswith(":") else [sentence]:
                yield Line(text, stem_set(text), passage, cited, lead_in, turn_of * (not _TURN.match(text)))
                turn_of = [turn_of, *_TURN.findall(text)][-1] * is_conversation
                if text.endswith(":") and (not lead_in or len(text.split()) > _LABEL_WORDS):
                    lead_in = text
                elif text.endswith(".") and cited:
                    lead_in = ""


def _in_context(passage: Passage) -> tuple[str, str, str]:
    """The text before the excerpt, the excerpt, and the text after. One cut from a sentence gets it back."""
    before, excerpt, after = " ".join(passage.context.split()).partition(" ".join(passage.text.split()))
    if not excerpt:
        return passage.context, passage.text, ""
    is_cut = excerpt[0].islower() and re.search(r"[\w,] $", before)
    if is_cut and ":" not in (opening := split_sentences(before)[-1]):
        before, excerpt = before.rstrip().removesuffix(opening), f"{opening} {excerpt}"
    if re.match(r",? [a-z]", after) and not excerpt.endswith((".", ";", " and", " or")):
        space, ending, after = after.partition(split_sentences(after)[0])
        excerpt += space + ending
    return before, excerpt, after


def _sentences(text: str) -> Iterator[str]:
    # A line that breaks before a small letter, after no punctuation, was only wrapped.
    for paragraph in re.split(r"(?<=[^\w, ])[ \r]*\n|\n(?! *[a-z])", text):
        for sentence in split_sentences(" ".join(paragraph.split())):
            words = sentence.split()
            for start in range(0, len(words), _MAX_LINE_WORDS):
                yield " ".join(words[start : start + _MAX_LINE_WORDS])
