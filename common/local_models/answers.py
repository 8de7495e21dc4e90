"""The answer-span model: it points at the words of a passage that answer a question, or says that none do."""

from collections.abc import Sequence
from typing import NamedTuple

from django.conf import settings

from common.errors import ProofdeskError
from common.local_models import Cache, remembered
from common.local_models.files import model_folder
from common.local_models.sharing import loaded, turn

_PAIRS_A_TURN = 4
_MAX_CHARACTERS = 4000
_MAX_TOKENS = 512
_LONGEST_ANSWER = 40
_NO_SPAN = -50.0


class Span(NamedTuple):
    """The likeliest answer in a passage, as offsets into it."""

    start: int
    end: int
    margin: float
    """How far the model prefers it to no answer, as a logit: above zero the passage usually answers."""


def find_answers(pairs: Sequence[tuple[str, str]], cache: Cache | None = None) -> list[Span]:
    """A span for each question and passage. Of a pair over 512 tokens, the longer side is cut."""
    name = settings.PROOFDESK_ANSWER_MODEL

    def compute(missing: list[tuple[str, str]]) -> list[Span]:
        ordered = sorted(missing, key=lambda pair: len(pair[0]) + len(pair[1]))
        spans: dict[tuple[str, str], Span] = {}
        for start in range(0, len(ordered), _PAIRS_A_TURN):
            part = ordered[start : start + _PAIRS_A_TURN]
            with turn():
                spans.update(zip(part, loaded(_SpanReader, name).spans(part), strict=True))
        return [spans[pair] for pair in missing]

    return [Span(*row) for row in remembered(cache, ["answer", name], pairs, compute)]


class _SpanReader:
    """torch is imported here, on first use, so that a process that only serves pages never pays for it."""

    def __init__(self, name: str) -> None:
        import transformers

        from common.local_models.networks import _precision

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        folder = model_folder(name)
        try:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
            self.model = transformers.AutoModelForQuestionAnswering.from_pretrained(
                folder, dtype=_precision()
            )
        except (OSError, ValueError) as error:
            raise ProofdeskError(f"The model {name} could not be loaded: {error}") from error

    def spans(self, pairs: list[tuple[str, str]]) -> list[Span]:
        import torch

        # A lone surrogate, which JSON can carry, is no text to the tokenizer.
        questions, passages = (
            [text[:_MAX_CHARACTERS].encode(errors="replace").decode() for text in side]
            for side in zip(*pairs, strict=True)
        )
        encoded = self.tokenizer(
            questions,
            passages,
            truncation=True,
            max_length=_MAX_TOKENS,
            split_special_tokens=True,
            padding=True,
            pad_to_multiple_of=8,
            return_tensors="pt",
        )
        with torch.inference_mode():
            output = self.model(**encoded)
        spans = []
        logits = output.start_logits.float(), output.end_logits.float()
        for encoding, starts, ends in zip(encoded.encodings, *logits, strict=True):
            own = [place for place, side in enumerate(encoding.sequence_ids) if side == 1]
            if not own:
                spans.append(Span(0, 0, _NO_SPAN))
                continue
            scores = starts[own, None] + ends[None, own]
            allowed = torch.ones_like(scores, dtype=torch.bool).triu().tril(_LONGEST_ANSWER)
            first, last = divmod(int(scores.masked_fill(~allowed, -torch.inf).argmax()), len(own))
            margin = round(float(scores[first, last] - starts[0] - ends[0]), 2)
            spans.append(Span(encoding.offsets[own[first]][0], encoding.offsets[own[last]][1], margin))
        return spans
