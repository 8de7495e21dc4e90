"""The time that Check my draft takes on a paraphrased article against ten sources, with nothing cached.

The article is FaithBench's summaries of its ten longest news reports, less any that annotators faulted.
"""

import resource
import time

from common.local_models import close_reading_model, entail, load_models
from tests.benchmarks.articles import check_articles, flagged
from tests.benchmarks.harness import rows, table
from tests.benchmarks.plain_check import plain_scores
from tests.benchmarks.prose_data import by_document, sample

WORDS, SOURCES = 1400, 10


def article_and_sources():
    sound = by_document(row for row in rows("prose/faithbench.jsonl") if not row["spans"])
    documents = sorted(sound, key=len, reverse=True)[:SOURCES]
    summaries = [
        sound[text][turn]["summary"] for turn in range(10) for text in documents if sound[text][turn:]
    ]
    paragraphs = []
    for summary in summaries:
        if sum(len(paragraph.split()) for paragraph in paragraphs) < WORDS:
            lines = [line.strip() for line in summary.splitlines()]
            paragraphs.append(" ".join(line for line in lines if line and not line.endswith(":")))
    return "\n\n".join(paragraphs), documents


def main():
    article, documents = article_and_sources()
    load_models()
    entail([("It is warm.", "It is warm.")], model=close_reading_model())

    began = time.perf_counter()
    [(draft, findings)] = check_articles([article], {f"{n}.txt": text for n, text in enumerate(documents)})
    ours = time.perf_counter() - began
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20

    # The plain method reads as many words for each sentence, so a sample of them tells its time.
    began = time.perf_counter()
    plain_scores([], documents)
    indexing = time.perf_counter() - began
    timed = sample([sentence.text for sentence in draft.sentences])
    plain_scores(timed, documents)
    plain = (time.perf_counter() - began - indexing) * len(draft.sentences) / len(timed) + indexing

    title = f"{draft.word_count} words, {len(draft.sentences)} sentences, {len(documents)} sources"
    body = [
        ["Plain", f"{plain:.0f}", "", ""],
        ["Proofdesk", f"{ours:.0f}", len(flagged(findings)), f"{memory:.1f}"],
    ]
    table(title, ["Method", "Seconds", "Sentences flagged", "Peak memory, GB"], body)
