import gc
import os

import pytest
from hypothesis import settings

from common.local_models import remembered
from editorial.site.cli import OBJECTS_BETWEEN_COLLECTIONS
from tests.operations.plugin import uses_database
from tests.support.browser import chromium, page, worker  # noqa: F401
from tests.support.desk import person, ready_piece
from tests.support.scores import Scores

gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

_scores = Scores(os.environ.get("TEST_SCORES"))


@pytest.fixture(autouse=True)
def scores_outlive_the_test(request, monkeypatch):
    """The real models read each pair once in a run, although every test has an empty database."""

    def remembered_twice(cache, purpose, items, compute):
        return remembered(cache, purpose, items, lambda rest: remembered(_scores, purpose, rest, compute))

    if uses_database(request.node):
        for module in ("common.local_models", "common.local_models.answers", "research.evidence.meanings"):
            monkeypatch.setattr(f"{module}.remembered", remembered_twice)


@pytest.fixture
def reporter(db):
    return person("reporter", "Reporter")


@pytest.fixture
def editor(db):
    return person("editor", "Editor")


@pytest.fixture
def auditor(db):
    return person("auditor", "Auditor")


@pytest.fixture
def administrator(db):
    return person("administrator", is_superuser=True, is_staff=True)


@pytest.fixture
def outsider(db):
    """Signed in, with no role."""
    return person("outsider")


@pytest.fixture
def piece(reporter):
    return ready_piece(reporter)
