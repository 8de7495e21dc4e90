"""Sound sentences that a capable model wrote about policies, each checked with the passages that it cited."""

from common.brief import Brief
from research.handoff import Claim, Handoff, Source
from tests.benchmarks.harness import kept_scores, rows, table
from tests.benchmarks.plain_check import plain_scores
from writing.checks import check_draft
from writing.draft import Draft, Sentence


def faults(row, cache):
    """The data gives each sentence's passages as one text, and not where the piece gave their limits."""
    speakers = row["speaker"].split(" and ")
    source = Source(
        source_id="S-1",
        url="https://example.org/terms",
        source_type="terms and privacy policy",
        locator="Section 1",
        excerpt=row["evidence"],
        access_status="available",
        publisher=row["speaker"],
    )
    claim = Claim(
        claim_id="C-1",
        claim_text=f"According to {row['speaker']}: “{row['evidence']}”",
        support="direct",
        confidence="high",
        source_ids=["S-1"],
        allowed_use="With attribution.",
        subject=row["speaker"],
        limitation=" ".join(row["limitations"]),
    )
    handoff = Handoff(
        assignment_scope="?", claims=[claim], sources=[source], coverage_gaps=[], rejected_sources=[]
    )
    before = Sentence(
        id="s1",
        text=row["before"],
        claim_ids=["C-1"],
        block="b",
        role="row" if row["role"] == "cell" else "body",
    )
    sentence = Sentence(id="s2", text=row["claim"], claim_ids=["C-1"], role=row["role"], block="b")
    draft, brief = Draft(sentences=[before, sentence], next_id=3), Brief(question="?", subjects=speakers)
    findings = check_draft(draft, handoff, brief, cache=cache, only={"s2"})
    return [finding.reason for finding in findings if finding.kind == "unsupported"]


def main():
    cache, examples = kept_scores(), rows("prose/drafted.jsonl")
    plain = sum(plain_scores([row["claim"]], [row["evidence"]], cache)[0] < 0.5 for row in examples)
    wrong = [[row["claim"], *found] for row in examples if (found := faults(row, cache))]
    table(
        "Sound sentences flagged (target: 2)",
        ["Sentences", "Plain", "Proofdesk"],
        [[len(examples), plain, len(wrong)]],
    )
    table("Those flagged", ["Sentence", "Reason"], wrong)
