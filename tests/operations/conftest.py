import pytest

from tests.operations.installation import Installation
from tests.operations.services import PostgreSQL, Redis


@pytest.fixture
def installation(tmp_path):
    return Installation(tmp_path)


@pytest.fixture(scope="session")
def postgresql():
    if not PostgreSQL.programs():
        pytest.skip("PostgreSQL is not installed")
    with PostgreSQL() as server:
        yield server


@pytest.fixture
def redis():
    if not Redis.programs():
        pytest.skip("Redis is not installed")
    with Redis() as server:
        yield server
