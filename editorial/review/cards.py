"""Findings and records, gathered with everything that a screen shows beside them."""

from dataclasses import dataclass
from datetime import datetime

from django.contrib.auth.models import User

from editorial.access import allowed
from editorial.actions.decisions import RIGHTS, choices
from editorial.models import Referral
from editorial.review.choice_labels import Offer, offers_for
from editorial.review.status import Review
from research.handoff import Claim, Handoff, Source
from research.models import Assignment
from writing.draft import Sentence
from writing.findings import Finding


@dataclass(frozen=True)
class Record:
    claim: Claim
    sources: list[Source]
    successors: list[Claim]
    confirmed_at: datetime | None

    @property
    def stale(self) -> bool:
        return any(source.access_status != "available" for source in self.sources)


@dataclass(frozen=True)
class Quoted:
    """A sentence with its neighbours or, for a table cell, its row and column."""

    sentence: Sentence
    before: str = ""
    after: str = ""
    place: str = ""


@dataclass(frozen=True)
class Card:
    finding: Finding
    quoted: list[Quoted]
    records: list[Record]
    choices: list[str]
    referral: Referral | None

    @property
    def offers(self) -> list[Offer]:
        return offers_for(self.finding, self.choices)


def records_of(assignment: Assignment, handoff: Handoff) -> dict[str, Record]:
    confirmed = dict(assignment.library_claims.values_list("claim_id", "confirmed_at"))
    sources, stale = handoff.sources_by_claim(), handoff.stale_claim_ids()
    return {
        key: Record(claim, sources[key], handoff.successors(key) if key in stale else [], confirmed.get(key))
        for key, claim in handoff.claims_by_id().items()
    }


def cards_of(review: Review, user: User) -> list[Card]:
    """In the draft's order, with only the choices that this user has."""
    assignment, draft = review.piece.assignment, review.revision.draft
    handoff = review.revision.handoff_version.handoff
    records, quoted = records_of(assignment, handoff), _quoted(draft.blocks())
    order = {key: index for index, key in enumerate(quoted)}
    return [
        Card(
            finding,
            [quoted[key] for key in finding.sentence_ids],
            [records[key] for key in finding.claim_ids if key in records],
            [c.value for c in choices(finding, handoff, assignment) if allowed(user, RIGHTS[c], assignment)],
            review.referral_for(finding),
        )
        for finding in sorted(review.findings, key=lambda finding: order[finding.sentence_ids[0]])
    ]


def _quoted(blocks: list[list[Sentence]]) -> dict[str, Quoted]:
    quoted, columns, heading = {}, [], ""
    for block in blocks:
        texts = [sentence.text for sentence in block]
        if block[0].role == "column":
            columns = texts
        for index, sentence in enumerate(block):
            if sentence.role == "body":
                before, after = " ".join(texts[:index][-1:]), " ".join(texts[index + 1 : index + 2])
                quoted[sentence.id] = Quoted(sentence, before, after, heading)
            elif sentence.role == "cell":
                quoted[sentence.id] = Quoted(
                    sentence, place=" › ".join(["Table", texts[0], *columns[index : index + 1]])
                )
            else:
                quoted[sentence.id] = Quoted(sentence, place=sentence.role.capitalize())
        if block[0].role == "heading":
            heading = texts[0]
    return quoted
