"""Findings and records, gathered with everything that a screen shows beside them."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from django.contrib.auth.models import User

from editorial.access import allowed
from editorial.actions.decisions import RIGHTS, choices, is_harmless
from editorial.models import Comment, Decision, Piece, Referral
from editorial.review.near_misses import Nearby, nearest_passages
from editorial.review.status import Review
from research.handoff import Claim, Handoff, Source
from research.models import Assignment
from writing.draft import Offer, Sentence
from writing.findings import Finding
from writing.offered_wordings import open_offers

_MOST_IN_VIEW = 2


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
    nearest: list[Nearby]
    comments: list[Comment]
    offers: list[Offer]
    version: str
    """Changes with anything that the card shows."""

    @property
    def in_view(self) -> list[Record]:
        """A matched sentence can cite a dozen passages, which would push its choices off the screen."""
        if self.finding.party:
            return [record for record in self.records if record.claim.responds_to]
        if self.finding.kind != "unsupported":
            return self.records
        marks = self.finding.source_marks
        first = sorted(self.records, key=lambda r: not any(m in s.excerpt for s in r.sources for m in marks))
        return first[:_MOST_IN_VIEW]

    @property
    def folded(self) -> list[Record]:
        in_view = self.in_view
        return [record for record in self.records if record not in in_view]

    @property
    def harmless(self) -> bool:
        return is_harmless(self.finding) and "approve" in self.choices


def records_of(
    assignment: Assignment, handoff: Handoff, only: Iterable[str] | None = None
) -> dict[str, Record]:
    claims, sources, rows = handoff.claims_by_id(), handoff.sources_by_id(), assignment.library_claims
    confirmed = dict(rows.values_list("claim_id", "confirmed_at"))
    records = {}
    for key in claims if only is None else claims.keys() & only:
        record = Record(claims[key], [sources[s] for s in claims[key].source_ids], [], confirmed.get(key))
        records[key] = replace(record, successors=handoff.successors(key)) if record.stale else record
    return records


def choices_for(user: User, review: Review) -> Callable[[Finding], list[Decision.Action]]:
    """Gives what this person can do about a finding now."""
    assignment, handoff = review.piece.assignment, review.revision.handoff_version.handoff
    may = {right: allowed(user, right, assignment) for right in set(RIGHTS.values())}

    def theirs(finding: Finding) -> list[Decision.Action]:
        if review.piece.state == Piece.State.SPIKED or review.referral_for(finding):
            return []
        return [action for action in choices(finding, handoff, assignment) if may[RIGHTS[action]]]

    return theirs


def cards_of(review: Review, user: User) -> list[Card]:
    if not review.findings:
        return []
    piece, evidence = review.piece, review.revision.handoff_version
    cited = {key for finding in review.findings for key in finding.claim_ids}
    records, quoted = (
        records_of(piece.assignment, evidence.handoff, cited),
        _quoted(review.revision.draft.blocks()),
    )
    comments, choices_of = (
        list(piece.comments.order_by("pk").prefetch_related("by")),
        choices_for(user, review),
    )
    cards, offers = [], open_offers(review.revision.draft)
    for finding in review.findings:
        sentences = [quoted[key] for key in finding.sentence_ids]
        behind = [records[key] for key in finding.claim_ids if key in records]
        actions, referral = [action.value for action in choices_of(finding)], review.referral_for(finding)
        nearest = nearest_passages(piece.assignment, finding.gap) if finding.gap else []
        remarks = [comment for comment in comments if comment.sentence_id in finding.sentence_ids]
        offered = [offer for offer in offers if actions and offer.sentence_id in finding.sentence_ids]
        shown = [
            (piece.pk, evidence.created_at, finding.model_dump_json(), actions, referral and referral.pk),
            [(q.sentence.text, q.before, q.after, q.place) for q in sentences],
            [record.confirmed_at and record.confirmed_at.date() for record in behind],
            [each.id for each in nearest] + [comment.pk for comment in remarks],
            [(review.revision.number, offer) for offer in offered],
        ]
        version = hashlib.sha256(ascii(shown).encode()).hexdigest()[:16]
        cards.append(Card(finding, sentences, behind, actions, referral, nearest, remarks, offered, version))
    return cards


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
