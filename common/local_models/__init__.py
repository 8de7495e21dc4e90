"""The small open models that run on this machine: ranking, embedding, entailment and close reading.

torch is imported on first use, so a process that only serves pages never pays for it.
"""

import hashlib
import json
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from django.conf import settings

from common.errors import ProofdeskError
from common.local_models.files import folder_here, model_folder
from common.local_models.sharing import loaded, turn

if TYPE_CHECKING:
    import numpy as np

    from common.local_models.networks import Classifier, Embedder

Item = TypeVar("Item")
Pairs = list[tuple[str, str]]
Rows = list[list[float]]

_PAIRS_A_TURN = 32


class Cache(Protocol):
    """Keeps JSON values under keys of at most 64 characters."""

    def get_many(self, keys: list[str], /) -> dict[str, Any]: ...

    def set_many(self, values: dict[str, Any], /) -> object: ...


class Entailment(NamedTuple):
    """Probabilities that add up to one."""

    entailed: float
    neutral: float
    contradicted: float


def rank(query: str, texts: Sequence[str]) -> list[float]:
    """How well each text answers the query, as a logit: above zero it usually does."""
    return rank_pairs([(query, text) for text in texts])


def rank_pairs(pairs: Sequence[tuple[str, str]], cache: Cache | None = None) -> list[float]:
    name = settings.PROOFDESK_RANKING_MODEL
    compute = _in_turns(lambda part: _classifier(name).logits(part))
    return remembered(cache, ["rank", name], pairs, lambda missing: [row[0] for row in compute(missing)])


def entail(pairs: Sequence[tuple[str, str]], cache: Cache | None = None, model: str = "") -> list[Entailment]:
    """Whether each premise bears out its hypothesis. Of a pair over 512 tokens, the longer side is cut."""
    name = model or settings.PROOFDESK_ENTAILMENT_MODEL
    compute = _in_turns(lambda part: _classifier(name).entailment(part))
    return [Entailment(*row) for row in remembered(cache, ["entail", name], pairs, compute)]


def close_reading_model() -> str:
    """The larger entailment model. Empty if it is off, or is not on this machine."""
    name = settings.PROOFDESK_CLOSE_READING_MODEL
    return name if name.lower() != "off" and folder_here(name) else ""


def embed(texts: Sequence[str]) -> "np.ndarray":
    """A row of unit length for each text."""
    with turn():
        return _embedder(settings.PROOFDESK_EMBEDDING_MODEL).vectors(list(texts))


def remembered(
    cache: Cache | None, purpose: list[str], items: Sequence[Item], compute: Callable[[list[Item]], list[Any]]
) -> list[Any]:
    """A result for each item, computing together, and once each, those that the cache lacks."""
    keys = [hashlib.sha256(json.dumps([purpose, item]).encode()).hexdigest() for item in items]
    known = dict(cache.get_many(keys)) if cache is not None and keys else {}
    if missing := {key: item for key, item in zip(keys, items, strict=True) if key not in known}:
        fresh = dict(zip(missing, compute(list(missing.values())), strict=True))
        if cache is not None:
            cache.set_many(fresh)
        known.update(fresh)
    return [known[key] for key in keys]


def download_models() -> None:
    """Fetches the models that are not here yet, showing progress on standard error."""
    model_folder(settings.PROOFDESK_RANKING_MODEL)
    model_folder(settings.PROOFDESK_EMBEDDING_MODEL)
    model_folder(settings.PROOFDESK_ANSWER_MODEL)
    model_folder(settings.PROOFDESK_ENTAILMENT_MODEL)
    if settings.PROOFDESK_CLOSE_READING_MODEL.lower() != "off":
        try:
            model_folder(settings.PROOFDESK_CLOSE_READING_MODEL)
        except ProofdeskError as error:
            print(
                f"Warning: {error} Until then, reworded sentences are checked by the smaller model, which "
                "misses more. PROOFDESK_CLOSE_READING_MODEL=off accepts that.",
                file=sys.stderr,
            )


def load_models() -> None:
    """Loads the models that every assignment needs, so that the first does not wait for them."""
    with turn():
        _classifier(settings.PROOFDESK_RANKING_MODEL)
        _embedder(settings.PROOFDESK_EMBEDDING_MODEL)
        _classifier(settings.PROOFDESK_ENTAILMENT_MODEL)


def _in_turns(run: Callable[[Pairs], Rows]) -> Callable[[Pairs], Rows]:
    """A few pairs of like length at a time, so that long research does not hold up an editor's check."""

    def compute(pairs: Pairs) -> Rows:
        ordered = sorted(pairs, key=lambda pair: len(pair[0]) + len(pair[1]))
        rows: dict[tuple[str, ...], list[float]] = {}
        for start in range(0, len(ordered), _PAIRS_A_TURN):
            part = ordered[start : start + _PAIRS_A_TURN]
            with turn():
                rows.update(zip(map(tuple, part), run(part), strict=True))
        return [rows[tuple(pair)] for pair in pairs]

    return compute


def _classifier(name: str) -> "Classifier":
    from common.local_models.networks import Classifier

    return loaded(Classifier, name)


def _embedder(name: str) -> "Embedder":
    from common.local_models.networks import Embedder

    return loaded(Embedder, name)
