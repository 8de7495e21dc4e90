"""Telling the reporter where this assignment meets the limits of the local models."""

import py3langid

from research.workspace.state import Workspace

LONG_QUESTION = 400

_WEAKER = (
    "The local models that rank passages and check sentences read English only, so passages may be missed, "
    "and the checks may miss an overstatement or a conflict or raise a false one. Read the sources closely."
)
_ENGLISH_SIGNS = frozenset({"what", "how", "which", "when", "who", "why", "does", "the", "is", "are", "and"})


def note_limits(ws: Workspace) -> None:
    question = ws.brief.question
    if len(question) > LONG_QUESTION:
        ws.notify(
            "The question is long, so searches use only its main words. Sub-questions would sharpen them."
        )
    if not _is_english(question):
        ws.notify(f"The question is not in English. {_WEAKER}")
    if any(page.language not in ("", "en") for page in ws.usable_pages()):
        ws.notify(f"Some sources are not in English. {_WEAKER}")


def _is_english(question: str) -> bool:
    """A line is too short for the classifier alone, which names and jargon mislead."""
    if _ENGLISH_SIGNS.intersection(question.casefold().split()):
        return True
    return bool(py3langid.classify(question)[0] == "en") or (question.isascii() and len(question.split()) < 5)
