"""All that a model is shown of an assignment. Nothing reaches a writer's prompt but through this module."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel

from common.brief import Brief
from common.chat import Chat, as_data
from common.errors import ProofdeskError
from research.handoff import Claim, Source
from writing.draft import Draft, Sentence
from writing.evidence import Evidence, document_kind, host, public_name

Item = TypeVar("Item")
Shape = TypeVar("Shape", bound=BaseModel)
Material = dict[str, Any]


class Briefing:
    def __init__(self, chat: Chat, brief: Brief, evidence: Evidence) -> None:
        self.chat = chat
        self.brief = brief
        self.assignment = assignment(brief)
        self.evidence = evidence
        self.withheld = set(evidence.confidential) if chat.remote else set()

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
            }
        )

    def _record(self, claim: Claim) -> Material:
        details = {"limitation": claim.limitation, "reasoning": claim.reasoning, "use": claim.allowed_use}
        return self._summary(claim, len(claim.claim_text)) | _filled(
            {name: self.evidence.discreet(text or "", claim) for name, text in details.items()}
            | {"passages": [self._passage(claim, source) for source in self.evidence.sources[claim.claim_id]]}
        )

    def _passage(self, claim: Claim, source: Source) -> Material:
        excerpt = "" if source.excerpt in claim.claim_text else source.excerpt
        if source.confidential:
            return _filled({"document": public_name(source), "excerpt": excerpt})
        publisher = self.evidence.publisher(claim, source) or host(source)
        named = {"document": document_kind(source), "from": publisher, "speaker": source.speaker}
        return _filled(named | {"dated": source.published, "excerpt": excerpt})


def assignment(brief: Brief) -> Material:
    return _filled(brief.model_dump(include={"question", "form", "audience", "tone", "style_notes"}))


def _filled(material: Material) -> Material:
    return {name: value for name, value in material.items() if value}
