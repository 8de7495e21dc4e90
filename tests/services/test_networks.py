"""Proxies, a newsroom's own certificates, and slow look-ups. No name is really looked up."""

import socket
import ssl
import threading

import httpx
import pytest
import trustme

from common.network import call_service, proxy_for
from research.fetching import addresses, connection
from research.fetching.outcomes import FetchFailed
from tests.support.site_server import SiteServer, redirect


@pytest.fixture(autouse=True)
def names(monkeypatch):
    known, real = {"127.0.0.1": "127.0.0.1"}, socket.getaddrinfo

    def getaddrinfo(host, *arguments, **options):
        if host not in known:
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        return real(known[host], *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    return known


@pytest.fixture
def proxy(enter, settings):
    """It answers for every site itself."""
    server = enter(SiteServer({"/": "By proxy", "/inside": redirect("http://wiki.corp/")}))
    settings.PROOFDESK_PROXY = server.url("")
    return server


@pytest.fixture
def socks():
    """A SOCKS5 proxy that takes one request, and answers it itself."""

    def answer():
        client, _ = listener.accept()
        with client:
            for reply in (b"\5\0", b"\5\0\0\1\0\0\0\0\0\0", b"HTTP/1.0 200 OK\r\n\r\nBy SOCKS"):
                client.recv(4096)
                client.sendall(reply)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=answer, daemon=True).start()
        yield f"127.0.0.1:{listener.getsockname()[1]}"


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks"])
def test_a_socks_variable_is_used(socks, monkeypatch, scheme):
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://{socks}")
    assert call_service("GET", "http://search.example/", seconds=20).text == "By SOCKS"


def test_an_unusable_proxy_is_named_and_not_gone_round(monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks4://user:hunter2@proxy.example")
    with pytest.raises(ConnectionError, match="names no HTTP or SOCKS5 proxy") as refusal:
        proxy_for("https://search.example/")
    assert "hunter2" not in str(refusal.value)


def test_loopback_and_listed_services_need_no_proxy(proxy, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "blog.example")
    urls = ("http://127.0.0.1:1/", "https://blog.example/", "https://search.example/")
    assert [proxy_for(url) for url in urls] == [None, None, proxy.url("")]


def test_pages_come_through_the_proxy_though_no_name_resolves(proxy, fetch, serve):
    assert fetch("http://news.example/").body == b"By proxy"
    assert proxy.requests[-1].headers["Host"] == "news.example"
    assert fetch(serve({"/": "Direct"}).url()).body == b"Direct", "a place on the allow list"


def test_the_proxy_is_not_asked_for_what_the_rules_refuse(proxy, fetch, names):
    names["inside.example"] = "127.0.0.1"
    urls = ("http://inside.example/", "http://news.example/inside", "http://grokipedia.com/")
    assert {fetch(url).kind for url in urls} == {"refused"}
    assert {visit.headers["Host"] for visit in proxy.requests} == {"news.example"}


@pytest.mark.parametrize("host", ["wiki", "wiki.corp", "news.example:22", "0x7f.1"])
def test_names_that_are_not_passed_to_a_proxy(host):
    with pytest.raises(FetchFailed):
        addresses.check_name(httpx.URL(f"http://{host}/"), frozenset())


def test_the_newsrooms_own_authority_is_trusted_once_named(serve, fetch, settings, tmp_path):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    url = serve({"/": "Words"}, tls=tls).url()
    assert "certificate is not valid" in fetch(url).reason
    settings.PROOFDESK_CA_FILE = str(tmp_path / "authority.pem")
    assert fetch(url).body == call_service("GET", url, seconds=20).content == b"Words"


def test_a_look_up_that_hangs_is_within_the_time_limit(fetch, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(socket, "getaddrinfo", lambda *arguments, **options: released.wait() and [])
    monkeypatch.setattr(connection, "TOTAL_SECONDS", 0.2)
    try:
        assert "could not be looked up just now" in fetch("http://news.example/").reason
    finally:
        released.set()
