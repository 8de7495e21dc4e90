"""DeBERTa-v3's forward pass, with the same arithmetic as transformers' and less of it.

The relative positions are projected once, not for every batch, and only the distances that a text has
are multiplied. Texts lie end to end without padding. The last layer computes only the token that the
classifier reads.
"""

from typing import Any

import torch
from torch.nn.functional import gelu, linear, scaled_dot_product_attention
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

MAX_TOKENS = 512
_WIDEST_CONVERTED = 768


class PackedDeberta:
    @staticmethod
    def suits(model: Any) -> bool:
        config = model.config
        return (
            config.model_type == "deberta-v2"
            and config.hidden_act == "gelu"
            and sorted(config.pos_att_type or []) == ["c2p", "p2c"]
            and getattr(config, "share_att_key", False)
            and getattr(config, "position_buckets", 0) > 0
            and not (config.position_biased_input or config.type_vocab_size)
            and model.deberta.encoder.conv is None
            and model.deberta.embeddings.embed_proj is None
        )

    def __init__(self, model: Any, precision: torch.dtype) -> None:
        # The vocabulary is half of the weights, and stays as small as it was stored.
        self.words = model.deberta.embeddings.word_embeddings
        self.first_norm = model.deberta.embeddings.LayerNorm.float()
        self.pooler, self.classifier = model.pooler.float(), model.classifier.float()
        encoder = model.deberta.encoder
        span = encoder.position_buckets
        distances = torch.arange(1 - MAX_TOKENS, MAX_TOKENS)
        buckets = make_log_bucket_position(distances, span, encoder.max_relative_positions).long()
        encoder.rel_embeddings.float()
        if hasattr(encoder, "LayerNorm"):
            encoder.LayerNorm.float()
        positions = encoder.get_rel_embedding().to(precision)
        rows = (buckets + span).clamp(0, 2 * span - 1)
        self.layers = [_Layer(layer, positions, rows, precision) for layer in encoder.layer]

    def logits(self, texts: list[list[int]]) -> torch.Tensor:
        lengths = [len(text) for text in texts]
        states = self.first_norm(
            self.words(torch.tensor([token for text in texts for token in text])).float()
        )
        for layer in self.layers:
            states = layer.forward(states, lengths, first_only=layer is self.layers[-1])
        return self.classifier(self.pooler(states[:, None]))


class _Linear:
    """A large model's weights stay as stored, in half the memory, and are converted for each batch."""

    def __init__(self, module: torch.nn.Linear, precision: torch.dtype) -> None:
        is_large = min(module.weight.shape) > _WIDEST_CONVERTED
        self.module = module if is_large else module.to(precision)

    def __call__(self, inputs: torch.Tensor) -> torch.Tensor:
        return linear(inputs, self.module.weight.to(inputs.dtype), self.module.bias.to(inputs.dtype))


class _Layer:
    """Multiplies in the given precision, but adds and normalises in float32."""

    def __init__(
        self, layer: Any, positions: torch.Tensor, rows: torch.Tensor, precision: torch.dtype
    ) -> None:
        attention = layer.attention.self
        self.precision, self.heads = precision, attention.num_attention_heads
        self.scale = (3 * attention.attention_head_size) ** -0.5
        self.attended_norm = layer.attention.output.LayerNorm.float()
        self.output_norm = layer.output.LayerNorm.float()
        self.query, self.key, self.value, self.merge, self.widen, self.narrow = (
            _Linear(module, precision)
            for module in (
                attention.query_proj,
                attention.key_proj,
                attention.value_proj,
                layer.attention.output.dense,
                layer.intermediate.dense,
                layer.output.dense,
            )
        )
        self.position_keys = self._by_head((self.key(positions) * self.scale)[rows.flip(0)]).contiguous()
        self.position_queries = self._by_head((self.query(positions) * self.scale)[rows]).contiguous()

    def forward(self, states: torch.Tensor, lengths: list[int], *, first_only: bool) -> torch.Tensor:
        inputs = states.to(self.precision)
        parts = (self._by_head(f(inputs)).split(lengths, 1) for f in (self.query, self.key, self.value))
        attended = torch.cat([self._attend(*text) for text in zip(*parts, strict=True)])
        if first_only:
            starts = torch.tensor([0, *lengths[:-1]]).cumsum(0)
            states, attended = states[starts], attended[starts]
        states = self.attended_norm(states + self.merge(attended))
        return self.output_norm(states + self.narrow(gelu(self.widen(states.to(self.precision)))))

    def _attend(self, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor) -> torch.Tensor:
        bias = _by_distance(query, self.position_keys) + _by_distance(key, self.position_queries).mT
        attended = scaled_dot_product_attention(
            query[None], key[None], value[None], bias[None], scale=self.scale
        )
        return attended[0].transpose(0, 1).flatten(1)

    def _by_head(self, states: torch.Tensor) -> torch.Tensor:
        return states.view(len(states), self.heads, -1).transpose(0, 1)


def _by_distance(tokens: torch.Tensor, table: torch.Tensor) -> torch.Tensor:
    """[head, i, j]: token i times the table's entry for j - i. Shifting each row by one spares a gather."""
    heads, length, _ = tokens.shape
    width = 2 * length - 1
    products = tokens @ table[:, MAX_TOKENS - length : MAX_TOKENS + length - 1].mT
    return products.as_strided((heads, length, length), (length * width, width - 1, 1), length - 1)
