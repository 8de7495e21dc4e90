"""Where each sentence stands in a draft, as a reader takes it in."""

from dataclasses import dataclass

from common.english.wording import mentions
from writing.draft import Draft, Sentence


@dataclass(frozen=True)
class Place:
    paragraph: list[Sentence]
    section: list[Sentence]
    subject: str = ""
    """Who "the company" would be: the row's subject, else the last one named in the section."""
    row: str = ""
    column: str = ""


def places(draft: Draft, subjects: list[str]) -> dict[str, Place]:
    section_of = {sentence.id: section for section in draft.sections() for sentence in section}
    found = {}
    columns: list[str] = []
    subject = ""
    for block in draft.blocks():
        if block[0].role == "column":
            columns = [sentence.text for sentence in block]
        for position, sentence in enumerate(block):
            section = section_of[sentence.id]
            if sentence.role == "cell":
                row = block[0].text if block[0].role == "row" else ""
                column = columns[position] if position < len(columns) else ""
                found[sentence.id] = Place(block, section, _only(f"{row} {column}", subjects), row, column)
                continue
            found[sentence.id] = Place(block, section, subject if sentence.role == "body" else "")
            if sentence.role != "body" or any(mentions(sentence.text, name) for name in subjects):
                subject = _only(sentence.text, subjects) if sentence.role in ("body", "heading") else ""
    return found


def _only(text: str, subjects: list[str]) -> str:
    named = [subject for subject in subjects if mentions(text, subject)]
    return named[0] if len(named) == 1 else ""
