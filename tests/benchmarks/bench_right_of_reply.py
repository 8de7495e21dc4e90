"""How often a piece is said to accuse somebody who has not answered, from its wording alone."""

import time

from editorial.fairness import allegations
from research.handoff import Handoff
from tests.benchmarks.harness import rows, table
from writing.importing import draft_from_text

NO_EVIDENCE = Handoff(assignment_scope="?", claims=[], sources=[], coverage_gaps=[], rejected_sources=[])


def unanswered(draft):
    cases = allegations.cases(draft, NO_EVIDENCE, allegations.detected(draft, NO_EVIDENCE))
    return [case for case in cases if case.party and not case.told]


def sets():
    for name in ("summedits", "summedits_dialogue"):
        yield f"{name}, faithful", [row["summary"] for row in rows(f"prose/{name}.jsonl") if row["faithful"]]
    yield "BASIL political news", ["\n\n".join(row["paragraphs"]) for row in rows("news/basil.jsonl")]


def main():
    body = []
    for name, texts in sets():
        drafts = [draft_from_text(text) for text in texts]
        raised = sum(bool(unanswered(draft)) for draft in drafts)
        began = time.process_time()
        for draft in drafts:
            unanswered(draft)
        body.append([name, len(drafts), raised, f"{(time.process_time() - began) * 1000 / len(drafts):.1f}"])
    table("Right of reply", ["Texts", "Count", "With a finding", "CPU ms each, once read"], body)
