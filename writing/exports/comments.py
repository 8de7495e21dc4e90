"""The piece as a Word file with its findings in the margin, for a writer who works in Word."""

from collections.abc import Iterable

from research.handoff import Handoff
from writing.citations import describe
from writing.draft import Draft
from writing.exports.article import Stamp, one_line, without_citations
from writing.exports.withholding import WITHHELD, Withholding
from writing.exports.word import render_docx
from writing.findings import Finding

_MOST_PASSAGES = 4
_HEADS = {
    "wrong": "The source says otherwise",
    "unsupported": "Not borne out",
    "inference": "Inference",
    "conflict": "Sources conflict",
    "stale": "The source has changed",
}


def commented_docx(
    draft: Draft, handoff: Handoff, findings: Iterable[Finding], approval: Stamp | None
) -> bytes:
    """It has no citations in its text, so that it can be edited and sent back as a new version."""
    withholding = Withholding(draft, handoff)
    public = withholding.handoff()
    comments: dict[str, list[str]] = {}
    for finding in findings:
        comment = _comment(finding, withholding.record(finding.model_dump())["reason"], public)
        for key in finding.sentence_ids:
            comments.setdefault(key, []).append(comment)
    return render_docx(without_citations(draft), approval, comments)


def _comment(finding: Finding, reason: str, handoff: Handoff) -> str:
    if reason == WITHHELD:
        reason = "It rests on a confidential source, so the reason is shown only on the desk."
    lines = [f"{_HEADS['wrong' if finding.level == 'wrong' else finding.kind]}. {reason}"]
    cited = handoff.sources_by_claim()
    sources = {s.source_id: s for key in finding.claim_ids for s in cited.get(key, []) if not s.confidential}
    for source in list(sources.values())[:_MOST_PASSAGES]:
        reference = describe(source)
        lines.append(f"{reference.credit} {reference.name}{reference.details}")
        lines += [f"It now reads: “{source.current_text}”"] if source.current_text else []
    return "\n".join(map(one_line, lines))
