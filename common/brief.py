"""What the reporter asked for."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Form = Literal["explainer", "brief", "faq", "news"]


class Brief(BaseModel):
    model_config = ConfigDict(frozen=True)

    question: str
    subjects: list[str] = []
    sub_questions: list[str] = []
    words: int = 800
    form: Form = "explainer"
    audience: str = ""
    tone: str = ""
    outline: list[str] = []
    style_notes: str = ""
