from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
import transformers

from common.errors import ProofdeskError
from common.local_models import download_models, embed, entail, rank
from common.local_models.deberta import PackedDeberta
from common.local_models.networks import Classifier
from tests.checks.pieces import Memory
from writing.checks import Pair, verify_pairs

PAIRS = [
    ("The shop shuts at six.", text)
    for text in ("The shop closes.", "It sells hats.", "The shop never shuts.")
]


def test_the_packed_forward_pass_gives_what_transformers_gives():
    torch.manual_seed(0)
    config = transformers.DebertaV2Config(
        vocab_size=50,
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=4,
        intermediate_size=64,
        pooler_hidden_size=32,
        initializer_range=0.3,
        relative_attention=True,
        position_buckets=256,
        norm_rel_ebd="layer_norm",
        share_att_key=True,
        pos_att_type=["p2c", "c2p"],
        position_biased_input=False,
    )
    model = transformers.DebertaV2ForSequenceClassification(config).eval().requires_grad_(False)
    texts = [torch.randint(1, 50, (length,)).tolist() for length in (3, 40, 512)]
    expected = torch.cat([model(torch.tensor([text])).logits for text in texts])
    assert PackedDeberta.suits(model)
    assert torch.allclose(PackedDeberta(model, torch.float32).logits(texts), expected, atol=1e-3)


def test_entailment_keeps_the_order_given():
    assert [score.index(max(score)) for score in entail(PAIRS)] == [0, 1, 2]


def test_ranking_and_embedding_prefer_the_relevant_text():
    texts = ["Bananas are yellow.", "Refunds are paid in ten days."]
    other, relevant = rank("When do I get my money back?", texts)
    query, *vectors = embed(["money back", *texts])
    assert relevant > other
    assert query @ vectors[1] > query @ vectors[0]
    assert query @ query == pytest.approx(1)


def test_nothing_and_odd_text():
    assert (entail([]), rank("q", []), len(embed([]))) == ([], [], 0)
    assert len(rank("", ["", "\ud800 [SEP]", "word " * 5000])) == 3


def test_a_pair_is_read_once(model_calls):
    cache = Memory()
    assert entail(PAIRS * 2, cache)[:3] == entail(PAIRS, cache)
    assert len(model_calls) == len(PAIRS)


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(3) as pool:
        scores = list(pool.map(lambda pair: entail([pair])[0], PAIRS))
    assert [score.index(max(score)) for score in scores] == [0, 1, 2]


def test_a_model_that_cannot_be_had_is_named(settings, tmp_path):
    settings.PROOFDESK_RANKING_MODEL = str(tmp_path / "missing")
    with pytest.raises(ProofdeskError, match="missing cannot be used: there is no such folder"):
        download_models()
    settings.PROOFDESK_RANKING_MODEL = str(tmp_path)
    with pytest.raises(ProofdeskError, match=r"config\.json is missing"):
        rank("q", ["text"])


def test_a_ranking_model_is_refused_for_checking(settings):
    settings.PROOFDESK_ENTAILMENT_MODEL = settings.PROOFDESK_RANKING_MODEL
    with pytest.raises(ProofdeskError, match="cannot check sentences"):
        entail(PAIRS)


def test_without_the_larger_model_the_checks_go_on_and_say_so(settings, tmp_path, capsys):
    settings.PROOFDESK_CLOSE_READING_MODEL = str(tmp_path / "missing")
    download_models()
    assert "checked by the smaller model" in capsys.readouterr().err
    verdicts = verify_pairs([Pair(claim, evidence) for evidence, claim in PAIRS[:2]])
    assert [found.verdict == "supported" for found in verdicts] == [True, False]


def test_the_larger_model_is_the_one_that_reads(settings, monkeypatch):
    readers, logits = [], Classifier.logits
    monkeypatch.setattr(Classifier, "logits", lambda self, x: readers.append(self.name) or logits(self, x))
    evidence, claim = PAIRS[0]
    verify_pairs([Pair(claim, evidence)])
    assert readers[0] == settings.PROOFDESK_CLOSE_READING_MODEL
