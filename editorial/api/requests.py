"""What callers send. An unknown field is refused, so that a misspelt one is not silently ignored."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from common.brief import Form


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class NewAssignment(_Body):
    question: str = ""
    """Required, unless a handoff or a draft is given."""
    subjects: list[str] = []
    """Who or what to compare."""
    sub_questions: list[str] = []
    urls: list[str] = []
    """Sources to read."""
    web: bool = True
    """False: no search, and only the given sources are read."""
    rounds: int = 3
    quick: bool = False
    """A short piece on up to five short sources, with no research."""
    handoff: dict[str, Any] | None = None
    """Another tool's evidence, to be validated and written from."""
    draft: str = ""
    """A person's article, to be checked against the given sources."""
    words: int = 800
    form: Form = "explainer"
    audience: str = ""
    tone: str = ""
    outline: list[str] = []
    style_notes: str = ""
    engine: Literal["local", "model"] | None = None
    """By default the model engine, if one is set up."""
    editor: str = ""
    """An editor's user name or email address."""
    deadline: datetime | None = None
    """In the desk's time zone, unless it gives an offset."""
    public_name: str = ""
    """What exports call the confidential files."""


class NewDecision(_Body):
    action: str
    """One of the finding's `choices`."""
    note: str = ""
    """The reason, or the note for research."""
    text: str = ""
    """With `edit`: the new wording."""
    sentence_id: str = ""
    """With `edit` or `cut`, when the finding has several sentences. `cut` without it cuts them all."""
    claim_id: str = ""
    """With `choose`: the record to keep. With `reject`: the record to withdraw, if not all."""
    follow_up: str = ""
    """With `approve`: what research should still look for."""
    passage: str = ""
    """With `cite`: the `id` of one of the finding's `nearest` passages."""


class Harmless(_Body):
    keys: list[str] = Field(max_length=5000)
    """Of the findings that you read."""
    note: str
    """The reason."""


class Editor(_Body):
    editor: str
    """A username or email address. Empty for any editor."""


class Seen(_Body):
    revision: int = Field(ge=1, lt=2**31)
    """The revision that you read. If what you act on has changed since, the answer is 409."""


class Edit(Seen):
    text: str


class OfferAnswer(Seen):
    take: bool
    """False keeps the sentence as it is."""


class Feedback(Seen):
    text: str
    scope: Literal["sentence", "section", "piece"] = "piece"
    sentence_id: str = ""
    """The sentence, or any sentence of the section."""


class Verdict(Seen):
    note: str


class Resubmission(_Body):
    note: str = ""


class RecordSentBack(_Body):
    note: str
    keep: bool = False
    """True: the record stands while research looks for a better source."""
