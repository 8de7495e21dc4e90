"""Runs an extractive question-answering model."""

import torch
import transformers

from common.local_models.networks import Encoding, _Network, _precision

_LONGEST_ANSWER = 40
_NO_SPAN = -50.0


class SpanReader(_Network):
    def __init__(self, name: str) -> None:
        super().__init__(name, transformers.AutoModelForQuestionAnswering)
        self.model.to(_precision())

    def spans(self, pairs: list[tuple[str, str]]) -> list[list[float]]:
        """For each question and passage: where the best answer starts and ends, and its lead over none."""
        questions, passages = (
            [text[:4000].encode(errors="replace").decode() for text in side]
            for side in zip(*pairs, strict=True)
        )
        encoded = self.tokenizer(
            questions, passages, truncation=True, max_length=512, split_special_tokens=True
        )
        logits = self._run(self._forward, questions, passages)
        rows = []
        for encoding, (starts, ends) in zip(encoded.encodings, logits, strict=True):
            own = [place for place, side in enumerate(encoding.sequence_ids) if side == 1]
            if not own:
                rows.append([0, 0, _NO_SPAN])
                continue
            scores = starts[own, None] + ends[None, own]
            allowed = torch.ones_like(scores, dtype=torch.bool).triu().tril(_LONGEST_ANSWER)
            first, last = divmod(int(scores.masked_fill(~allowed, -torch.inf).argmax()), len(own))
            margin = float(scores[first, last] - starts[0] - ends[0])
            rows.append([encoding.offsets[own[first]][0], encoding.offsets[own[last]][1], round(margin, 2)])
        return rows

    def _forward(self, batch: list[Encoding]) -> torch.Tensor:
        output = self.model(**self._padded(batch))
        logits = torch.stack([output.start_logits, output.end_logits], dim=1)
        return torch.nn.functional.pad(logits, (0, 512 - logits.shape[-1]))
