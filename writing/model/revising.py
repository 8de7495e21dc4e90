"""A model's revision: one call finds the region, code bounds it, and another call patches inside it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from pydantic import BaseModel

from common.chat import BadReply
from common.english.tokens import stems
from research.handoff import Claim
from writing.draft import Draft, Role, Sentence
from writing.feedback import Feedback, may_drop
from writing.framing.limitations import is_limitation
from writing.layout import inserting, replacing
from writing.model import prompts
from writing.model.briefing import Briefing, Material
from writing.model.replies import Location, Revision, Step, lines_from
from writing.patches import (
    Delete,
    Insert,
    Move,
    Operation,
    Patch,
    PatchRefused,
    Region,
    apply_patch,
    plain_text,
    section_of,
)
from writing.tables import belonging_to

_LARGEST_SHARE = 1 / 3
_SMALL_REGION = 3
_TOKENS_A_STEP = 120
_SPARE_CLAIMS = 40


def revise_by_model(
    draft: Draft, feedback: Feedback, reach: list[Sentence], briefing: Briefing
) -> tuple[Draft, str]:
    """`reach` is as far as code allows this feedback to go."""
    visible = [sentence for sentence in reach if briefing.may_see(sentence)]
    region = visible if len(visible) == 1 else _locate(draft, feedback, visible, briefing)
    notes = [] if region else ["The reviser found no sentence that the feedback is about."]
    if len(visible) < len(reach):
        notes.append("Sentences that rest on a confidential source were not shown to the model.")
    patcher = _Patcher(draft, feedback, briefing)
    most = max(briefing.chat.reply_room // _TOKENS_A_STEP, 1)
    for batch in _batches(region, patcher.material, prompts.REVISE, Revision, briefing, most):
        patcher.patch(batch)
    if patcher.refused:
        notes.append(f"Changes refused because the feedback did not concern them: {patcher.refused}.")
    return patcher.draft, " ".join(dict.fromkeys(filter(None, [*patcher.notes, *notes])))


def _locate(
    draft: Draft, feedback: Feedback, sentences: list[Sentence], briefing: Briefing
) -> list[Sentence]:
    def material(batch: Sequence[Sentence]) -> Material:
        return {"feedback": feedback.text, "sentences": [_shown(sentence, 600) for sentence in batch]}

    def ask(batch: Sequence[Sentence]) -> list[Sentence]:
        named = briefing.ask("find the region", prompts.LOCATE, material(batch), Location).sentence_ids
        return [sentence for sentence in batch if sentence.id in named]

    batches = _batches(sentences, material, prompts.LOCATE, Location, briefing, len(sentences))
    region = [sentence for found in briefing.chat.each(ask, batches) for sentence in found]
    most = max(round(len(draft.sentences) * _LARGEST_SHARE), _SMALL_REGION)
    in_one_section = bool(region) and region[-1] in section_of(draft, region[0])
    if (
        feedback.scope == "piece"
        and len(region) > most
        and not (in_one_section and len(draft.sections()) > 2)
    ):
        raise PatchRefused(
            f"The reviser wanted to change {len(region)} of the {len(draft.sentences)} sentences, and one "
            f"round of feedback may change {most}. Give the feedback a section at a time, or ask for a whole "
            "rewrite."
        )
    return region


def _batches(
    sentences: Sequence[Sentence],
    material: Callable[[Sequence[Sentence]], Material],
    system: str,
    shape: type[BaseModel],
    briefing: Briefing,
    most: int,
) -> Iterator[Sequence[Sentence]]:
    while sentences:
        batch = briefing.most_that_fit(system, sentences[:most], material, shape)
        if not batch:
            raise PatchRefused(
                f"Sentence {sentences[0].id} and its passages overflow the model’s window. Edit it."
            )
        yield batch
        sentences = sentences[len(batch) :]


def _shown(sentence: Sentence, characters: int | None = None) -> Material:
    shown = {"id": sentence.id, "text": sentence.text[:characters], "claim_ids": sentence.claim_ids}
    return shown if sentence.role == "body" else {**shown, "role": sentence.role}


class _Patcher:
    """Asks for patches and applies what lies inside their region. The rest of a reply is refused."""

    def __init__(self, draft: Draft, feedback: Feedback, briefing: Briefing) -> None:
        self.draft, self.feedback, self.briefing = draft, feedback, briefing
        self.evidence = briefing.evidence
        self.reorders = feedback.scope != "sentence" and feedback.asks_to_reorder
        self.notes: list[str] = []
        self.refused = 0

    def material(self, region: Sequence[Sentence], spare: Sequence[Claim] = ()) -> Material:
        cited = self.evidence.known([key for sentence in region for key in sentence.claim_ids])
        material: Material = {
            "brief": self.briefing.assignment,
            "feedback": self.feedback.text,
            "sentences": [_shown(sentence) for sentence in region],
            "may_drop": sorted(may_drop(self.feedback, list(region), self.evidence)),
            "records": self.briefing.records([*cited, *(claim for claim in spare if claim not in cited)]),
        }
        if self.reorders:
            titles = (s for s in self.draft.sentences if s.role in ("headline", "heading"))
            material["headings"] = [_shown(title, 60) for title in titles if self.briefing.may_see(title)]
        return material

    def patch(self, region: Sequence[Sentence]) -> None:
        briefing, spare = self.briefing, self._spare_claims(region)
        first = briefing.most_that_fit(prompts.REVISE, spare[:2], partial(self.material, region), Revision)
        in_view = briefing.with_draft(
            prompts.REVISE, self.material(region, first), Revision, self.draft, region
        )

        def material(claims: Sequence[Claim]) -> Material:
            return in_view | self.material(region, claims)

        shown = briefing.most_that_fit(prompts.REVISE, spare, material, Revision)
        refusals: list[str] = []

        def check(reply: Revision) -> list[str]:
            try:
                self._applied(reply, region)
            except PatchRefused as refusal:
                refusals.append(str(refusal))
                return refusals[-1:]
            return []

        try:
            reply = briefing.ask("revise", prompts.REVISE, material(shown), Revision, check)
        except BadReply:
            if not refusals:
                raise
            raise PatchRefused(
                f"The reviser’s patch was refused, and the draft is unchanged. {refusals[-1]}"
            ) from None
        self.draft, refused = self._applied(reply, region)
        self.refused += refused
        self.notes.append(plain_text(reply.note)[:400])

    def _spare_claims(self, region: Sequence[Sentence]) -> list[Claim]:
        """Other claims that the feedback may call for: those it names, then those that share its words."""
        wanted = set(stems(self.feedback.text))
        subjects = {self.evidence.subject(c) for s in region for c in self.evidence.known(s.claim_ids)}
        told = set(self.draft.cited_claim_ids())

        def relevance(claim: Claim) -> tuple[bool, int, bool]:
            subject = self.evidence.subject(claim)
            shared = len(wanted.intersection(stems(f"{subject} {claim.claim_text}"))) + (subject in subjects)
            return claim.claim_id in self.feedback.claim_ids, shared, claim.claim_id not in told

        return sorted(self.briefing.visible(self.evidence.usable), key=relevance, reverse=True)[
            :_SPARE_CLAIMS
        ]

    def _applied(self, reply: Revision, region: Sequence[Sentence]) -> tuple[Draft, int]:
        """The patched draft, and how many of the reply's steps reached outside the region."""
        ids = {sentence.id for sentence in region}
        inside = [step for step in reply.operations if self._is_inside(step, ids)]
        droppable = may_drop(self.feedback, list(region), self.evidence)
        operations = [op for step in inside if step.action != "move" for op in self._operations(step)]
        cut = belonging_to(self.draft, {op.id for op in operations if isinstance(op, Delete)})
        droppable |= self._cited_elsewhere(cut, {step.id for step in inside if step.action == "replace"})
        moves = [
            Move(s.id, s.after or None, s.starts != "nothing")
            for s in inside
            if s.action == "move" and s.id not in cut
        ]
        # A move changes no words, so its anchor, and the section that a heading carries, may lie anywhere.
        draft = apply_patch(self.draft, Patch(moves), Region(self.draft.by_id()))
        draft = apply_patch(draft, Patch([*operations, *map(Delete, cut)]), Region(ids | cut, droppable))
        return draft, len(reply.operations) - len(inside)

    def _cited_elsewhere(self, cut: set[str], reworded: set[str]) -> set[str]:
        """The citations of the sentences being cut which the prose that is left alone still has."""
        lost = {key for s in self.draft.sentences if s.id in cut for key in s.claim_ids}
        kept = (s for s in self.draft.sentences if s.role == "body" and s.id not in cut | reworded)
        return lost.intersection(
            key for s in kept if not is_limitation(s, self.evidence) for key in s.claim_ids
        )

    def _is_inside(self, step: Step, ids: set[str]) -> bool:
        if step.action == "move":
            return step.id in ids and (step.after in ids or self.feedback.asks_to_reorder)
        return (step.after if step.action == "insert" else step.id) in ids

    def _operations(self, step: Step) -> list[Operation]:
        if step.action == "delete":
            return [Delete(step.id)]
        if step.action == "insert":
            role: Role = "heading" if step.starts == "heading" else "body"
        else:
            role = next((s.role for s in self.draft.sentences if s.id == step.id), "body")
        lines = lines_from([step], self.evidence.handoff, role)
        if not lines:
            raise PatchRefused("A new sentence cannot be blank.")
        if step.action == "replace":
            return replacing(step.id, lines)
        first, *rest = lines
        opening = Insert(
            step.after, first.text, first.claim_ids, role, step.starts != "nothing", first.question
        )
        return [opening, *inserting(step.after, rest)]
