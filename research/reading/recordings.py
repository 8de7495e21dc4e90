"""Recorded interviews, transcribed on this machine, and the transcripts that people have corrected."""

import io
import math
from collections.abc import Iterator
from functools import partial

import numpy as np
from django.conf import settings
from pydantic import BaseModel, ValidationError

from common import stored
from common.english.sentences import split_sentences
from common.errors import ProofdeskError
from common.local_models import speech
from research.handoff import Anchor
from research.reading.blocks import Block, File, Reading, ends_sentence, fold
from research.reading.limits import Unreadable

MAX_HOURS = 4
_PAUSE_WITHIN = 6
_TENTH = speech.SAMPLE_RATE // 10
_SILENCE = 0.002
_LONGEST_LINE = 500
_BY_MACHINE = "A speech model transcribed this recording, and may have misheard. Listen before you quote it."
_UNNAMED = "Not every speaker is named. Name them, and correct the words, on the recording's transcript page."
_UNDECODABLE = "The recording is damaged, has no sound, or is in an unusual encoding. Save it as MP3 or WAV."


class Line(BaseModel):
    seconds: float
    text: str
    speaker: str = ""
    machine_read: bool = True


class Transcript(BaseModel):
    """What is stored, as a new version of the recording, when a person corrects it."""

    transcript_of: str
    """The recording's hash."""
    lines: list[Line]
    unread: list[str] = []


def is_recording(body: bytes) -> bool:
    is_mp3 = body[:4] in (b"ID3\x02", b"ID3\x03", b"ID3\x04") or body[:2] in (
        b"\xff\xfb",
        b"\xff\xfa",
        b"\xff\xf3",
        b"\xff\xf2",
        b"\xff\xe3",
    )
    is_mp4 = body[4:8] == b"ftyp" and body[8:11] not in (b"hei", b"mif", b"avi")
    return (
        is_mp3 or is_mp4 or body.startswith(b"fLaC") or (body.startswith(b"RIFF") and body[8:12] == b"WAVE")
    )


def is_corrected_transcript(body: bytes) -> bool:
    return body.startswith(b'{"format":') and b',"transcript_of":"' in body[:40]


def read_corrected_transcript(file: File) -> Reading:
    try:
        transcript = stored.load(Transcript, file.text)
    except (ValidationError, ProofdeskError) as error:
        raise Unreadable("The corrected transcript is damaged, or comes from a newer Proofdesk.") from error
    return _reading(transcript.lines, transcript.unread, file)


def read_recording(file: File) -> Reading:
    phrases: list[tuple[float, str]] = []
    unread: list[str] = []
    for start, samples, minutes in _stretches(file.body, unread):
        file.progress.report(f"minute {int(start // 60) + 1}" + (f" of {minutes}" if minutes else ""))
        sounding = np.flatnonzero(_loudness(samples) > _SILENCE) / 10
        if not len(sounding):
            continue  # In silence, the model makes words up.
        step = f"speech {settings.PROOFDESK_SPEECH_MODEL} {start:.2f}"
        for at, text in file.progress.step(step, partial(speech.transcribe, samples)):
            # It also times a phrase from the beginning of the silence before it.
            phrases += [(start + float(first), text) for first in sounding[sounding >= at - 0.05][:1]]
    if not (lines := list(_lines(phrases))):
        raise Unreadable(_UNDECODABLE if unread else "No speech was heard in the recording.")
    return _reading(lines, unread, file)


def clock(seconds: float) -> str:
    return f"{int(seconds) // 3600:02}:{int(seconds) // 60 % 60:02}:{int(seconds) % 60:02}"


def _stretches(body: bytes, unread: list[str]) -> Iterator[tuple[float, np.ndarray, int]]:
    """The sound, half a minute at a time: its first second, its samples, and the minutes in the whole."""
    import av

    longest = speech.LONGEST_STRETCH * speech.SAMPLE_RATE
    pending: list[np.ndarray] = []
    done = waiting = minutes = 0
    try:
        # Other kinds of container, such as playlists, can name files and addresses to be opened.
        with av.open(
            io.BytesIO(body), "r", options={"format_whitelist": "mp3,wav,flac,mov,aac"}
        ) as container:
            if not container.streams.audio:
                raise Unreadable(_UNDECODABLE)
            minutes = math.ceil((container.duration or 0) / av.time_base / 60)
            mono = av.AudioResampler("flt", "mono", speech.SAMPLE_RATE)
            for frame in container.decode(audio=0):
                if max(minutes / 60, done / speech.SAMPLE_RATE / 3600) > MAX_HOURS:
                    raise Unreadable(f"The recording is longer than {MAX_HOURS} hours. Supply it in parts.")
                for part in mono.resample(frame):
                    pending.append(part.to_ndarray()[0])
                    waiting += part.samples
                if waiting > longest:
                    samples = np.concatenate(pending)
                    cut = _last_pause(samples[:longest])
                    yield done / speech.SAMPLE_RATE, samples[:cut], minutes
                    pending, done, waiting = [samples[cut:]], done + cut, waiting - cut
    except (av.FFmpegError, ValueError):
        stop = clock((done + waiting) / speech.SAMPLE_RATE)
        unread.append(f"The recording is damaged from {stop} on, and was not read further.")
    if waiting:
        yield done / speech.SAMPLE_RATE, np.concatenate(pending), minutes


def _loudness(samples: np.ndarray) -> np.ndarray:
    """Of each tenth of a second."""
    return np.abs(samples[: len(samples) // _TENTH * _TENTH]).reshape(-1, _TENTH).mean(axis=1)


def _last_pause(samples: np.ndarray) -> int:
    """The quietest moment of the last seconds, where a cut splits no word."""
    start = len(samples) - _PAUSE_WITHIN * speech.SAMPLE_RATE
    quietest = int(np.convolve(_loudness(samples[start:]), np.ones(3), "valid").argmin())
    return start + quietest * _TENTH + 3 * _TENTH // 2


def _lines(phrases: list[tuple[float, str]]) -> Iterator[Line]:
    """A line a sentence, as the speaker may change after any. Within a phrase, times are estimated."""
    line: Line | None = None
    for (start, phrase), following in zip(phrases, [*phrases[1:], None], strict=False):
        text = fold(phrase)
        pace = min((following[0] - start) / len(text), 0.07) if following and text else 0.06
        for sentence in split_sentences(text) if any(map(str.isalnum, text)) else []:
            if line and not ends_sentence(line.text) and len(line.text) < _LONGEST_LINE:
                line.text += f" {sentence}"
                continue
            if line:
                yield line
            line = Line(seconds=round(start + pace * text.find(sentence), 1), text=sentence)
    if line:
        yield line


def _reading(lines: list[Line], unread: list[str], file: File) -> Reading:
    blocks = [
        Block(
            fold(line.text),
            "record",
            place=f"{line.speaker}, {clock(line.seconds)}".lstrip(", "),
            anchor=Anchor(seconds=line.seconds),
            speaker=line.speaker,
            machine_read=line.machine_read,
        )
        for line in lines
        if fold(line.text)
    ]
    notices = [_BY_MACHINE] * any(block.machine_read for block in blocks)
    notices += [_UNNAMED] * any(not block.speaker for block in blocks)
    return Reading(blocks, title=file.name, notices=notices, unread=unread)
