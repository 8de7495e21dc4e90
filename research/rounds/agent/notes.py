"""What the model engine carries from one call to the next. It is stored with the workspace."""

from pydantic import BaseModel, ConfigDict


class ClaimNote(BaseModel):
    sentence_ids: list[str]
    weight: int
    """From 1 (background) to 3 (the story needs it). 0 is a definition, which the cap does not count."""


class AgentNotes(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    run: int = 0
    """The rounds done before this run began. "Research further" starts the notes afresh."""
    read: dict[str, list[str]] = {}
    """For each subject, the pages that the model has read through."""
    refused: list[str] = []
    """The pages that the provider's content filter would not let it read."""
    sittings: dict[str, int] = {}
    """For each subject, how many calls have made claims about it."""
    done: list[str] = []
    """The subjects on which the model has no next step."""
    claims: dict[str, ClaimNote] = {}
    """This run's claims, which the model may still amend or withdraw."""
    unsaid: dict[str, dict[str, str]] = {}
    """By subject and sub-question, the words that finish "The documents do not say…"."""

    def gap(self, subject: str, topic: str) -> str:
        """The gap in one cell of the checklist, where the model has named what is missing."""
        missing = self.unsaid.get(subject, {}).get(topic)
        about = f" for {subject}" if subject else ""
        return f"The documents reviewed{about} do not say {missing}." if missing else ""
