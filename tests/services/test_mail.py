"""Email, against a real SMTP server on loopback."""

import ssl

import pytest
import trustme
from aiosmtpd.controller import Controller

from common.models import Job
from editorial.operations.diagnosis import diagnose
from editorial.publishing.notifications import notify
from editorial.site import environment
from tests.operations.services import free_port
from tests.support.desk import ready_piece, settle


class Postmaster:
    def __init__(self):
        self.refused, self.received = set(), []

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.partition("@")[0] in self.refused:
            return f"550 <{address}>: Relay access denied"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.received.append(envelope)
        return "250 OK"


@pytest.fixture
def start(settings, monkeypatch):
    def run(scheme="smtp", **options):
        postmaster, port = Postmaster(), free_port()
        server = Controller(
            postmaster, "127.0.0.1", port, server_hostname="mail", ready_timeout=60, **options
        )
        server.start()
        servers.append(server)
        settings.EMAIL_URL = f"{scheme}://127.0.0.1:{port}"
        monkeypatch.setenv("EMAIL_URL", settings.EMAIL_URL)
        for name, value in environment.email("EMAIL_URL").items():
            setattr(settings, name, value)
        return postmaster

    servers = []
    yield run
    for server in servers:
        server.stop()


def status(live):
    return next(result for result in diagnose(live=live) if result.part == "Email")


@pytest.mark.parametrize(("refused", "told"), [({"editor", "reporter"}, "2 of 2"), ({"editor"}, "1 of 2")])
def test_a_refused_notice_fails_no_assignment_and_names_nobody(start, piece, editor, caplog, refused, told):
    postmaster = start()
    postmaster.refused = refused
    notify(piece, "ready")
    settle(piece)
    assert set(piece.assignment.jobs().values_list("state", "error")) == {(Job.State.DONE, "")}
    for result in (status(live=False), status(live=True)):
        assert (result.state, told in result.text, "@" in result.text) == ("fault", True, False)
    assert "@example.com" not in caplog.text
    postmaster.refused, before = set(), len(postmaster.received)
    assert [status(live).state for live in (True, False)] == ["ok", "untested"]
    assert len(postmaster.received) == before, "the test sends nothing"


def test_refused_reset_mails_leave_the_allowance_whole(start, editor, client):
    postmaster = start()
    for postmaster.refused in ({"editor"}, set()):
        for _ in range(4):
            client.post("/password/forgotten/", {"name": "editor"})
    assert len(postmaster.received) == 3


def test_a_confidential_pieces_notice_holds_no_headline_or_note(start, reporter):
    postmaster, piece = start(), ready_piece(reporter, confidential=True, question="Who ate the parsnip?")
    notify(piece, "returned", "Say less of the parsnip.")
    settle(piece)
    [envelope] = postmaster.received
    assert b"parsnip" not in envelope.content and piece.get_absolute_url().encode() in envelope.content


def test_the_newsrooms_own_authority_is_trusted_once_named(start, editor, settings, tmp_path):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    start("smtp+tls", tls_context=tls, require_starttls=True)
    assert "certificate is not valid" in status(live=True).text
    settings.PROOFDESK_CA_FILE = str(tmp_path / "authority.pem")
    assert status(live=True).state == "ok"
