"""Pairs a second, beside plain transformers in float32, one pair at a time, with nothing cached."""

import time
from unittest.mock import patch

import torch
import transformers
from django.conf import settings

from common.local_models import Entailment, close_reading_model, entail, load_models
from tests.benchmarks.harness import table
from tests.benchmarks.support_data import HELD_OUT, public, rewordings
from writing.checks import verify_pairs

PAIRS_A_SET = 100


def plain_model(name):
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(name, dtype=torch.float32)

    @torch.inference_mode()
    def logits(pair):
        return model(**tokenizer(*pair, truncation=True, max_length=512, return_tensors="pt")).logits[0]

    logits(("Warm up.", "Warm up."))
    return logits


def timed(function, argument):
    start = time.perf_counter()
    return function(argument), time.perf_counter() - start


def share_alike(ones, others, verdict):
    return sum(verdict(one) == verdict(other) for one, other in zip(ones, others, strict=True)) / len(ones)


def main():
    load_models()
    entailers = {"": plain_model(settings.PROOFDESK_ENTAILMENT_MODEL)}
    if larger := close_reading_model():
        entailers[larger] = plain_model(larger)
        entail([("Warm up.", "Warm up.")], model=larger)
    ranker = plain_model(settings.PROOFDESK_RANKING_MODEL)

    def plain_entail(pairs, cache=None, model=""):
        return [Entailment(*entailers[model](pair).softmax(-1).tolist()) for pair in pairs]

    def plain_rank(pairs, cache=None):
        return [ranker(pair).item() for pair in pairs]

    sets = {
        "WiCE, oracle chunks": public("wice_oracle", HELD_OUT),
        "Factcheck-Bench": public("factcheck_bench", HELD_OUT),
        "Rewordings": rewordings(HELD_OUT),
    }
    body = []
    for title, examples in sets.items():
        pairs = [examples[n * len(examples) // PAIRS_A_SET].pairs[0] for n in range(PAIRS_A_SET)]
        texts = [(pair.evidence, pair.claim) for pair in pairs]
        plain_scores, plain_seconds = timed(plain_entail, texts)
        scores, model_seconds = timed(entail, texts)
        verdicts, seconds = timed(verify_pairs, pairs)
        with patch.multiple("writing.checks.entailment", entail=plain_entail, rank_pairs=plain_rank):
            exact_verdicts = verify_pairs(pairs)
        body.append(
            [
                title,
                f"{len(pairs) / plain_seconds:.1f}",
                f"{plain_seconds / model_seconds:.1f}×",
                f"{share_alike(scores, plain_scores, lambda score: score.index(max(score))):.0%}",
                f"{plain_seconds / seconds:.1f}×",
                f"{share_alike(verdicts, exact_verdicts, lambda found: found.verdict):.0%}",
            ]
        )
    header = ["Data", "Plain, pairs a second", "Model alone", "Same label", "Whole check", "Same verdict"]
    table("Speed of the sentence check (target: 5×, with 99% the same)", header, body)
