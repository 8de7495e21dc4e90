import re

import pytest
from django.test import override_settings

from common.chat import Chat
from tests.checks.pieces import COPIES, Memory, check, handoff, line, record
from tests.support.chat_server import ChatServer

SOUND = line(f"Acme says: “{COPIES}”", "C-01")


def opinion(supported):
    def script(request):
        said = {"reason": "Too sure.", "sentence_words": ["keep", "invented"], "passage_words": ["may"]}
        ids = re.findall(r'"id": ?(\d+)', request.user)
        return {"opinions": [{"id": int(number), "supported": supported, **said} for number in ids]}

    return script


def test_it_adds_a_finding_and_is_asked_once():
    cache = Memory()
    with ChatServer(opinion(False)) as server, override_settings(**server.settings):
        [finding] = check(SOUND, second_opinion=Chat("checker"), cache=cache)
        assert check(SOUND, second_opinion=Chat("checker"), cache=cache) == [finding]
    assert (finding.reason, finding.draft_marks) == ("Second opinion: Too sure.", ["keep"])
    assert len(server.requests) == 1


def test_it_clears_nothing():
    lines = [SOUND, line("Acme says it keeps copies for 90 days.", "C-01")]
    with ChatServer(opinion(True)) as server, override_settings(**server.settings):
        assert check(*lines, second_opinion=Chat("checker")) == check(*lines) != []


@pytest.mark.parametrize("remote", [True, False])
def test_a_remote_model_never_sees_a_confidential_source(remote):
    evidence = handoff(record(1, "Acme", COPIES, source={"confidential": True}))
    with ChatServer(opinion(True)) as server, override_settings(**server.settings):
        chat = Chat("checker")
        chat.remote = remote
        check(
            SOUND,
            line("Borel says: “We do not sell your notes.”", "C-06"),
            evidence=evidence,
            second_opinion=chat,
        )
    [request] = server.requests
    assert ("90 days" in request.user) is not remote
