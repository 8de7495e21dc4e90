"""The headline, headings and table labels that code takes from the brief and the handoff."""

import re

from common.brief import Brief, Form
from common.english.wording import capitalised
from research.handoff import Claim
from writing.draft import NOT_ESTABLISHED
from writing.evidence import Evidence, document_kind, public_name

GAPS_HEADING = "What the documents do not establish"
FAQ_GAPS_HEADING = "What do the documents leave open?"
TABLE_HEADING = "At a glance"
FINDINGS_HEADING = "What the documents say"
FAQ_FINDINGS_HEADING = "What do the documents say?"
OTHER_HEADING = "Also in the documents"
VOICES_HEADING = "Who says what"
TIMELINE_HEADING = "Timeline"
SCOPE_HEADING = "About the documents"
CLOSING_HEADINGS = (GAPS_HEADING, FAQ_GAPS_HEADING, SCOPE_HEADING)
NOT_REPORTED = "Not reported here"
SUBJECT_COLUMN = "Name"
_LABELS = (
    *CLOSING_HEADINGS,
    VOICES_HEADING,
    TIMELINE_HEADING,
    TABLE_HEADING,
    FINDINGS_HEADING,
    FAQ_FINDINGS_HEADING,
    OTHER_HEADING,
    NOT_REPORTED,
    SUBJECT_COLUMN,
)


def headline_for(brief: Brief) -> str:
    """The question itself, less its "do" where that makes a statement of the topic."""
    question = capitalised(" ".join(brief.question.split()))
    asked = re.fullmatch(
        r"(What|How|How long|How much|Where|When) do (?!not |I |you |we )([^?]+)\??", question
    )
    return f"{asked[1]} {asked[2]}" if asked and brief.form != "faq" else question


def subject_heading(subject: str, form: Form) -> str:
    if form == "faq":
        return f"What do the documents say about {subject}?" if subject else FAQ_FINDINGS_HEADING
    return "" if form in ("brief", "news") else subject or FINDINGS_HEADING


def pointer_cell(claims: list[Claim], evidence: Evidence) -> str:
    """For a passage too long for a cell: where the question is dealt with."""
    claim, source = claims[0], evidence.source(claims[0])
    if len(claims) > 1:
        return "The passages differ; see the text"
    document = public_name(source) if source.confidential else f"the {document_kind(source)}"
    if claim.support == "inference":
        return f"Only by inference, from {document}"
    return f"{'Partly addressed' if claim.support == 'partial' else 'Addressed'} in {document}"


def is_label(text: str, evidence: Evidence, brief: Brief) -> bool:
    topics = [claim.topic for claim in evidence.claims.values() if claim.topic]
    asked = [brief.question, *brief.sub_questions, *evidence.handoff.topics, *topics]
    return text in {
        *_LABELS,
        NOT_ESTABLISHED,
        headline_for(brief),
        *evidence.subjects,
        *(subject_heading(subject, "faq") for subject in evidence.subjects),
        *map(capitalised, evidence.subjects),
        *(capitalised(" ".join(question.split())) for question in asked),
    }
