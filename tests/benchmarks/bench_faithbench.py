"""Check my draft on language models' summaries of news, sentence by sentence, beside the plain method."""

from tests.benchmarks.articles import check_articles, flagged
from tests.benchmarks.harness import kept_scores, table
from tests.benchmarks.plain_check import plain_scores
from tests.benchmarks.prose_data import faithbench, label_of, rates, sample


def main():
    cache, plain, ours = kept_scores(), [], []
    summaries = sample(faithbench())
    for row in summaries:
        [(draft, findings)] = check_articles([row["summary"]], {"source.txt": row["document"]}, cache)
        # "Here is a summary of the passage:" is no part of the summary.
        told = [s for s in draft.sentences if not s.text.endswith(":") and label_of(s.text, row) is not None]
        scores = plain_scores([s.text for s in told], [row["document"]], cache) if told else []
        plain += [(label_of(s.text, row), score >= 0.5) for s, score in zip(told, scores, strict=True)]
        ours += [(label_of(s.text, row), s.id not in flagged(findings)) for s in told]
    header = ["Summaries", "Sentences", "Unfaithful", "Plain", "Proofdesk"]
    body = [[len(summaries), len(ours), sum(not label for label, _ in ours), rates(plain), rates(ours)]]
    table("FaithBench: balanced accuracy (faithful passed, faults caught)", header, body)
