import pytest

from common.stored_model_work import VerdictCache
from tests.desk.story import PAGES, imported_piece
from tests.support.chat_server import ChatServer
from tests.support.memory_store import MemoryCache
from tests.support.site_server import SiteServer

_verdicts = MemoryCache()


@pytest.fixture(autouse=True)
def verdicts_outlive_the_test(monkeypatch):
    """The real models judge each pair once in a session, although every test has an empty database."""
    monkeypatch.setattr(VerdictCache, "get_many", lambda self, keys: _verdicts.get_many(keys))
    monkeypatch.setattr(VerdictCache, "set_many", lambda self, values: _verdicts.set_many(values))


@pytest.fixture
def site(settings, transactional_db):
    """Pages are fetched in threads that use the database, so the test cannot run in one transaction."""
    with SiteServer(dict(PAGES)) as server:
        settings.PROOFDESK_FETCH_ALLOW = [server.host]
        yield server


@pytest.fixture
def story(reporter, site):
    """In review, with a conflict about Acme and an inference about Bolt. Corvid's sentence is sound."""
    return imported_piece(site, reporter)


@pytest.fixture
def model(settings, transactional_db):
    """The model engine, at a server whose `script` the test sets."""
    with ChatServer(None) as server:
        for name, value in server.settings.items():
            setattr(settings, name, value)
        yield server


@pytest.fixture
def mail(settings, mailoutbox):
    settings.EMAIL_URL = "memorymail://"
    return mailoutbox
