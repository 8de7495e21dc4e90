import pytest
from hypothesis import settings

from tests.support.browser import chromium, page, worker  # noqa: F401
from tests.support.desk import person, ready_piece

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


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
