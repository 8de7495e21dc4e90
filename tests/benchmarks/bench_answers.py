"""The local engine on hearings, filings and disagreeing snippets, beside the plain method.

It reports on documents that nothing was tuned on. BENCH_PART=tuning gives the others.
"""

import os
import tempfile
from pathlib import Path

import pypdfium2

from common.brief import Brief
from research import engine
from tests.benchmarks.harness import DATA, kept_scores, rows, table
from tests.benchmarks.plain_search import PlainSearch, answers_differ
from tests.support.memory_store import MemoryStore
from tests.support.stories import run_story

TUNING = os.environ.get("BENCH_PART") == "tuning"
PART = "tuning" if TUNING else "held out"
TUNING_FILERS = ("AMCOR", "AMERICANEXPRESS", "BOEING", "FOOTLOCKER")
PAIRS_A_SIDE = 50 if TUNING else 40


def main():
    cache = kept_scores()
    hearings(cache)
    filings(cache)
    disagreements()


def cited(question, store, cache):
    """The passage behind each claim."""
    ws = engine.start(Brief(question=question), supplied=list(store.uploads), web=False, rounds=3)
    while not ws.finished:
        ws = engine.run_round(ws, engine.Kit(store, cache=cache))
    return [ws.sources_of(claim)[0] for claim in ws.claims], len(ws.conflicts)


def share(part, whole):
    return f"{part} of {whole} ({part / max(whole, 1):.0%})"


def hearings(cache):
    ours, plain, conflicts = [], [], 0
    for meeting in rows("hearings/train.jsonl")[::3] if TUNING else rows("hearings/val.jsonl"):
        turns = [(t["speaker"], " ".join(t["content"].split())) for t in meeting["meeting_transcripts"]]
        store, search = MemoryStore(), PlainSearch([": ".join(turn) for turn in turns], cache)
        store.upload("hearing.txt", "\n\n".join(": ".join(turn) for turn in turns))
        for query in meeting["specific_query_list"][1::2]:
            marked = {
                n for first, last in query["relevant_text_span"] for n in range(int(first), int(last) + 1)
            }
            sources, raised = cited(query["query"], store, cache)
            conflicts += raised
            ours.append([any(source.excerpt in turns[n][1] for n in marked) for source in sources])
            plain.append([place in marked for place in search.best(query["query"], 4)])
    body = [
        [
            name,
            share(sum(map(any, marks)), len(marks)),
            share(sum(map(sum, marks)), sum(map(len, marks))),
            raised,
        ]
        for name, marks, raised in (("Plain, best 4 turns", plain, ""), ("Proofdesk", ours, conflicts))
    ]
    table(f"Hearings, {PART}", ["Method", "Questions with a marked turn", "Claims marked", "Conflicts"], body)


def filings(cache):
    questions = [q for q in rows("filings/questions.jsonl") if q["file"].startswith(TUNING_FILERS) == TUNING]
    ours = plain = conflicts = 0
    for name in dict.fromkeys(question["file"] for question in questions):
        store, path = MemoryStore(), DATA / "filings" / name
        store.upload(name, path.read_bytes())
        search = PlainSearch(
            [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)], cache
        )
        for question in (question for question in questions if question["file"] == name):
            sources, raised = cited(question["question"], store, cache)
            conflicts += raised
            ours += any(source.anchor.page in question["pages"] for source in sources[:8] if source.anchor)
            plain += any(place + 1 in question["pages"] for place in search.best(question["question"], 5))
    body = [
        ["Plain, best 5 pages", share(plain, len(questions)), ""],
        ["Proofdesk", share(ours, len(questions)), conflicts],
    ]
    table(f"Filings, {PART}", ["Method", "Questions with a marked page", "Conflicts"], body)


def through_run(pair):
    with tempfile.TemporaryDirectory() as folder:
        sources = dict(zip(("a.txt", "b.txt"), pair["passages"], strict=True))
        return bool(run_story(Path(folder), question=pair["question"], sources=sources).of_kind("conflict"))


def disagreements():
    pairs = rows("contradiction/qacc.jsonl")[0 if TUNING else 1 :: 2]
    sides = [[pair for pair in pairs if pair["differ"] == differ][:PAIRS_A_SIDE] for differ in (True, False)]
    methods = {
        "Plain": lambda pair: answers_differ(pair["question"], pair["passages"]),
        "Proofdesk, through `run`": through_run,
    }
    body = [
        [name, *(share(sum(map(flags, side)), len(side)) for side in sides)]
        for name, flags in methods.items()
    ]
    table(f"Disagreements, {PART}", ["Method", "Disagreements found", "Agreements flagged"], body)
