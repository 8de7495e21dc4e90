"""Reading real policies, pages and PDFs, and splitting sentences."""

import re
import shutil
import time
from collections import Counter

import sentencex
import trafilatura

from common.english.sentences import split_sentences
from research.reading import Unreadable, read_document
from tests.benchmarks.harness import DATA, rows, table
from tests.benchmarks.plain_text import letters, paragraphs_of

TOPIC = re.compile(r"\b(?:retain|retention|delet|eras(?:e|ure)|record(?:ing|ed))", re.IGNORECASE)
MOJIBAKE = re.compile("\ufffd|Ã[\xa0-\xbf]|â€")


def read(path):
    return read_document(path.read_bytes(), url=f"https://example.com/{path.name}")


def text_of(document):
    return " ".join(passage.text for passage in document.passages)


def topical_sentences(path):
    """Sentences of six words or more that end in a full stop or semicolon, or of twelve that do not."""
    sentences = {part for text in paragraphs_of(path) for part in re.split(r"(?<=[.!?]) (?=[A-Z])", text)}
    return [
        sentence
        for sentence in sorted(sentences)
        if TOPIC.search(sentence) and len(sentence.split()) >= (6 if sentence.endswith((".", ";")) else 12)
    ]


def survival():
    counts = {}
    for row in rows("policies/manifest.jsonl"):
        path = DATA / "policies" / row["file"]
        if path.parent.name == "walls" or (path.suffix == ".pdf" and not shutil.which("pdftotext")):
            continue
        keys = [letters(sentence) for sentence in topical_sentences(path)]
        kept = letters(text_of(read(path)))
        count = counts.setdefault(path.suffix, Counter())
        count.update(all=len(keys), kept=sum(key in kept for key in keys))
        if path.suffix == ".html":
            baseline = letters(trafilatura.extract(path.read_bytes()) or "")
            count.update(baseline=sum(key in baseline for key in keys))
    counts["all"] = sum(counts.values(), Counter())
    table(
        "Policy sentences on retention, deletion or recording that survive (target 99%)",
        ["Files", "Sentences", "Proofdesk", "Trafilatura"],
        [
            [
                name,
                n["all"],
                f"{n['kept']} ({n['kept'] / n['all']:.1%})",
                n["baseline"] if name == ".html" else "",
            ]
            for name, n in counts.items()
        ],
    )


def key_passages():
    body = []
    for row in rows("policies/key-passages.jsonl"):
        found = [p for p in read(DATA / "policies" / row["file"]).passages if row["excerpt"] in p.text]
        body.append([row["service"], row["locator"], found[0].locator if found else "NOT FOUND"])
    table("Key passages", ["Service", "Labelled locator", "Locator read"], body)


def score_page(row, text):
    text = " ".join(text.split())
    count = Counter(garbled=len(MOJIBAKE.findall(text)) > 2)
    for label in ("with", "without"):
        count[label] = len(row.get(label, []))
        count[f"{label} found"] = sum(" ".join(phrase.split()) in text for phrase in row.get(label, []))
    if "gold_text" in row:
        gold, got = (Counter(re.findall(r"\w+", words)) for words in (row["gold_text"], text))
        shared = (gold & got).total()
        count.update(gold=1, recall=shared / gold.total(), precision=shared / max(got.total(), 1))
    return count


def pages():
    manifest, body = rows("pages/manifest.jsonl"), []
    for name, part in (("odd, used in development", manifest[::2]), ("even, held out", manifest[1::2])):
        for method in ("Proofdesk", "Trafilatura"):
            n = Counter()
            for row in part:
                path = DATA / "pages" / row["file"]
                try:
                    text = (
                        with_headings(read(path))
                        if method == "Proofdesk"
                        else trafilatura.extract(path.read_bytes())
                    )
                except Unreadable:
                    text = ""
                n.update(score_page(row, text or ""))
                n.update(refused=not text)
            wanted, unwanted = (f"{n[f'{label} found']} of {n[label]}" for label in ("with", "without"))
            shares = [f"{n[share] / n['gold']:.1%}" for share in ("recall", "precision")]
            body.append([name, method, wanted, unwanted, *shares, int(n["garbled"]), int(n["refused"])])
    header = [
        "Pages",
        "Reader",
        "Wanted kept",
        "Unwanted kept",
        "Word recall",
        "Word precision",
        "Garbled",
        "Refused",
    ]
    table("Web pages", header, body)


def with_headings(document):
    steps = dict.fromkeys(step for passage in document.passages for step in passage.locator.split(" › "))
    steps |= dict.fromkeys(passage.lead_in for passage in document.passages if passage.lead_in[:-1] in steps)
    return " ".join([text_of(document), *(step for step in steps if not step.startswith("paragraph "))])


def pdfs():
    body = []
    for row in rows("pages/pdf_manifest.jsonl"):
        try:
            document = read(DATA / "pages" / row["file"])
            outcome = f"{len(document.passages)} passages, {len(text_of(document)):,} characters"
        except Unreadable as refusal:
            outcome = str(refusal)
        body.append([row["id"], row["note"], f"{row['pypdf_chars']:,}", outcome])
    table("PDFs", ["File", "Kind", "Characters by pypdf", "Outcome"], body)


def golden_rules():
    rules = rows("sentences/golden_rules.jsonl")
    splitters = {"sentencex": lambda text: sentencex.segment("en", text), "Proofdesk": split_sentences}

    def passed(split):
        return sum([" ".join(s.split()) for s in split(rule["text"])] == rule["sentences"] for rule in rules)

    table(
        "Golden Rules",
        ["Splitter", "Passed"],
        [[name, f"{passed(f)} of {len(rules)}"] for name, f in splitters.items()],
    )


def speed():
    paths = sorted((DATA / "policies" / "meeting-apps").iterdir())
    started = time.perf_counter()
    for path in paths:
        read(path)
    seconds = time.perf_counter() - started
    megabytes = sum(path.stat().st_size for path in paths) / 1e6
    table("Speed", ["Documents", "MB", "Seconds"], [[len(paths), f"{megabytes:.1f}", f"{seconds:.2f}"]])


def main():
    for part in (survival, key_passages, pages, pdfs, golden_rules, speed):
        part()
