from contextlib import ExitStack

import pytest

from common.chat import Chat
from tests.support.chat_server import ChatServer


@pytest.fixture
def model(settings):
    """`model(script)` gives a real client and the scripted server that it talks to."""
    with ExitStack() as servers:

        def connect(script, *, remote=False, **options):
            server = servers.enter_context(ChatServer(script, **options))
            for name, value in server.settings.items():
                setattr(settings, name, value)
            chat = Chat("writer")
            chat.remote = remote
            return chat, server

        yield connect
