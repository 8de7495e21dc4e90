"""Who speaks in real hearings, saved as plain text in the ways that transcripts are laid out."""

import re
import sys
import tempfile
import textwrap
from pathlib import Path

from common.english.tokens import flat
from research.reading import read_document
from tests.benchmarks.harness import rows, table
from tests.support.stories import run_story

QUESTIONS = 1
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
    wanted = flat(words)
    return [speaker for speaker, said in turns if wanted in said]


def plain_turns(text):
    """The plain method: a line that opens with a few words and a colon begins a turn."""
    parts = re.split(r"^([^:\n]{1,120}): ", text, flags=re.MULTILINE)
    return list(zip(parts[1::2], parts[2::2], strict=True)) or [("", text)]


def read_turns(text):
    passages = read_document(text.encode(), url="upload://files/hearing.txt").passages
    return [(f"{passage.speaker} {passage.role}", passage.text) for passage in passages]


def share(meetings, write, read):
    right = total = 0
    for meeting in meetings:
        turns = turns_of(meeting)
        flattened = [(speaker, flat(said)) for speaker, said in turns]
        for credited, words in read("".join(write(*turn) for turn in turns if turn[1])):
            total += len(words)
            right += len(words) * any(names(credited, s) for s in true_speakers(flattened, words))
    return f"{right / total:.1%}"


def quotations(meeting, question):
    """For each sentence that quotes: whether it names the true speaker, and whether its footnote does."""
    turns = turns_of(meeting)
    text = "".join(f"{name}: {words}\n\n" for name, words in turns if words)
    flattened = [(speaker, flat(said)) for speaker, said in turns]
    with tempfile.TemporaryDirectory() as folder:
        out = run_story(Path(folder), sources={"hearing.txt": text}, question=question)
    notes = dict(re.findall(r"^\[\^(\w+)\]: (.*)", out.markdown, re.MULTILINE))
    cited = re.findall(r"([^\n]+?)((?:\[\^\w+\])+)", out.markdown.partition("\n[^1]:")[0])
    for sentence, marks in cited:
        sentence = re.sub(r"(?i)asked (?:by [^“]+)?“[^”]*”", "", sentence)
        if quoted := re.findall(r"“([^“”]+)”", sentence):
            speakers = true_speakers(flattened, max(quoted, key=len).rpartition("…")[2] or quoted[0])
            note = " ".join(notes[key].partition("hearing.txt")[0] for key in re.findall(r"\w+", marks))
            outside = re.sub(r"“[^“”]*”", "", sentence)
            named = [any(names(part, speaker) for speaker in speakers) for part in (outside, note)]
            if not all(named):
                print(f"Said by {speakers}: {sentence} {note}", file=sys.stderr)
            yield named


def main():
    held_out = rows("hearings/val.jsonl")
    shares = [
        [layout, share(held_out, write, read_turns), share(held_out, write, plain_turns)]
        for layout, write in LAYOUTS.items()
    ]
    table("Text with its true speaker", ["Layout", "Proofdesk", "Plain method"], shares)
    named = [
        found
        for meeting in held_out
        for asked in meeting["specific_query_list"][:QUESTIONS]
        for found in quotations(meeting, asked["query"])
    ]
    counts = [len(named), *map(sum, zip(*named, strict=True))]
    table("Quotations in briefs", ["In all", "True speaker in the sentence", "In the footnote"], [counts])
