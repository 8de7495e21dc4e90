"""A round of the model engine: read what can be read through, then search for what is still wanted.

Subjects advance in step: their calls are made together, and the tools run on this thread in the subjects'
order. So the calls overlap, yet the outcome does not depend on which reply came first.
"""

import math
import time
from typing import TypeVar

from django.conf import settings

from common.chat import BadReply, Chat, Filtered, as_data
from research.evidence.records import Proposal
from research.rounds.agent import prompts
from research.rounds.agent.briefing import Errand, fitted, open_claims, options, situation, visible_pages
from research.rounds.agent.claims import apply_cap
from research.rounds.agent.notes import AgentNotes
from research.rounds.agent.reading import note_coverage, read
from research.rounds.agent.reading_calls import Sitting, of_passages, share_out, unread_pages
from research.rounds.agent.shapes import ResearchFrame, ResearchStep
from research.rounds.agent.steps import Inquiry, search_pages, take_steps
from research.rounds.agent.vetting import vet_sub_question
from research.rounds.tools import Tools
from research.workspace.state import Page

Item = TypeVar("Item")

_ALL_READ = "The supplied documents have been read."
_STEPS_A_ROUND = 4
_MAX_TOPICS = 4
_MAX_SUBJECTS = 6
_TOKENS_AN_ERRAND = 200_000


def plan_assignment(tools: Tools, chat: Chat) -> None:
    """Has the model derive the sub-questions, and the subjects too if only the web can supply them."""
    ws = tools.ws
    may_name = tools.can_search and not ws.subjects and not ws.pages
    asked = {
        "question": ws.brief.question[:3000],
        "subjects": ws.subjects[:30],
        "may_name_subjects": may_name,
        "documents": [page.title[:80] for page in visible_pages(tools, "")[:12]],
    }
    try:
        frame = chat.ask("frame the research", prompts.FRAME, as_data(asked), ResearchFrame)
    except Filtered:
        return  # The question's own parts will serve.
    questions = [" ".join(question.split()) for question in frame.sub_questions]
    ws.topics = list(dict.fromkeys(filter(vet_sub_question, questions)))[:_MAX_TOPICS]
    if may_name:
        named = [" ".join(name.split()) for name in frame.subjects if 0 < len(name.strip()) <= 40]
        ws.subjects = list(dict.fromkeys(name for name in named if "/" not in name))[:_MAX_SUBJECTS]


def run_agent_round(tools: Tools, chat: Chat) -> None:
    """If this round is the last, it settles the claims and sets the workspace's `stop_reason`."""
    ws = tools.ws
    if ws.agent.run != ws.run_began_after:
        ws.agent = AgentNotes(run=ws.run_began_after)
    before = (ws.claims_issued, len(ws.pages))
    pursuit = Pursuit(tools, chat, [Inquiry(subject, done=subject in ws.agent.done) for subject in ws.rows])
    pursuit.run()
    if not (reason := pursuit.cap):
        if set(ws.rows) <= set(ws.agent.done):
            reason = "The researcher found nothing more to look for." if ws.web else _ALL_READ
        elif ws.current_round >= ws.budget:
            reason = "All the rounds allowed have been used."
        elif ws.rounds_done > ws.run_began_after and before == (ws.claims_issued, len(ws.pages)):
            reason = "The last round found nothing new."
    if reason:
        pursuit.conclude()
        ws.stop_reason = reason


def run_errand(tools: Tools, chat: Chat, errand: Errand) -> "Pursuit":
    """Its `proposals` are for the caller to enter."""
    pursuit = Pursuit(tools, chat, [Inquiry(errand.subject, errand)], errand)
    pursuit.run()
    return pursuit


class Pursuit:
    """The work of one round, or of one errand."""

    def __init__(
        self, tools: Tools, chat: Chat, inquiries: list[Inquiry], errand: Errand | None = None
    ) -> None:
        self.tools, self.ws, self.chat = tools, tools.ws, chat
        self.inquiries, self.errand = inquiries, errand
        self.began = time.monotonic()
        self.cap = ""
        self.proposals: list[Proposal] = []
        self.failures: dict[str, BadReply] = {}
        self.seen: set[str] = set()
        """The pages that an errand has read through."""

    def run(self) -> None:
        """A subject whose replies stay bad lets the others finish before its failure is raised."""
        self.tools.kit.report(f"Round {self.ws.current_round}: the researcher is reading")
        self._read(self._through({i.subject: self._unread(i.subject) for i in self.inquiries}))
        for _ in range(_STEPS_A_ROUND):
            if not (active := self._within_caps(self._active())):
                break
            self.tools.kit.report(
                f"Round {self.ws.current_round}: the researcher is at work on {len(active)} "
                f"of {len(self.ws.rows)}"
            )
            self._act(self._plan(active))
        going_on = {inquiry.subject for inquiry in self._active()} | set(self.failures)
        if not self.errand:
            self.ws.agent.done = [subject for subject in self.ws.rows if subject not in going_on]
        for subject, failure in self.failures.items():
            raise BadReply(f"Research on {subject or 'the question'} failed. {failure}")

    def conclude(self) -> None:
        """Claims made in separate calls are seen together once, for one may answer another's limitation."""
        ws = self.ws
        unsettled = [
            Sitting([subject], [], extent=prompts.SETTLING, reads_through=False)
            for subject in ws.rows
            if ws.agent.sittings.get(subject, 0) > 1
            and (
                subject not in ws.agent.unsaid or any(c.limitation for c in open_claims(self.tools, subject))
            )
        ]
        if not self._cap_passed(len(unsettled)):
            for subject in read(self.tools, self.chat, unsettled, "settle the claims").failures:
                ws.record("note", "The model could not review the claims together, so they stand.", subject)
        for subject in ws.rows:
            apply_cap(ws, subject)
        ws.agent.claims = {}
        note_coverage(self.tools)

    def _unread(self, subject: str) -> list[Page]:
        if self.errand:
            return [page for page in visible_pages(self.tools, subject) if page.id not in self.seen]
        return unread_pages(self.tools, subject)

    def _active(self) -> list[Inquiry]:
        return [
            inquiry
            for inquiry in self.inquiries
            if not inquiry.done
            and inquiry.subject not in self.failures
            and (self.ws.web or self._unread(inquiry.subject))
        ]

    def _through(self, wanted: dict[str, list[Page]]) -> list[Sitting]:
        """Reading through may take half of what the caps leave, so that the rest can still be searched."""
        if self.errand:
            return share_out(self.tools, self.chat, wanted, self.errand, _TOKENS_AN_ERRAND, math.inf)
        calls, tokens, _ = self._spent()
        calls_left, tokens_left = settings.PROOFDESK_MAX_CALLS - calls, settings.PROOFDESK_MAX_TOKENS - tokens
        sittings = share_out(self.tools, self.chat, wanted, None, tokens_left / 2, calls_left)
        return self._within_caps(sittings, calls_each=1)

    def _read(self, sittings: list[Sitting]) -> set[str]:
        """Returns the subjects on which the model replied."""
        outcome = read(self.tools, self.chat, sittings)
        self.proposals += outcome.proposals
        self.failures |= outcome.failures
        self.seen |= {page.id for sitting in sittings if sitting.reads_through for page in sitting.pages}
        searched = {subject for s in sittings if not s.reads_through for subject in s.subjects}
        for inquiry in (inquiry for inquiry in self.inquiries if inquiry.subject in outcome.answered):
            # It cannot know that nothing is left in pages which it has been neither shown nor told of.
            in_the_dark = inquiry.subject not in searched and self._unread(inquiry.subject)
            inquiry.done = inquiry.subject not in outcome.going_on and not in_the_dark
            inquiry.done |= len(self.proposals) >= 2
        return outcome.answered

    def _plan(self, active: list[Inquiry]) -> list[tuple[Inquiry, ResearchStep]]:
        tools, chat = self.tools, self.chat

        def ask(prompt: str) -> ResearchStep | BadReply:
            try:
                return chat.ask("plan a step", prompts.STEP, prompt, ResearchStep)
            except BadReply as failure:
                return failure

        briefings = [
            situation(tools, i.subject, i.errand) | options(tools, i.subject) | {"result": list(i.result)}
            for i in active
        ]
        replies = chat.each(
            ask, [fitted(chat, prompts.STEP, briefing, ResearchStep) for briefing in briefings]
        )
        steps = []
        for inquiry, step in zip(active, replies, strict=True):
            if isinstance(step, Filtered):
                inquiry.done = True
                about = inquiry.subject or "the question"
                self.ws.notify(f"The model provider’s content filter ended the search on {about} early.")
            elif isinstance(step, BadReply):
                self.failures[inquiry.subject] = step
            else:
                plan = f"Question: {step.question} Seeking: {', '.join(step.entities)}. Plan: {step.plan}"
                self.ws.record("plan", plan[:1000], inquiry.subject)
                inquiry.done = step.tool == "stop"
                steps += [] if inquiry.done else [(inquiry, step)]
        return steps

    def _act(self, steps: list[tuple[Inquiry, ResearchStep]]) -> None:
        """A step that gave only leads costs no reading.

        A search whose passages the model never read is forgotten, or a retry would take it for fruitless.
        """
        tools, ws, before = self.tools, self.ws, len(self.ws.searches)
        owed = {inquiry.subject for inquiry, _ in steps}
        try:
            take_steps(tools, steps)
            fresh = {i.subject: [p for p in self._unread(i.subject) if p in i.opened] for i, _ in steps}
            sittings = self._through(fresh)
            whole = {page.id for sitting in sittings for page in sitting.pages}
            for inquiry, _ in steps:
                search_pages(tools, inquiry, [p for p in fresh[inquiry.subject] if p.id not in whole])
                found = of_passages(tools, self.chat, inquiry.subject, inquiry.found, inquiry.errand)
                sittings += [found] if found.sentences else []
            owed = {subject for sitting in sittings for subject in sitting.subjects}
            owed -= self._read(sittings)
        finally:
            ws.searches[before:] = [s for s in ws.searches[before:] if s.on_web or s.subject not in owed]

    def _within_caps(self, work: list[Item], calls_each: int = 2) -> list[Item]:
        while work and not self.errand and (cap := self._cap_passed(calls_each * len(work))):
            work, self.cap = work[:-1], cap
            self.ws.notify(cap)
        return work

    def _spent(self) -> tuple[int, int, float]:
        """Calls, tokens and minutes, since this run began."""
        rounds, (calls, tokens) = self.ws.rounds[self.ws.run_began_after :], self.tools.spent()
        return (
            calls + sum(r.calls for r in rounds),
            tokens + sum(r.tokens for r in rounds),
            (time.monotonic() - self.began + sum(r.seconds for r in rounds)) / 60,
        )

    def _cap_passed(self, more_calls: int) -> str:
        calls, tokens, minutes = self._spent()
        for spent, unit, name in (
            (calls + more_calls, "model calls", "PROOFDESK_MAX_CALLS"),
            (tokens, "tokens", "PROOFDESK_MAX_TOKENS"),
            (minutes, "minutes", "PROOFDESK_MAX_MINUTES"),
        ):
            if spent > (cap := getattr(settings, name)):
                reached = f"its cap of {cap:,} {unit} ({name})"
                return f"Research stopped at {reached}, so its gaps may not be real ones."
        return ""
