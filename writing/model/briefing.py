"""All that a model is shown of an assignment. Nothing reaches a writer's prompt but through this module."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any, TypeVar

from pydantic import BaseModel

from common.brief import Brief
from common.chat import Chat, as_data
from common.errors import ProofdeskError
from research.handoff import Claim, Source
from writing.draft import Draft, Sentence
from writing.evidence import Evidence, document_kind, host, public_name
from writing.model import prompts

Item = TypeVar("Item")
Shape = TypeVar("Shape", bound=BaseModel)
Material = dict[str, Any]

_OLD = timedelta(days=365)
_LISTED = 12


class Briefing:
    def __init__(self, chat: Chat, brief: Brief, evidence: Evidence) -> None:
        self.chat = chat
        self.brief = brief
        self.assignment = assignment(brief)
        self.evidence = evidence
        self.withheld = set(evidence.confidential) if chat.remote else set()
        unseen = any(item.confidential for item in evidence.handoff.coverage)
        self.keeps_secrets = chat.remote and (unseen or bool(self.withheld))

    def may_see(self, sentence: Sentence) -> bool:
        return self.withheld.isdisjoint(sentence.claim_ids)

    def visible(self, claims: Sequence[Claim]) -> list[Claim]:
        return [claim for claim in claims if claim.claim_id not in self.withheld]

    def records(self, claims: Sequence[Claim]) -> list[Material]:
        return [self._record(claim) for claim in self.visible(claims)]

    def summaries(self, claims: Sequence[Claim], words: int) -> list[Material]:
        """Enough of each claim to plan with."""
        return [self._summary(claim, words) for claim in self.visible(claims)]

    def neighbours(self, draft: Draft, sentence: Sentence) -> Material:
        index = draft.sentences.index(sentence)
        sides = {"before": draft.sentences[:index][-1:], "after": draft.sentences[index + 1 : index + 2]}
        return {side: "".join(s.text[:400] for s in near if self.may_see(s)) for side, near in sides.items()}

    def in_view(self, draft: Draft, near: Sequence[Sentence], reach: int | None = None) -> list[Material]:
        """The draft's paragraphs: all of them, or the sentences within `reach` of those `near`."""
        places = [index for index, sentence in enumerate(draft.sentences) if sentence in near]
        wanted = {
            sentence.id
            for index, sentence in enumerate(draft.sentences)
            if self.may_see(sentence) and (reach is None or any(abs(index - p) <= reach for p in places))
        }
        blocks = ([sentence for sentence in block if sentence.id in wanted] for block in draft.blocks())
        return [{block[0].role: {s.id: s.text[:1500] for s in block}} for block in blocks if block]

    def with_draft(
        self, system: str, material: Material, shape: type[BaseModel], draft: Draft, near: Sequence[Sentence]
    ) -> Material:
        """The material, after as much of the draft as there is room for."""
        views = ({"draft": self.in_view(draft, near, reach)} | material for reach in (None, 12, 4, 1))
        return next((view for view in views if self.fits(system, view, shape)), material)

    def background(self) -> Material:
        """Who the parties are, and which documents were not read whole.

        A role may be known only from a confidential document, so beside one a remote model gets no parties.
        """
        evidence, handoff = self.evidence, self.evidence.handoff
        claims = [claim for claim in evidence.usable if claim.claim_id not in evidence.confidential]
        about = {key for claim in claims for key in claim.about}
        speakers = {source.speaker for claim in claims for source in evidence.sources[claim.claim_id]}
        parties = [
            _filled({"name": party.name, "role": party.role, "also_called": party.aliases[:4]})
            for party in handoff.parties
            if not self.keeps_secrets
            and (party.role or party.aliases)
            and (party.party_id in about or party.name in speakers)
        ]
        unread = [
            _filled(
                {"document": (item.title or "")[:100], "read": item.read, "why": (item.detail or "")[:200]}
            )
            for item in handoff.coverage
            if item.read != "whole" and not item.confidential
        ]
        return _filled({"parties": parties[: 2 * _LISTED], "not_read_whole": unread[:_LISTED]})

    def fits(self, system: str, material: Material, shape: type[BaseModel]) -> bool:
        return self.chat.fits(system, as_data(material), shape)

    def most_that_fit(
        self,
        system: str,
        items: Sequence[Item],
        build: Callable[[Sequence[Item]], Material],
        shape: type[Shape],
    ) -> Sequence[Item]:
        """The longest run of the first items whose material fits the model's window."""
        if not self.fits(system, build([]), shape):
            raise ProofdeskError(
                f"The instructions alone overflow the context window of {self.chat.model}. Shorten the style "
                "notes, the outline or the feedback, or use a model with a larger window."
            )
        counts = range(1, len(items) + 1)
        return items[
            : bisect_right(counts, False, key=lambda n: not self.fits(system, build(items[:n]), shape))
        ]

    def ask(
        self,
        purpose: str,
        system: str,
        material: Material,
        shape: type[Shape],
        check: Callable[[Shape], list[str]] | None = None,
    ) -> Shape:
        return self.chat.ask(purpose, system, as_data(material), shape, check=check)

    def _summary(self, claim: Claim, words: int) -> Material:
        text = self.evidence.discreet(claim.claim_text, claim).split()
        opponents = self.evidence.opponents.get(claim.claim_id, [])
        return _filled(
            {
                "id": claim.claim_id,
                "subject": self.evidence.subject(claim),
                "claim": " ".join(text[:words]) + ("…" if len(text) > words else ""),
                "support": "" if claim.support == "direct" else claim.support,
                "conflict_with": [key for key in opponents if key not in self.withheld],
                "responds_to": [key for key in claim.responds_to if key not in self.withheld],
            }
        )

    def _record(self, claim: Claim) -> Material:
        details = {"limitation": claim.limitation, "reasoning": claim.reasoning, "use": claim.allowed_use}
        sources = self.evidence.sources[claim.claim_id]
        details["scope"] = None if any(source.scope == claim.scope for source in sources) else claim.scope
        return self._summary(claim, len(claim.claim_text)) | _filled(
            {name: self.evidence.discreet(text or "", claim) for name, text in details.items()}
            | {"passages": [self._passage(claim, source) for source in sources]}
        )

    def _passage(self, claim: Claim, source: Source) -> Material:
        excerpt = "" if source.excerpt in claim.claim_text else source.excerpt
        if source.confidential:
            return _filled({"document": public_name(source), "excerpt": excerpt})
        read_on = source.retrieved_at.date() if source.retrieved_at else None
        return _filled(
            {
                "document": document_kind(source),
                "title": (source.title or "")[:120],
                "from": self.evidence.publisher(claim, source) or host(source),
                "dated": source.published,
                "old": bool(source.published and read_on and read_on - source.published > _OLD),
                "speaker": source.speaker or claim.speaker,
                "role": source.speaker_role,
                "speaker_uncertain": source.speaker_uncertain,
                "only_quoted_words_are_the_speakers": source.reported,
                "scope": source.scope,
                "lead_in": (source.lead_in or "")[-300:],
                "excerpt": excerpt,
            }
        )


def assignment(brief: Brief) -> Material:
    asked = _filled(brief.model_dump(include={"question", "audience", "tone", "style_notes"}))
    return asked | {"form": prompts.FORMS[brief.form]}


def _filled(material: Material) -> Material:
    return {name: value for name, value in material.items() if value}
