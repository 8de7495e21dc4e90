"""Finds the sentences and cells that further research has overtaken, and offers new wording for each."""

from collections.abc import Iterator

from common.brief import Brief
from common.local_models import Cache
from research.handoff import Claim, Handoff
from writing.draft import NOT_ESTABLISHED, Draft, Offer, Sentence
from writing.evidence import Evidence
from writing.framing.gaps import gap_sentences, gaps_in
from writing.framing.labels import NOT_REPORTED
from writing.framing.scope import is_scope, matched_sentence, stated_count
from writing.layout import Line
from writing.local.comparison import Comparison
from writing.local.selection import units
from writing.local.wording import Narrator
from writing.offered_wordings import offer, with_offers
from writing.tidying import claims_for

_MOST_ANSWERS = 2


def offer_updates(
    draft: Draft, old: Handoff, new: Handoff, brief: Brief, *, cache: Cache | None = None
) -> Draft:
    """The same sentences, with the offers."""
    offers = list(_Updates(draft, old, new, brief, cache).offers())
    return with_offers(draft, offers) if offers else draft


class _Updates:
    def __init__(self, draft: Draft, old: Handoff, new: Handoff, brief: Brief, cache: Cache | None) -> None:
        self.draft, self.brief = draft, brief
        self.before, self.after = Evidence(old, brief.subjects), Evidence(new, brief.subjects)
        self.comparison = Comparison(brief, self.after, cache)
        self.told = draft.told_claim_ids()
        self.fresh = [claim for claim in self.after.usable if claim.claim_id not in self.before.claims]

    def offers(self) -> Iterator[Offer]:
        for sentence in self.draft.sentences:
            if sentence.role == "cell":
                yield from self._cell(sentence)
            elif sentence.role == "body":
                yield from self._superseded(sentence) if sentence.claim_ids else self._closing(sentence)

    def _cell(self, cell: Sentence) -> Iterator[Offer]:
        fresh = [claim for claim in claims_for(cell, self.draft, self.after) if claim in self.fresh]
        direct = [claim for claim in fresh if claim.support == "direct"]
        cited = self.after.known(cell.claim_ids)
        if fresh and cell.text in (NOT_ESTABLISHED, NOT_REPORTED):
            yield offer(
                cell, [self.comparison.cell(direct or fresh, self.told)], "Research has found an answer."
            )
        elif direct and cited and all(claim.support != "direct" for claim in cited):
            yield offer(
                cell, [self.comparison.cell(direct, self.told)], "Research has found a fuller answer."
            )

    def _superseded(self, sentence: Sentence) -> Iterator[Offer]:
        """A changed passage is left to its stale finding."""
        usable = [claim for claim in self.after.known(sentence.claim_ids) if claim in self.after.usable]
        heirs = {c.claim_id: [heir for heir in self.fresh if c.claim_id in heir.replaces] for c in usable}
        if any(heirs.values()):
            claims = [heir for claim in usable for heir in heirs[claim.claim_id] or [claim]]
            lines = Narrator(self.after).paragraph(claims)
            yield offer(sentence, lines, "Research has found a passage that takes this one’s place.")

    def _closing(self, sentence: Sentence) -> Iterator[Offer]:
        text, handoff = sentence.text, self.after.handoff
        if is_scope(text, self.before) and not is_scope(text, self.after):
            recount = matched_sentence(self.after, self.told) if stated_count(text) else ""
            yield offer(sentence, [Line(recount)] if recount else [], "Research has read more since.")
        stated = gaps_in(text, self.before, self.brief)
        if not stated or gaps_in(text, self.after, self.brief):
            return
        still_open = [gap for gap in stated if gap in handoff.coverage_gaps]
        remaining = gap_sentences(self.brief, handoff, only=still_open)
        answers = [claim for gap in stated if gap not in still_open for claim in self._answers(gap)]
        claims = self.after.known([claim.claim_id for claim in answers if claim.claim_id not in self.told])
        adds = [line for unit in units(claims, self.after) for line in Narrator(self.after).paragraph(unit)]
        reason = "Research has since found an answer." if answers else "Research no longer records this gap."
        yield offer(sentence, map(Line, remaining), reason, adds)

    def _answers(self, gap: str) -> list[Claim]:
        search = next((search for search in self.before.handoff.searches if search.gap == gap), None)
        named = [name for name in self.after.subjects if name in gap.partition("“")[0]]
        subjects = [search.subject] if search and search.subject else named
        about = [c for c in self.fresh if not c.lead and (not subjects or self.after.subject(c) in subjects)]
        best = ([claim for claim in about if search and claim.topic == search.topic] or about)[:_MOST_ANSWERS]
        return best + self.after.known([key for claim in best for key in self.after.companions(claim)])
