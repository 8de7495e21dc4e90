"""WebVTT and SRT transcripts, as turns of speech located by speaker and time."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from research.reading.blocks import Block, File, Reading, ends_sentence, fold
from research.reading.limits import CUT_NOTICE, MAX_CHARACTERS

_TIMING = re.compile(
    r"^[ \t]*(?:(\d{1,3}):)?(\d\d?):(\d\d)(?:[.,]\d{1,3})?[ \t]*--?>[ \t]*\d.*$", re.MULTILINE
)
_VOICE = re.compile(r"<v(?:\.[\w.]{1,40})?\s([^<>]{1,80})>")
_TAG = re.compile(r"</?[a-zA-Z\d][^<>]{0,100}>|\{\\[^{}]{1,40}\}")
_NAME = (
    r"[^\W\d_a-z][\w.'’-]{0,25},?(?: (?:[^\W_a-z][\w.'’-]{0,25}|van|von|de[lr]?|da|bin|al"
    r"|\([^()]{1,30}\))){0,4}"
)
_LABEL = re.compile(rf"(?:\[({_NAME})\]:|({_NAME}):)(?: |$)")
_NEW_VOICE = re.compile(r">> ?|[-–] ")
_LONG_TURN = 600


@dataclass
class _Line:
    time: str
    speaker: str | None
    """None where the same person goes on; empty where someone unnamed takes over."""
    text: str


def looks_like_transcript(sample: str) -> bool:
    return sample.startswith("WEBVTT") or bool(_TIMING.search("\n".join(sample.split("\n", 4)[:4])))


def read_transcript(file: File) -> Reading:
    text = file.text[: 3 * MAX_CHARACTERS]
    turns: list[Block] = []
    last_words = ""
    for line in _lines(text):
        turn = turns[-1] if turns else None
        speaker = turn.speaker if turn and line.speaker is None else line.speaker or ""
        same_voice = turn is not None and line.speaker != "" and speaker == turn.speaker
        if same_voice and line.text == last_words and len(line.text) > 15:
            continue  # Rolling captions show each line twice.
        last_words = line.text
        if turn and same_voice and len(turn.text) < _LONG_TURN * (1 if ends_sentence(turn.text) else 3):
            turn.text += f" {line.text}"
        else:
            place = f"{speaker}, {line.time}" if speaker else line.time
            turns.append(Block(line.text, "record", place=place, speaker=speaker))
    return Reading(turns, notices=[CUT_NOTICE] if len(text) < len(file.text) else [])


def _lines(text: str) -> Iterator[_Line]:
    timings = list(_TIMING.finditer(text))
    for timing, following in zip(timings, [*timings[1:], None], strict=False):
        hours, minutes, seconds = (int(part or 0) for part in timing.groups())
        speaker: str | None = None
        for raw in _cue_lines(text[timing.end() : following.start() if following else None]):
            voice = _VOICE.search(raw)
            words = fold(html.unescape(_TAG.sub("", raw)))
            if change := _NEW_VOICE.match(words):
                speaker, words = "", words[change.end() :]
            if voice:
                speaker = fold(html.unescape(voice[1]))
            elif label := _LABEL.match(words):
                speaker, words = label[1] or label[2], words[label.end() :]
            if words:
                yield _Line(f"{hours:02}:{minutes:02}:{seconds:02}", speaker, words)
                speaker = None


def _cue_lines(between_timings: str) -> list[str]:
    """What is said in a cue, without the notes and the next cue's name that follow it."""
    said, *rest = re.split(r"\n[ \t]*\n", between_timings.lstrip("\n "), maxsplit=1)
    lines = said.strip().split("\n")
    runs_into_next_cue = not rest and between_timings.endswith("\n") and lines[-1].strip().isdigit()
    return lines[:-1] if runs_into_next_cue else lines
