import gzip
import shutil
import socket
import ssl
import subprocess
import zlib
from datetime import UTC, datetime
from ipaddress import ip_address
from itertools import repeat

import pytest

from research.fetching import Fetcher, Request, addresses, connection, crawler
from research.fetching import fetcher as batches
from tests.support.site_server import Page, SiteServer, redirect

MONDAY = "Mon, 05 Jan 2026 10:00:00 GMT"


@pytest.fixture
def names(monkeypatch):
    """Stands in for DNS, so that no name is really looked up. Each has a list of answers, given in turn."""
    answers, real = {}, socket.getaddrinfo

    def getaddrinfo(host, *arguments, **options):
        if host == "127.0.0.1":
            return real(host, *arguments, **options)
        if not answers.get(host):
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        return real(answers[host].pop(0), *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return answers


@pytest.mark.parametrize(
    ("status", "kind"),
    [(404, "gone"), (410, "gone"), (401, "refused"), (403, "refused"), (500, "outage"), (304, "outage")],
)
def test_one_bad_page_is_named_and_the_rest_are_kept(serve, status, kind):
    site = serve({"/bad": Page(status=status), "/good": "Words"})
    requests = [Request(url) for url in (site.url("/bad"), "nonsense", site.url("/good"), site.url("/good"))]
    with Fetcher() as fetcher:
        bad, nonsense, good, again = fetcher.fetch_all(requests)
    assert (bad.kind, str(status) in bad.reason, nonsense.kind) == (kind, True, "refused")
    assert (good.body, again, site.paths.count("/good")) == (b"Words", good, 1)


@pytest.mark.parametrize("validator", [{"etag": 'W/"1"'}, {"last_modified": MONDAY}])
def test_conditional_requests(serve, fetch, validator):
    site = serve({"/": Page("Words", **validator)})
    first = fetch(site.url())
    second = fetch(site.url(), etag=first.etag, last_modified=first.last_modified)
    assert (first.not_modified, second.not_modified, second.body) == (False, True, b"")
    assert (second.etag, second.last_modified) == (first.etag, first.last_modified)


def test_a_date_cannot_hide_a_move_to_another_page(serve, fetch):
    site = serve({"/old": redirect("new"), "/new": Page("Other words", last_modified=MONDAY)})
    page = fetch(site.url("/old"), last_modified=MONDAY)
    assert (page.body, page.final_url) == (b"Other words", site.url("/new"))


def test_a_redirect_may_set_a_cookie(serve, fetch):
    again = Page(status=302, headers={"Location": "/", "Set-Cookie": "seen=1"})
    site = serve({"/": lambda visit: "Words" if visit.headers["Cookie"] == "seen=1" else again})
    assert fetch(site.url()).body == b"Words"


@pytest.mark.parametrize("location", ["/", "", "file:///etc/hosts", "http://["])
def test_redirects_that_lead_nowhere(serve, fetch, location):
    site = serve({"/": redirect(location)})
    assert "redirects" in fetch(site.url()).reason
    assert len(site.paths) <= 11


@pytest.mark.parametrize("path", ["/page", "/robots.txt"])
def test_a_private_address_is_never_reached(serve, fetch, enter, path):
    unlisted = enter(SiteServer({"*": "Secret"}))
    site = serve({path: redirect(unlisted.url())})
    for miss in fetch(site.url("/page")), fetch(unlisted.url()):
        assert (miss.kind, "private address" in miss.reason) == ("refused", True)
    assert unlisted.requests == []


def test_proxies_in_the_environment_are_ignored(serve, fetch, enter, monkeypatch):
    proxy = enter(SiteServer())
    monkeypatch.setenv("http_proxy", proxy.url())
    monkeypatch.setenv("no_proxy", "")
    assert (fetch(serve({"/": "Words"}).url()).body, proxy.requests) == (b"Words", [])


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_the_checked_address_is_dialled_and_the_certificate_is_checked_by_name(
    serve, fetch, settings, names, tmp_path, monkeypatch
):
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert"
    subject = "-subj /CN=news.example -addext subjectAltName=DNS:news.example"
    subprocess.run(f"{command} {subject}".split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    monkeypatch.setattr(
        connection, "tls_context", lambda: ssl.create_default_context(cafile=tmp_path / "cert")
    )
    site = serve({"/": "Words", "/slow": Page(raw=repeat(b"H"), delay=0.05)}, tls=tls)
    host = f"news.example:{site.port}"
    settings.PROOFDESK_FETCH_ALLOW = [host, site.host]
    names["news.example"] = ["127.0.0.1"] * 2  # One look-up for robots.txt, one for the page, and no more.
    assert fetch(f"https://{host}/").body == b"Words"
    assert site.requests[-1].headers["Host"] == host
    assert "certificate is not valid" in fetch(site.url()).reason
    names["news.example"] = ["127.0.0.1"] * 2
    monkeypatch.setattr(connection, "TOTAL_SECONDS", 0.5)
    assert "did not send the page within" in fetch(f"https://{host}/slow").reason


def test_an_unknown_name_is_gone_only_if_other_names_resolve(serve, settings, names, monkeypatch):
    site = serve({"/": "Words"})
    settings.PROOFDESK_FETCH_ALLOW = [f"news.example:{site.port}"]
    names["news.example"] = ["127.0.0.1"] * 2
    monkeypatch.setattr(addresses, "is_public", lambda text: ip_address(text).is_loopback)
    dead, alive = Request("https://dead.example/"), Request(f"http://news.example:{site.port}/")
    with Fetcher() as fetcher:
        assert fetcher.fetch_all([dead])[0].kind == "outage"
        assert fetcher.fetch_all([dead, alive])[0].kind == "gone"
        assert fetcher.fetch_all([Request("https://wiki.corp/")])[0].kind == "outage"


def packed(body, encoding):
    return Page(body, headers={"Content-Encoding": encoding})


@pytest.mark.parametrize(
    "page",
    [
        packed(gzip.compress(b"Wor") + gzip.compress(b"ds"), "gzip"),
        packed(zlib.compress(b"Words"), "Deflate"),
        packed(b"Words", "utf-8"),
    ],
)
def test_compressed_pages(serve, fetch, page):
    assert fetch(serve({"/": page}).url()).body == b"Words"


@pytest.mark.parametrize(
    "page",
    [
        Page(headers={"Content-Length": str(10**10)}),
        Page(raw=[b"HTTP/1.0 200 OK\r\n\r\n", *[bytes(2**16)] * 100_000]),
        packed(gzip.compress(bytes(2**22)) * 50, "gzip"),
        packed(gzip.compress(gzip.compress(bytes(2**22))), "gzip, gzip"),
        packed(zlib.compress(bytes(2**22)), "deflate"),
    ],
    ids=["declared", "endless", "gzip bomb", "nested bomb", "deflate bomb"],
)
def test_oversized_pages(serve, fetch, monkeypatch, page):
    monkeypatch.setattr(crawler, "MAX_DOCUMENT_BYTES", 2**20)
    miss = fetch(serve({"/": page}).url())
    assert (miss.kind, miss.reason) == ("unreadable", "The page is larger than the limit of 1 MB.")


def test_a_batch_stops_downloading_at_its_limit(serve, monkeypatch):
    monkeypatch.setattr(batches, "MAX_BATCH_BYTES", 10)
    site = serve({"/robots.txt": "", "*": "Words"})
    with Fetcher() as fetcher:
        outcomes = fetcher.fetch_all([Request(site.url(f"/{n}")) for n in range(30)])
    assert (outcomes[0].body, outcomes[-1].kind) == (b"Words", "outage")


@pytest.mark.parametrize(
    "page",
    [
        Page(raw=[b"HTTP/1.0 200 OK\r\nX-Slow: ", *[b"a"] * 2000], delay=0.05),
        Page(raw=[b"HTTP/1.0 200 OK\r\n\r\n", *[b"a"] * 2000], delay=0.05),
        Page("Late", delay=60),
        Page("Half", headers={"Content-Length": "8"}),
        packed(gzip.compress(b"Words" * 99)[:-12], "gzip"),
        Page(raw=[b"not HTTP\r\n\r\n"]),
    ],
    ids=["slow headers", "slow body", "silence", "cut short", "cut gzip", "not HTTP"],
)
def test_part_of_a_page_never_passes_for_the_page(serve, fetch, monkeypatch, page):
    monkeypatch.setattr(connection, "TOTAL_SECONDS", 0.5)
    assert fetch(serve({"/": page}).url()).kind == "outage"


@pytest.fixture
def archive(serve, settings, names):
    site = serve({})
    settings.PROOFDESK_ARCHIVE_URL = site.url("/wayback/available")
    return site


def test_an_archive_copy_is_raw_dated_and_labelled(archive):
    url = "https://dead.example/terms"
    closest = {"available": True, "status": "200", "url": archive.url(f"/web/20240101000000/{url}")}
    archive.pages |= {
        "/wayback/available": {"archived_snapshots": {"closest": closest}},
        f"/web/20240101000000id_/{url}": redirect(archive.url(f"/web/20230506070809id_/{url}")),
        f"/web/20230506070809id_/{url}": "Old words",
    }
    with Fetcher() as fetcher:
        copy = fetcher.archived_copy(url)
    assert (copy.url, copy.body) == (url, b"Old words")
    assert copy.archive_url == archive.url(f"/web/20230506070809/{url}")
    assert copy.archived_at == datetime(2023, 5, 6, 7, 8, 9, tzinfo=UTC)


@pytest.mark.parametrize("reply", [{"archived_snapshots": {}}, Page("Busy", 503), ["odd"]])
def test_no_archive_copy(archive, reply):
    archive.pages["/wayback/available"] = reply
    with Fetcher() as fetcher:
        assert fetcher.archived_copy("https://dead.example/") is None
    assert len(archive.requests) == 1


def test_the_archive_is_not_told_of_private_urls(archive, names):
    names["inside.example"] = ["127.0.0.1"]
    with Fetcher() as fetcher:
        for url in archive.url("/memo"), "https://inside.example/", "upload:///memo.pdf":
            assert fetcher.archived_copy(url) is None
    assert archive.requests == []
