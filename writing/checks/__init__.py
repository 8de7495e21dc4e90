"""The checks that stand between a draft and its editor. docs/checks.md describes them."""

from writing.checks.cases import Pair, Verdict
from writing.checks.drafts import check_draft
from writing.checks.records import conflict_findings, stale_findings
from writing.checks.standalone import statements
from writing.checks.verify import verify_pairs

__all__ = [
    "Pair",
    "Verdict",
    "check_draft",
    "conflict_findings",
    "stale_findings",
    "statements",
    "verify_pairs",
]
