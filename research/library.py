"""The newsroom's claims, searchable across assignments."""

import re
from collections.abc import Collection
from functools import reduce
from operator import or_

from django.db import connection
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL
from django.utils import timezone

from common import stored
from common.english.lexicon import FUNCTION_WORDS
from common.english.tokens import folded
from common.stored_model_work import storable
from common.urls import is_web
from research.handoff import Claim, Handoff, Source
from research.models import Assignment, LibraryClaim

_MOST_TERMS = 12
_CANDIDATES = 300
_MATCHING = {
    "sqlite": "SELECT rowid FROM library_search WHERE library_search MATCH %s",
    "postgresql": "SELECT id FROM research_libraryclaim "
    "WHERE to_tsvector('english', search_text) @@ plainto_tsquery('english', %s)",
}


def index_claims(assignment: Assignment, handoff: Handoff) -> None:
    """Make the assignment's rows match its latest handoff."""
    confirmed = dict(assignment.library_claims.values_list("claim_id", "confirmed_at"))
    assignment.library_claims.all().delete()
    cited, stale = handoff.sources_by_claim(), handoff.stale_claim_ids()
    rows = []
    for claim in handoff.claims:
        source, *others = cited[claim.claim_id]
        public = is_web(source.url) and not (others or assignment.confidential)
        captured_at = None if assignment.mode == Assignment.Mode.IMPORT else source.retrieved_at
        words = [claim.subject, source.publisher, source.speaker, claim.claim_text, source.excerpt]
        row = LibraryClaim(
            assignment=assignment,
            claim_id=claim.claim_id,
            search_text=storable(" ".join(filter(None, words))).casefold(),
            claim_json=stored.dump(claim),
            source_json=stored.dump(source, exclude={"context"}),
            stale=claim.claim_id in stale,
            reusable=public and claim.claim_id not in stale,
            confirmed_at=confirmed.get(claim.claim_id, captured_at),
        )
        rows.append(row)
    LibraryClaim.objects.bulk_create(rows)


def confirm_claims(assignment: Assignment, handoff: Handoff, source_ids: Collection[str]) -> None:
    """Note the time on each claim whose sources were all found unchanged."""
    whole = [claim.claim_id for claim in handoff.claims if all(key in source_ids for key in claim.source_ids)]
    assignment.library_claims.filter(claim_id__in=whole).update(confirmed_at=timezone.now())


def search_claims(query: str) -> QuerySet[LibraryClaim]:
    """Claims that hold every word of the query, in any of its forms, newest first."""
    terms, rows = _terms(query), LibraryClaim.objects.order_by("-pk")
    terms = [term for term in terms if term not in FUNCTION_WORDS] or terms
    # The index finds whole words, which some scripts do not mark.
    rows = rows.filter(*(Q(search_text__contains=term) for term in terms if not folded(term).isascii()))
    if words := " ".join(f'"{term}"' for term in terms if folded(term).isascii()):
        rows = rows.filter(pk__in=RawSQL(_MATCHING[connection.vendor], [words]))
    return rows


def reusable_claims(query: str, limit: int, *, apart_from: Assignment) -> list[tuple[Claim, Source]]:
    """Of the newest claims that share a word with the query, those that share the most."""
    terms = _terms(query)
    telling = [term for term in terms if len(term) > 3] or terms
    if not telling:
        return []
    rows = (
        LibraryClaim.objects.filter(reduce(or_, (Q(search_text__contains=t) for t in telling)), reusable=True)
        .exclude(assignment=apart_from)
        .order_by("-pk")[:_CANDIDATES]
    )
    best = sorted(rows, key=lambda row: -sum(term in row.search_text for term in terms))[:limit]
    return [(stored.load(Claim, r.claim_json), stored.load(Source, r.source_json)) for r in best]


def _terms(query: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"[^\W_]+", query.casefold())))[:_MOST_TERMS]
