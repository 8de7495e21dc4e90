"""What other pages show of fairness."""

from typing import Any

from django import template
from django.contrib.auth.models import User

from editorial.fairness import no_comment, terms
from editorial.fairness.models import Record, Request
from editorial.fairness.standing import Fairness, legal_of, records_bearing_on
from editorial.models import Piece, Revision
from writing.draft import Sentence

register = template.Library()
register.filter("moment", no_comment.moment)


@register.filter
def named_to(record: Record, user: User) -> bool:
    return terms.may_know_name(user, record)


@register.filter
def open_to(record: Record, user: User) -> bool:
    return terms.may_read_words(user, record)


@register.inclusion_tag("fairness/_notices.html")
def fairness_notices(piece: Piece, revision: Revision, standing: Fairness | None = None) -> dict[str, Any]:
    standing = standing or Fairness(piece, revision)
    return {
        "piece": piece,
        "awaited": standing.awaited(),
        "unplaced": [sentence for case in standing.cases if not case.party for sentence in case.sentences],
        "dismissed": standing.dismissed,
        "legal": legal_of(piece, revision),
    }


@register.simple_tag
def requests_behind(piece: Piece, revision: Revision, sentence: Sentence) -> list[Request]:
    standing = Fairness(piece, revision)
    return [row for party in standing.asked_in(sentence) for row in standing.requests_to(party)]


@register.simple_tag
def records_behind(piece: Piece, revision: Revision, sentence: Sentence) -> list[Record]:
    """Those whose evidence does not tell all: a name that is kept out of it, or a note off the record."""
    if not piece.assignment.confidential:
        return []
    cited = revision.handoff_version.handoff.sources_by_claim()
    addresses = {source.url for key in sentence.claim_ids for source in cited.get(key, [])}
    return [
        record
        for record in records_bearing_on(piece)
        if (record.terms == Record.Terms.OFF and record.sentence_id == sentence.id)
        or (record.terms == Record.Terms.BACKGROUND and terms.address_of(record) in addresses)
    ]
