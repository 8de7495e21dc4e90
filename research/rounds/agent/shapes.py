"""The replies asked of the model. No field takes an excerpt or an address."""

from typing import Literal

from pydantic import BaseModel

Tool = Literal["search_web", "open_pages", "follow_links", "search_documents", "earlier_claims", "stop"]
Weight = Literal["essential", "useful", "background", "definition"]


class ResearchFrame(BaseModel):
    sub_questions: list[str]
    subjects: list[str]


class ResearchStep(BaseModel):
    """The plan comes first, so that the model thinks before it chooses."""

    question: str
    entities: list[str]
    plan: str
    tool: Tool
    query: str
    ids: list[str]


class ProposedClaim(BaseModel):
    subject: str
    sentence_ids: list[str]
    question_ids: list[str]
    claim: str
    support: Literal["direct", "partial", "inference"]
    does_not_say: str
    reasoning: str
    weight: Weight
    amends: str


class Disagreement(BaseModel):
    sentence_ids: list[str]
    reason: str


class Shortfall(BaseModel):
    subject: str
    question_id: str
    do_not_say: str


class SetAside(BaseModel):
    page_id: str
    why: Literal["outdated", "unsupported_aggregation", "overruled", "off_topic"]


class ResearchReading(BaseModel):
    claims: list[ProposedClaim]
    withdraw: list[str]
    conflicts: list[Disagreement]
    gaps: list[Shortfall]
    set_aside: list[SetAside]
    learned: str
    next_step: str
