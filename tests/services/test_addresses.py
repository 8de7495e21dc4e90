"""The address rules alone. Nothing here resolves a name or opens a socket."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.errors import ProofdeskError
from research.fetching.addresses import allowed_places, check, is_public, looks_private, parse
from research.fetching.outcomes import FetchFailed

PUBLIC = "93.184.216.34"
NOT_PUBLIC = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 168.63.129.16
224.0.0.1 255.255.255.255 192.0.0.192 198.18.0.1 :: ::1 ::ffff:127.0.0.1 ::ffff:100.64.0.1 ::10.0.0.1
64:ff9b::a00:1 2002:a00:1:: 2001::1 fec0::1 fe80::1%eth0 fd00::1 ff02::1"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_one_private_answer_refuses_the_host(address):
    with pytest.raises(FetchFailed, match=r"private address.*news\.example:443"):
        check(parse("https://news.example/"), [PUBLIC, address], frozenset())


@pytest.mark.parametrize("address", [PUBLIC, f"::ffff:{PUBLIC}", "2606:2800:220:1::1"])
def test_public_addresses(address):
    assert is_public(address)


def test_only_web_ports_unless_allowed():
    url = parse("http://news.example:6379/")
    check(url, [PUBLIC], allowed_places(["news.example:6379"]))
    with pytest.raises(FetchFailed, match="Port 6379"):
        check(url, [PUBLIC], allowed_places(["news.example:80"]))


@pytest.mark.parametrize(
    "url",
    [
        "file:///etc/hosts",
        "ftp://a.example/",
        "http://me:pw@a.example/",
        "http://",
        "http://a.example:99999/",
        "http://[::1/",
        "http://a.example/\r\nHost: b",
        "http://a.example/" + "a" * 9000,
    ],
    ids=lambda url: url[:30],
)
def test_unusable_urls_are_refused(url):
    with pytest.raises(FetchFailed):
        parse(url)


@given(st.sampled_from(["", "http://", "//", "https://xn--", "http://["]), st.text())
def test_any_location_is_parsed_or_refused(start, rest):
    try:
        assert parse(start + rest, base=parse("https://a.example/")).scheme in ("http", "https")
    except FetchFailed as failure:
        assert failure.kind == "refused"


def test_the_allow_list_as_people_write_it():
    entries = [" Wiki.Corp:8000", "http://127.0.0.1:81/", "[::1]:82", "files", ""]
    expected = {("wiki.corp", 8000), ("127.0.0.1", 81), ("::1", 82), ("files", 80), ("files", 443)}
    assert allowed_places(entries) == expected


@pytest.mark.parametrize("entry", ["*", "wiki:port", "10.0.0.0/8"])
def test_an_allow_entry_that_would_match_nothing_is_an_error(entry):
    with pytest.raises(ProofdeskError, match="host:port"):
        allowed_places([entry])


@pytest.mark.parametrize(
    ("url", "private"),
    [
        ("https://news.example/a?page=2", False),
        ("https://news.example/a?access_token=1", True),
        ("https://listed.example/", True),
        ("http://wiki/", True),
        ("http://wiki.corp/", True),
        ("http://10.0.0.1/", True),
    ],
)
def test_urls_to_keep_from_outsiders(url, private):
    assert looks_private(parse(url), allowed_places(["listed.example"])) is private
