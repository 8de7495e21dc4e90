import pytest

from common.local_models.networks import Classifier


@pytest.fixture
def model_calls(monkeypatch):
    """The pairs that the real models are asked to read."""
    pairs, logits = [], Classifier.logits
    monkeypatch.setattr(Classifier, "logits", lambda self, asked: pairs.extend(asked) or logits(self, asked))
    return pairs
