"""Text reduced to its wording: less spacing, case, punctuation, clause numbers and note marks."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from common.english.sentences import split_sentences
from research.reading.blocks import fold
from research.reading.numbering import BULLET, without_number
from research.reading.raised_marks import without_note_marks

Words = tuple[str, ...]

_WORD = re.compile(
    r"""
    (?P<marker>(?<![\w)])\((?:[a-z]|[ivx]{2,4})\))   # "(b)" counts off a list; "5(b)" refers to one
    | (?:(?<![^\s(])[-.](?=\d))? \d+ (?:[.,:/]\d+)*  # a figure, with its sign and decimal point
    | [\u3040-\u9fff]                                # Chinese and Japanese go by character
    | (?:[^\W\d_\u3040-\u9fff]|[\u0900-\u0dff])+ (?:'[a-z]+)?
    | [$€£¥₹%‰<>≤≥=±+&✓✔✗✘❌✅]
    """,
    re.VERBOSE | re.IGNORECASE,
)
_TYPOGRAPHY = str.maketrans({"’": "'", "ʼ": "'", "‘": "'", "´": "'", "−": "-", "–": "-", "‑": "-", "⁄": "/"})
# Unicode's compatibility forms would run "30²" and "1½" into "302" and "11/2".
_RAISED = re.compile("[²³¹⁰⁴-⁹]+|[¼-¾]")
_MARKS = re.compile("[™®©℠]")


@dataclass(frozen=True)
class Sentence:
    text: str
    words: Words
    start: int
    """The index of its first word in the whole."""

    @property
    def end(self) -> int:
        return self.start + len(self.words)


class Wording:
    """The words of some paragraphs in one run, so that a phrase is found wherever the breaks now fall."""

    def __init__(self, *paragraphs: str) -> None:
        self.sentences: list[Sentence] = []
        self.paragraph_of: list[int] = []
        """By sentence."""
        self.paragraphs: list[list[Sentence]] = []
        words: list[str] = []
        for index, paragraph in enumerate(paragraphs):
            self.paragraphs.append([])
            for text in split_sentences(without_note_marks(fold(paragraph))):
                if found := words_of(_unnumbered(text)):
                    self.sentences.append(Sentence(text, found, len(words)))
                    self.paragraphs[-1].append(self.sentences[-1])
                    self.paragraph_of.append(index)
                    words += found
        self.words = tuple(words)
        self._joined = _joined(self.words)
        self._starts = [sentence.start for sentence in self.sentences]

    def __contains__(self, phrase: Words) -> bool:
        return _joined(phrase) in self._joined

    def find(self, phrase: Words) -> Iterator[int]:
        """The index of the first word of each occurrence."""
        needle = _joined(phrase)
        word = seen = 0
        at = self._joined.find(needle)
        while phrase and at >= 0:
            word += self._joined.count(" ", seen, at)
            yield word
            seen, at = at, self._joined.find(needle, at + 1)

    def sentence_index(self, word: int) -> int:
        return bisect_right(self._starts, word) - 1

    def sentence_at(self, word: int) -> Sentence:
        return self.sentences[self.sentence_index(word)]

    def paragraph_at(self, word: int) -> int:
        return self.paragraph_of[self.sentence_index(word)]


def words_of(text: str) -> Words:
    return tuple(match[0].casefold() for match in _matches(text))


def around(sentence: Sentence, word: int) -> tuple[str, str]:
    """The sentence's text before one of its words (counted in the whole), and from that word on."""
    matches = _matches(_unnumbered(sentence.text))
    text, at = matches[0].string, matches[word - sentence.start].start()
    return text[:at], text[at:]


def _matches(text: str) -> list[re.Match[str]]:
    text = unicodedata.normalize(
        "NFKC", _RAISED.sub(r" \g<0> ", _MARKS.sub("", without_note_marks(text).translate(_TYPOGRAPHY)))
    )
    return [match for match in _WORD.finditer(text) if not match["marker"]]


def _unnumbered(sentence: str) -> str:
    bullet = BULLET.match(sentence)
    return without_number(sentence[bullet.end() :] if bullet else sentence)


def _joined(words: Words) -> str:
    return f" {' '.join(words)} "
