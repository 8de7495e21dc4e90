import pytest

from tests.support.record import hire_people


@pytest.fixture
def people(db):
    return hire_people()
