"""Putting sittings to the model, all at once, and entering the replies in order."""

from collections import Counter
from dataclasses import dataclass, field

from common.chat import BadReply, Chat, Filtered
from research.evidence.records import Proposal
from research.rounds.agent import prompts
from research.rounds.agent.claims import take_gaps, take_reading
from research.rounds.agent.reading_calls import Sitting, prompt_for, unread_pages
from research.rounds.agent.shapes import ResearchReading
from research.rounds.tools import Tools
from research.workspace.state import CAPTURED, Page, Search

_FILTERED = "The model provider’s content filter refused this document, so research could not read all of it."
_SEARCHED = "The model was shown only the passages that its searches found."


@dataclass
class Outcome:
    going_on: set[str] = field(default_factory=set)
    """The subjects for which the model names a next step."""
    answered: set[str] = field(default_factory=set)
    """The subjects on which it replied."""
    failures: dict[str, BadReply] = field(default_factory=dict)
    proposals: list[Proposal] = field(default_factory=list)
    """An errand's claims."""


def read(tools: Tools, chat: Chat, sittings: list[Sitting], purpose: str = "read") -> Outcome:
    ws, outcome = tools.ws, Outcome()
    replies = _replies(tools, chat, sittings, purpose)
    counts = Counter(
        s for sitting, reply in replies if not isinstance(reply, Filtered) for s in sitting.subjects
    )
    for sitting, reply in replies:
        if isinstance(reply, Filtered) and sitting.pages:
            _note_refusal(tools, sitting)
        elif isinstance(reply, BadReply):
            outcome.failures |= dict.fromkeys(sitting.subjects, reply)
        else:
            outcome.proposals += take_reading(tools, sitting, reply)
            outcome.answered.update(sitting.subjects)
            outcome.going_on.update(sitting.subjects if reply.next_step.strip() else ())
            for subject in () if sitting.errand else sitting.subjects:
                ws.agent.sittings[subject] = ws.agent.sittings.get(subject, 0) + 1
                if counts[subject] == 1:
                    take_gaps(tools, subject, sitting, reply)
                else:  # Each of these calls saw only its own part.
                    ws.agent.unsaid.pop(subject, None)
    unfinished = {
        page.id for sitting, reply in replies if isinstance(reply, BadReply) for page in sitting.pages
    }
    for sitting, _ in replies:
        for page in sitting.pages if sitting.reads_through and not sitting.errand else ():
            for subject in sitting.subjects if page.id not in unfinished else ():
                _note_reading(tools, page, subject)
    return outcome


def _replies(
    tools: Tools, chat: Chat, sittings: list[Sitting], purpose: str
) -> list[tuple[Sitting, ResearchReading | BadReply]]:
    """A filter does not say which document it objects to, so a refused call’s are sent again singly."""

    def ask(prompt: str) -> ResearchReading | BadReply:
        try:
            return chat.ask(purpose, prompts.READING, prompt, ResearchReading)
        except BadReply as failure:
            return failure

    asked = [prompt_for(tools, chat, sitting) for sitting in sittings]
    replies: list[tuple[Sitting, ResearchReading | BadReply]] = []
    again = []
    for sitting, reply in zip(sittings, chat.each(ask, asked), strict=True):
        if isinstance(reply, Filtered) and len(sitting.pages) > 1:
            again += sitting.by_page()
        else:
            replies.append((sitting, reply))
    return replies + (_replies(tools, chat, again, purpose) if again else [])


def _note_reading(tools: Tools, page: Page, subject: str) -> None:
    ws = tools.ws
    if page.id not in (pages := ws.agent.read.setdefault(subject, [])) and page.bears_on(subject):
        pages.append(page.id)
        for stored in (stored for stored in ws.pages if stored.id == page.id):
            stored.unread = [part for part in stored.unread if part != _FILTERED]
        ws.record("tool", f"Read {page.name} through.", subject)
        query = f"All of {page.name}"
        ws.searches.append(Search(round=ws.current_round, subject=subject, query=query, service=CAPTURED))


def note_coverage(tools: Tools) -> None:
    """A gap means less where the model was not shown everything, so the handoff says where that was."""
    ws = tools.ws
    searched = {page.id for subject in ws.rows for page in unread_pages(tools, subject)}
    for page in ws.pages:
        page.unread = [part for part in page.unread if part != _SEARCHED] + [_SEARCHED] * (
            page.id in searched
        )


def _note_refusal(tools: Tools, sitting: Sitting) -> None:
    ws, subject = tools.ws, sitting.subjects[0]
    page = next(page for page in ws.pages if page.id == sitting.pages[0].id)
    if sitting.errand:  # The editor's words may be the cause, so the page is not given up.
        ws.notify(f"The model provider’s content filter refused a follow-up on {page.name}.")
    elif page.id not in ws.agent.refused:
        ws.agent.refused.append(page.id)
        page.unread = list(dict.fromkeys([*page.unread, _FILTERED]))
        ws.record("note", f"{page.name}: {_FILTERED}", subject)
        ws.notify(f"{page.name}: {_FILTERED}")
