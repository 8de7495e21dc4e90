"""Reads a table cell with its row label and its column header."""

import re

_SHORT_CELL_WORDS = 8
_YES_OR_NO = re.compile(r"(yes|no)(?:[.,;:—–-] ?(?P<rest>.*)| (?P<aside>\(.*\)))?", re.IGNORECASE | re.DOTALL)
_QUESTION = re.compile(
    r"(?P<verb>does|do|did|is|are|can|will|has|may) (?:(?:it|they|the (?:company|app|service|firm)) |"
    r"(?P<subject>(?:\w+ ){1,4}?(?=\w+ed\b|kept|sold|held)|\w+ ))(?P<rest>.+)",
    re.IGNORECASE,
)
_ACT = re.compile(r"(?P<verb>\w{3,}[^si])s (?P<rest>(?!\w+ed\b|kept|sold|held).+)")


def read_cell(text: str, row: str, column: str) -> tuple[str, str]:
    """What the cell states, and the headers that must be read before it. A long cell stands by itself."""
    column = column.rstrip("?: ")
    if answer := _YES_OR_NO.fullmatch(text):
        statement = _answered(row, column, denied=answer[1].lower() == "no")
        return f"{statement}, {detail}" if (detail := answer["rest"] or answer["aside"]) else statement, ""
    if len(text.split()) >= _SHORT_CELL_WORDS or not (row or column):
        return text, ""
    return text, f"{row}, {column}:"


def _answered(row: str, column: str, *, denied: bool) -> str:
    if asked := _QUESTION.fullmatch(column):
        subject = f"At {row}, {asked['subject'].strip()}" if asked["subject"] else row
        return f"{subject} {asked['verb'].lower()}{' not' if denied else ''} {asked['rest']}"
    if denied and (act := _ACT.fullmatch(column)):
        return f"{row} does not {act['verb'].lower()} {act['rest']}"
    statement = f"{row} {column[:1].lower()}{column[1:]}"
    return f"It is not true that {statement}" if denied else statement
