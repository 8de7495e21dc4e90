"""Runs transformer models on the CPU, in batches of like length."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
import transformers

from common.errors import ProofdeskError
from common.local_models.deberta import MAX_TOKENS, PackedDeberta
from common.local_models.files import model_folder

_BATCH_TOKENS = 1024
# No text of 512 tokens is longer, so the tokenizer is spared the rest.
_MAX_CHARACTERS = 8000

Encoding = dict[str, list[int]]


def _precision() -> torch.dtype:
    """bfloat16 doubles the speed of a CPU that has it, and is far slower on one that must emulate it."""
    native = torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()
    return torch.bfloat16 if native else torch.float32


class _Network:
    def __init__(self, name: str, loader: Any) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.name = name
        folder = model_folder(name)
        try:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
            self.model = loader.from_pretrained(folder, dtype="auto").eval().requires_grad_(False)
        except (OSError, ValueError) as error:
            raise ProofdeskError(f"The model {name} could not be loaded: {error}") from error

    def _run(self, forward: Callable[[list[Encoding]], torch.Tensor], *columns: list[str]) -> torch.Tensor:
        """A row for each text, or pair of texts, in the order given."""
        # A lone surrogate, which JSON can carry, is no text to the tokenizer.
        texts = [[t[:_MAX_CHARACTERS].encode(errors="replace").decode() for t in side] for side in columns]
        encoded = self.tokenizer(*texts, truncation=True, max_length=MAX_TOKENS, split_special_tokens=True)
        encodings = [dict(zip(encoded, row, strict=True)) for row in zip(*encoded.values(), strict=True)]
        rows: dict[int, torch.Tensor] = {}
        with torch.inference_mode():
            for batch in _batches([len(encoding["input_ids"]) for encoding in encodings]):
                rows.update(zip(batch, forward([encodings[index] for index in batch]).float(), strict=True))
        return torch.stack([rows[index] for index in range(len(rows))])

    def _padded(self, batch: list[Encoding]) -> Any:
        # bfloat16 prepares a kernel for each new shape. In float32, padding doubles the cost of a word.
        multiple = 8 if self.model.dtype == torch.bfloat16 else None
        return self.tokenizer.pad(batch, pad_to_multiple_of=multiple, return_tensors="pt")


def _batches(lengths: list[int]) -> Iterator[list[int]]:
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(index)
    yield batch


class Classifier(_Network):
    """A cross-encoder: it reads two texts together."""

    def __init__(self, name: str) -> None:
        super().__init__(name, transformers.AutoModelForSequenceClassification)
        self.labels = [label.lower() for _, label in sorted(self.model.config.id2label.items())]
        self.packed = PackedDeberta.suits(self.model)
        self.model = PackedDeberta(self.model, _precision()) if self.packed else self.model.to(_precision())

    def logits(self, pairs: list[tuple[str, str]]) -> list[list[float]]:
        return self._run(self._forward, [pair[0] for pair in pairs], [pair[1] for pair in pairs]).tolist()

    def entailment(self, pairs: list[tuple[str, str]]) -> list[list[float]]:
        """Entailed, neutral, contradicted. A model with two labels never says contradicted."""
        if not any(label.startswith("entail") for label in self.labels):
            raise ProofdeskError(f"The model {self.name} cannot check sentences: it has no entailment label.")
        meanings = [0 if x.startswith("entail") else 2 if x.startswith("contra") else 1 for x in self.labels]
        by_label = torch.tensor(self.logits(pairs)).softmax(-1)
        return torch.zeros(len(pairs), 3).index_add_(1, torch.tensor(meanings), by_label).tolist()

    def _forward(self, batch: list[Encoding]) -> torch.Tensor:
        if self.packed:
            return self.model.logits([encoding["input_ids"] for encoding in batch])
        return self.model(**self._padded(batch)).logits


class Embedder(_Network):
    def __init__(self, name: str) -> None:
        super().__init__(name, transformers.AutoModel)
        self.model.to(_precision())

    def vectors(self, texts: list[str]) -> np.ndarray:
        if not texts:
            return np.zeros((0, self.model.config.hidden_size), dtype=np.float32)
        return torch.nn.functional.normalize(self._run(self._forward, texts), dim=-1).numpy()

    def _forward(self, batch: list[Encoding]) -> torch.Tensor:
        inputs = self._padded(batch)
        return (self.model(**inputs).last_hidden_state.float() * inputs["attention_mask"][..., None]).sum(1)
