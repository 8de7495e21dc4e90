"""Finding approved sentences from words as they were published."""

import html
import re

from django.db.models import Exists, F, OuterRef, Q, QuerySet, TextField, Value
from django.db.models.functions import Coalesce, Length

from common.english.sentences import split_sentences
from common.english.tokens import flat, tokens
from editorial.admin.base import MAX_SEARCH_WORDS, without_footnote_marks
from editorial.models import Approval, Wording

MAX_QUERY = 5000
_MOST_SENTENCES = 10
_SHORTEST_WHOLE = 15
"""Letters. A shorter sentence, such as a row's label, would be found inside almost any paragraph."""
_RECORD_IDS = re.compile(r"\bC[-–‑]\d+\b", re.IGNORECASE)


def approved_wordings(query: str) -> QuerySet[Wording]:
    """Those that hold every word of one of the query's sentences, or stand whole in it. Newest first.

    A query of nothing but record ids finds the sentences that cite them.
    """
    query = html.unescape(query[:MAX_QUERY])
    text = without_footnote_marks(_RECORD_IDS.sub(" ", query))
    found = Q(pk__in=[])
    if tokens(text):
        found = Q(pasted__contains=F("search_text"), letters__gte=_SHORTEST_WHOLE)
        sentences = [words for sentence in split_sentences(text) if (words := tokens(sentence))]
        for words in [words for words in sentences if len(words) > 2][:_MOST_SENTENCES] or [tokens(text)]:
            found |= Q(*(Q(search_text__contains=word) for word in words[:MAX_SEARCH_WORDS]))
    elif ids := _RECORD_IDS.findall(query):
        found = Q(citations__claim_id__in=[f"C-{key[2:]}" for key in ids])
    approved = Approval.objects.filter(
        revision__piece=OuterRef("piece"),
        revision__number__gte=OuterRef("since"),
        revision__number__lt=Coalesce(
            OuterRef("until"), 2**31 - 1, output_field=Wording._meta.get_field("until")
        ),
    )
    rows = Wording.objects.alias(pasted=Value(flat(text), TextField()), letters=Length("search_text"))
    return rows.filter(found, Exists(approved)).distinct().order_by("-piece_id", "-since", "pk")
