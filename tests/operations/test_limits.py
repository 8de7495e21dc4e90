"""Hostile input, through the real commands, under a cap on memory and on processor time."""

import resource
import sys

import pytest

from tests.operations import hostile
from tests.operations.installation import Installation
from tests.support.site_server import SiteServer

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The caps are enforced only on Linux.")

MOST_BYTES, MOST_SECONDS = 2**30, 20
DEEP = 200_000


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))


def refusal(folder, *arguments, **settings):
    refused = Installation(folder, OMP_NUM_THREADS=1, **settings).call(
        *arguments, preexec_fn=capped, timeout=90
    )
    assert refused.returncode in (1, 2), (refused.returncode, refused.stdout[:500], refused.stderr[-500:])
    assert "Traceback" not in refused.stderr
    return refused.stderr + refused.stdout


@pytest.mark.parametrize(
    "command", [["read"], ["validate"], ["verify"], ["run", "--question=Why?", "--out=out", "--source"]]
)
def test_an_oversized_file_is_refused_unread(tmp_path, command):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(2 * MOST_BYTES)
    assert " MB" in refusal(tmp_path, *command, "huge.txt")


@pytest.mark.parametrize(
    ("command", "name", "make", "cause"),
    [
        ("read", "bomb.docx", hostile.word_bomb, "unpack"),
        ("read", "bomb.pdf", hostile.pdf_bomb, "PDF"),
        ("read", "deep.html", lambda: b"<html><body>" + b"<div>" * DEEP + b"We keep copies.", "nest"),
        ("validate", "deep.json", lambda: b"[" * DEEP + b"]" * DEEP, "nest"),
        ("verify", "deep.jsonl", lambda: b'{"id":' * DEEP + b"1" + b"}" * DEEP, "line 1"),
    ],
)
def test_bombs_and_deep_nesting_are_refused(tmp_path, command, name, make, cause):
    (tmp_path / name).write_bytes(make())
    assert cause.lower() in refusal(tmp_path, command, name).lower()


@pytest.mark.parametrize(
    ("path", "cause"), [("/gzip-bomb", " MB"), ("/endless", " MB"), ("/drip", "30 seconds")]
)
def test_a_reply_that_is_too_large_or_too_slow_is_refused(tmp_path, path, cause):
    with SiteServer(hostile.pages()) as site:
        assert cause in refusal(tmp_path, "read", site.url(path), PROOFDESK_FETCH_ALLOW=site.host)
