"""Check my draft on summaries that people labelled, beside the plain method."""

import os

from common.english.sentences import split_sentences
from tests.benchmarks.articles import check_articles, flagged
from tests.benchmarks.harness import kept_scores, table
from tests.benchmarks.plain_check import plain_scores
from tests.benchmarks.prose_data import HELD_OUT, balanced, by_document, rates, summedits


def plain_passes(row, cache):
    return all(plain_scores([x], [row["document"]], cache)[0] >= 0.5 for x in split_sentences(row["summary"]))


def outcomes(examples, cache):
    """For each summary: its row, whether the plain method passes it, and whether Proofdesk does."""
    for document, group in by_document(examples).items():
        checked = check_articles([row["summary"] for row in group], {"source.txt": document}, cache)
        for row, (_, findings) in zip(group, checked, strict=True):
            yield row, plain_passes(row, cache), not flagged(findings)


def main():
    part = os.environ.get("BENCH_PART", HELD_OUT)
    results = list(outcomes(balanced(summedits(part)), kept_scores()))
    body = []
    for domain in ["all", *sorted({row["domain"] for row, *_ in results})]:
        chosen = [result for result in results if domain in ("all", result[0]["domain"])]
        both = (rates([(result[0]["faithful"], result[column]) for result in chosen]) for column in (1, 2))
        body.append([domain, len(chosen), *both])
    title = f"SummEdits, {part}: balanced accuracy (faithful passed, faults caught)"
    table(title, ["Domain", "Summaries", "Plain", "Proofdesk"], body)
