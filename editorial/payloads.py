"""What each stage of the pipeline is started with.

A job may wait through an upgrade, so a field that is added here needs a default.
"""

from typing import Literal

from pydantic import Json

from common.jobs import Payload
from research.handoff import Handoff
from writing.draft import Draft


class Research(Payload):
    more: int = 0
    """Rounds to add to research that has finished."""


class Match(Payload):
    draft: Json[Draft]


class Rematch(Payload):
    sentence_ids: list[str]


class Import(Payload):
    handoff: Json[Handoff]


class Write(Payload):
    by: int | None = None
    seen: int = 0
    """With `by`, of a rewrite: the number of the revision that the person wanted replaced."""


class Check(Payload):
    revision: int
    """Its row's id, not its number."""


class Referred(Payload):
    """Any job can be read as this, to learn whether it serves a referral."""

    referral: int | None = None


class FollowUp(Referred):
    about: list[str] = []
    """The records behind the sentence in question. They say whose it is, and whether it may leave."""
    snapshot: int = 0
    passage: str = ""
    """With `snapshot`: the passage that a person chose."""
    gap: str = ""
    """The gap that the passage was chosen to fill."""


class Align(Referred):
    found: list[str] = []
    """The records with which research answered the referral."""


class Reverse(Payload):
    url: str
    reason: str


class Capture(Payload):
    url: str


class Revise(Payload):
    by: int | None
    seen: int
    text: str
    scope: Literal["sentence", "section", "piece"]
    target: str


class Recheck(Payload):
    everything: bool = False
    """Also the sources that no piece cites."""
    approver: int | None = None
    seen: int = 0
    """With `approver`: the number of the revision to approve if the sources stand."""


class Email(Payload):
    event: Literal["ready", "returned", "stale"]
    note: str = ""
