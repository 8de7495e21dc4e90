"""The answer-span model: it points at the words of a passage that answer a question, or says that none do."""

from collections.abc import Sequence
from typing import NamedTuple

from django.conf import settings

from common.local_models import Cache, remembered
from common.local_models.sharing import loaded, turn

_PAIRS_A_TURN = 16


class Span(NamedTuple):
    """The likeliest answer in a passage, as offsets into it."""

    start: int
    end: int
    margin: float
    """How far the model prefers it to no answer, as a logit: above zero the passage usually answers."""


def find_answers(pairs: Sequence[tuple[str, str]], cache: Cache | None = None) -> list[Span]:
    """A span for each question and passage. Of a pair over 512 tokens, the longer side is cut."""
    name = settings.PROOFDESK_ANSWER_MODEL

    def compute(missing: list[tuple[str, str]]) -> list[list[float]]:
        from common.local_models.span_reader import SpanReader

        rows = []
        for start in range(0, len(missing), _PAIRS_A_TURN):
            with turn():
                rows += loaded(SpanReader, name).spans(missing[start : start + _PAIRS_A_TURN])
        return rows

    rows = remembered(cache, ["answer", name], pairs, compute)
    return [Span(int(start), int(end), margin) for start, end, margin in rows]
