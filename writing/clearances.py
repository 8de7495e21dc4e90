"""The record of a doubt that the checker model cleared."""

from pydantic import BaseModel, ConfigDict


class Clearance(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)

    key: str
    """Of the finding that it stands in place of."""
    sentence_id: str
    doubt: str
    """What the local check said."""
    reason: str
    """Why the model found the sentence sound."""
    model: str
