"""Stale passages on real revisions of policies, beside exact and fuzzy matching.

Each sentence of the old version is cited, as research would cite it, and looked for in the new one.
The truth comes from the files by other means, sharing no code with the reader or the comparison:
*reworded* if the sentence's letters and digits no longer stand in a row anywhere in the new file;
*untouched* if its paragraph's letters and digits are a whole paragraph of both files.
"""

import re
import time
from collections import Counter

from rapidfuzz import fuzz

from common.english.sentences import split_sentences
from research.reading import read_document
from research.staleness import Comparer
from tests.benchmarks.harness import DATA, rows, table
from tests.benchmarks.plain_text import letters, paragraphs_of

CLAUSE_NUMBER = re.compile(r"^(?:\(?(?:\d{1,2}(?:\.\d+)*|[a-zA-Z]|[ivx]+)[.)]|\d+(?:\.\d+)+)\s+")
METHODS = ["Exact match", "Fuzzy match (90)", "Proofdesk", "Proofdesk, excerpt alone"]


def cases(pair):
    """Each old sentence of five words or more, as (truth, sentence, passage)."""
    old_path, new_path = (DATA / "revisions" / pair[side] for side in ("old", "new"))
    old, new = ([letters(text) for text in paragraphs_of(path)] for path in (old_path, new_path))
    old_text, new_text, untouched = "".join(old), "".join(new), set(old) & set(new)
    for passage in read_document(old_path.read_bytes(), url=old_path.name).passages:
        for sentence in split_sentences(passage.text):
            key = letters(CLAUSE_NUMBER.sub("", sentence))
            if len(sentence.split()) < 5:
                continue
            if key not in old_text:
                yield "unplaced", sentence, passage
            elif key not in new_text:
                yield "reworded", sentence, passage
            else:
                yield (
                    "untouched" if letters(passage.text) in untouched else "beside an edit",
                    sentence,
                    passage,
                )


def measure(pairs):
    totals, flagged, seconds = Counter(), Counter(), 0
    for pair in pairs:
        path = DATA / "revisions" / pair["new"]
        document = read_document(path.read_bytes(), url=path.name)
        text = " ".join(passage.text for passage in document.passages)
        comparer = Comparer(document)
        for truth, sentence, passage in cases(pair):
            started = time.process_time()
            verdict = comparer.compare(sentence, passage.full_text, locator=passage.locator)
            seconds += time.process_time() - started
            is_missing = sentence not in text
            flags = [
                is_missing,
                is_missing and not fuzz.partial_ratio(sentence, text, score_cutoff=90),
                verdict.state != "same",
                comparer.compare(sentence, None).state != "same",
            ]
            totals[truth] += 1
            flagged.update((method, truth) for method, flag in zip(METHODS, flags, strict=True) if flag)
    return totals, flagged, seconds


def main():
    pairs = rows("revisions/manifest.jsonl")
    for name, part in (("odd pairs, used in development", pairs[::2]), ("even pairs, held out", pairs[1::2])):
        totals, flagged, seconds = measure(part)
        table(
            f"Stale passages: {name}",
            [
                "Method",
                "Reworded, missed (target 0)",
                "Untouched, flagged (target 1%)",
                "Beside an edit, flagged",
            ],
            [
                [
                    method,
                    f"{totals['reworded'] - flagged[method, 'reworded']} of {totals['reworded']}",
                    f"{flagged[method, 'untouched']} of {totals['untouched']}"
                    f" ({flagged[method, 'untouched'] / totals['untouched']:.2%})",
                    f"{flagged[method, 'beside an edit']} of {totals['beside an edit']}",
                ]
                for method in METHODS
            ],
        )
        print(
            f"\n{totals['unplaced']} sentences have no truth. "
            f"{totals.total() / seconds:,.0f} checks a second."
        )
