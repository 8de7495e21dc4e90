"""Who speaks in real hearings, saved as plain text in the ways that transcripts are laid out."""

import re
import tempfile
import textwrap
from pathlib import Path

from common.english.tokens import flat
from research.reading import read_document
from tests.benchmarks.harness import rows, table
from tests.support.stories import run_story

LAYOUTS = {
    "Name: words": lambda name, words: f"{name}: {words}\n",
    "Capitals, wrapped at 72": lambda name, words: textwrap.fill(f"{name.upper()}: {words}", 72) + "\n",
    "Name and time above": lambda name, words: f"{name}  12:03\n{words}\n\n",
}


def turns_of(meeting):
    return [(turn["speaker"], " ".join(turn["content"].split())) for turn in meeting["meeting_transcripts"]]


def names(text, speaker):
    """Whether the text has the speaker's surname, or their office where the record gives no name."""
    label = re.sub(r" \(.*| AM$", "", speaker)
    return flat(label.split()[-1]) in flat(text)


def true_speakers(turns, words):
    return [speaker for speaker, said in turns if flat(words) in said]


def reading(meetings):
    for layout, write in LAYOUTS.items():
        right = total = 0
        for meeting in meetings:
            turns = turns_of(meeting)
            text = "".join(write(*turn) for turn in turns if turn[1])
            flattened = [(speaker, flat(said)) for speaker, said in turns]
            for passage in read_document(text.encode(), url="upload://files/hearing.txt").passages:
                credited = f"{passage.speaker} {passage.role}"
                total += len(passage.text)
                right += len(passage.text) * any(
                    names(credited, s) for s in true_speakers(flattened, passage.text)
                )
        yield layout, f"{right / total:.1%}"


def briefs(meetings):
    in_text = in_note = total = 0
    for meeting in meetings:
        turns = turns_of(meeting)
        text = "".join(f"{name}: {words}\n\n" for name, words in turns if words)
        flattened = [(speaker, flat(said)) for speaker, said in turns]
        with tempfile.TemporaryDirectory() as folder:
            question = meeting["specific_query_list"][0]["query"]
            out = run_story(Path(folder), sources={"hearing.txt": text}, question=question)
        notes = dict(re.findall(r"^\[\^(\w+)\]: (.*)", out.markdown, re.MULTILINE))
        for paragraph in out.markdown.split("\n\n"):
            for found in re.finditer(r"“([^“”]{25,})”[^“\[]*((?:\[\^\w+\])+)(?!:)", paragraph):
                speakers = true_speakers(flattened, found[1])
                note = " ".join(notes.get(key, "") for key in re.findall(r"\w+", found[2]))
                outside = re.sub(r"“[^“”]*”", "", paragraph[: found.end()])
                total += 1
                in_text += any(names(outside, speaker) for speaker in speakers)
                in_note += any(names(note, speaker) for speaker in speakers)
    return [[total, in_text, in_note]]


def main():
    held_out = rows("hearings/val.jsonl")
    table("Text with its true speaker", ["Layout", "Share"], reading(held_out))
    table("Quotations in briefs", ["In all", "True speaker in the text", "In the footnote"], briefs(held_out))
