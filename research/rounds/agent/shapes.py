"""The replies asked of the model. No field takes an excerpt or an address."""

from typing import Literal

from pydantic import BaseModel

Tool = Literal["search_web", "open_pages", "follow_links", "search_documents", "earlier_claims", "stop"]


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
    sentence_ids: list[str]
    question_ids: list[str]
    claim: str
    support: Literal["direct", "partial", "inference"]
    does_not_say: str
    reasoning: str


class SetAside(BaseModel):
    page_id: str
    why: Literal["outdated", "unsupported_aggregation", "overruled", "off_topic"]


class ResearchReflection(BaseModel):
    claims: list[ProposedClaim]
    set_aside: list[SetAside]
    learned: str
    gaps: str
    next_step: str
    done: bool
