"""WebVTT and SRT transcripts, as turns of speech located by speaker and time."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from research.handoff import Anchor
from research.reading.blocks import Block, File, Reading, ends_sentence, fold
from research.reading.limits import CUT_NOTICE, MAX_CHARACTERS
from research.reading.speech.labels import label_of, split_at_labels

_TIMING = re.compile(
    r"^[ \t]*(?:(\d{1,3}):)?(\d\d?):(\d\d)(?:[.,]\d{1,3})?[ \t]*--?>[ \t]*\d.*$", re.MULTILINE
)
_VOICE = re.compile(r"<v(?:\.[\w.]{1,40})?\s([^<>]{1,80})>")
_TAG = re.compile(r"</?[a-zA-Z\d][^<>]{0,100}>|\{\\[^{}]{1,40}\}")
_NEW_VOICE = re.compile(r">> ?|[-–] ")
_NEXT_SPAN = re.compile(r"(?=<v[ .]|>> |&gt;&gt; )|(?<=</v>)|(?<=[.?!]) (?=[-–] )")
_LONG_TURN = 600


@dataclass
class _Line:
    seconds: int
    speaker: str | None
    """None where the cue names nobody; empty where someone unnamed takes over."""
    text: str
    opens_cue: bool


def looks_like_transcript(sample: str) -> bool:
    return sample.startswith("WEBVTT") or bool(_TIMING.search("\n".join(sample.split("\n", 4)[:4])))


def read_transcript(file: File) -> Reading:
    text = file.text[: 3 * MAX_CHARACTERS]
    turns: list[Block] = []
    last_words = ""
    for line in _lines(text):
        turn = turns[-1] if turns else None
        if line.text == last_words and len(line.text) > 15 and turn and line.speaker in (None, turn.speaker):
            continue  # Rolling captions show each line twice.
        last_words = line.text
        speaker = _speaker_of(line, turn)
        same_voice = turn is not None and line.speaker != "" and speaker == turn.speaker
        if turn and same_voice and len(turn.text) < _LONG_TURN * (1 if ends_sentence(turn.text) else 3):
            turn.text += f" {line.text}"
        else:
            time = f"{line.seconds // 3600:02}:{line.seconds // 60 % 60:02}:{line.seconds % 60:02}"
            place = f"{speaker}, {time}" if speaker else time
            anchor = Anchor(seconds=line.seconds)
            turns.append(Block(line.text, "record", place=place, speaker=speaker, anchor=anchor))
    return Reading(turns, unread=[CUT_NOTICE] if len(text) < len(file.text) else [])


def _speaker_of(line: _Line, turn: Block | None) -> str:
    """A voice ends with its cue, unless the next one finishes its sentence."""
    if line.speaker is not None or turn is None:
        return line.speaker or ""
    runs_on = not ends_sentence(turn.text) and (not line.text[0].isupper() or turn.text[-1] not in "-–—")
    return turn.speaker if runs_on or not line.opens_cue else ""


def _lines(text: str) -> Iterator[_Line]:
    timings = list(_TIMING.finditer(text))
    for timing, following in zip(timings, [*timings[1:], None], strict=False):
        hours, minutes, seconds = (int(part or 0) for part in timing.groups())
        speaker: str | None = None
        opens_cue = True
        for raw in _cue_lines(text[timing.end() : following.start() if following else None]):
            for span in (s for part in _NEXT_SPAN.split(raw) for s in split_at_labels(part)):
                words = fold(html.unescape(_TAG.sub("", span)))
                if change := _NEW_VOICE.match(words):
                    speaker, words = "", words[change.end() :]
                if voice := _VOICE.search(span):
                    speaker = fold(html.unescape(voice[1]))
                elif (label := label_of(words)) and (
                    label.style == ":" or (label.style == "." and label.end < len(words))
                ):
                    speaker, words = label.name, words[label.end :]
                if words:
                    yield _Line(hours * 3600 + minutes * 60 + seconds, speaker, words, opens_cue)
                    speaker, opens_cue = None, False
                if "</v>" in span:
                    speaker = ""


def _cue_lines(between_timings: str) -> list[str]:
    """What is said in a cue, without the notes and the next cue's name that follow it."""
    said, *rest = re.split(r"\n[ \t]*\n", between_timings.lstrip("\n "), maxsplit=1)
    lines = said.strip().split("\n")
    runs_into_next_cue = not rest and between_timings.endswith("\n") and lines[-1].strip().isdigit()
    return lines[:-1] if runs_into_next_cue else lines
