"""Which URLs and addresses may be fetched. Pure rules: nothing here opens a socket."""

import re
from collections.abc import Iterable
from ipaddress import IPv6Address, ip_address, ip_network

import httpx

from common.errors import ProofdeskError
from research.fetching.outcomes import FetchFailed

Place = tuple[str, int]

MAX_URL_LENGTH = 8000
WEB_PORTS = (80, 443, 8080, 8443)
_GLOBAL_UNICAST = ip_network("2000::/3")
# `is_global` passes these: tunnels to IPv4, protocol assignments, documentation, and Azure's host agent.
_NOT_PUBLIC = [
    ip_network(network)
    for network in ("2002::/16", "2001::/23", "3fff::/20", "192.0.0.0/24", "192.88.99.0/24", "168.63.129.16")
]
_INTERNAL_NAME = re.compile(
    r"^[^.]*$|\.(?:localhost|local|localdomain|internal|intranet|lan|corp|home|arpa)$"
)
_SECRET_PARAMETER = re.compile(r"token|secret|passw|signature|credential|session|key$|^sig$|^auth$", re.I)


def parse(text: str, base: httpx.URL | None = None) -> httpx.URL:
    """With the client's own parser, so that what is judged is what would be requested."""
    if len(text) > MAX_URL_LENGTH:
        raise FetchFailed("refused", f"The address is longer than {MAX_URL_LENGTH:,} characters.")
    try:
        url = base.join(text.strip()) if base else httpx.URL(text.strip())
        if url.scheme not in ("http", "https") or not url.host or not 0 < place(url)[1] < 2**16:
            raise FetchFailed("refused", "Only full http:// and https:// addresses are fetched.")
    except (httpx.InvalidURL, ValueError):
        raise FetchFailed("refused", "The address is not a valid URL.") from None
    if url.userinfo:
        raise FetchFailed("refused", "An address that holds a user name or password is not fetched.")
    return url


def place(url: httpx.URL) -> Place:
    default = 443 if url.scheme == "https" else 80
    return url.raw_host.decode().lower().rstrip("."), default if url.port is None else url.port


def allowed_places(entries: Iterable[str]) -> frozenset[Place]:
    """PROOFDESK_FETCH_ALLOW as people write it: `host:port`, a URL, or a host alone for ports 80 and 443."""
    places: set[Place] = set()
    for entry in filter(None, map(str.strip, entries)):
        spellings = [entry] if "://" in entry else [f"http://{entry}", f"https://{entry}"]
        try:
            found = {place(parse(spelling)) for spelling in spellings}
        except FetchFailed:
            found = set()
        if not found or "*" in entry or re.search(r"/\d+$", entry):
            raise ProofdeskError(f"PROOFDESK_FETCH_ALLOW takes host:port entries, and “{entry}” is not one.")
        places |= found
    return frozenset(places)


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped:
            address = address.ipv4_mapped
        elif address not in _GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast and not any(address in net for net in _NOT_PUBLIC)


def check(url: httpx.URL, addresses: list[str], allowed: frozenset[Place]) -> None:
    """Refuse a URL if any address that its host resolved to is private, unless the operator listed it."""
    host, port = place(url)
    if (host, port) in allowed:
        return
    entry = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    remedy = f"An administrator can allow it by adding {entry} to PROOFDESK_FETCH_ALLOW."
    if not all(map(is_public, addresses)):
        raise FetchFailed("refused", f"{host} is a private address, so it is not fetched. {remedy}")
    if port not in WEB_PORTS:
        raise FetchFailed("refused", f"Port {port} is not one that websites use. {remedy}")


def check_name(url: httpx.URL, allowed: frozenset[Place]) -> None:
    """For a name that only a proxy can resolve: refuse one spelt as an intranet's, or as an address."""
    host, _ = place(url)
    if _INTERNAL_NAME.search(host) or not host.rpartition(".")[2][:1].isalpha():
        raise FetchFailed("refused", f"{host} is not a public name, so it is not fetched.")
    check(url, [], allowed)


def looks_private(url: httpx.URL, allowed: frozenset[Place]) -> bool:
    """Whether the URL itself should be kept from outsiders: an intranet's, or one that carries a secret."""
    host, port = place(url)
    if (host, port) in allowed or port not in WEB_PORTS or any(map(_SECRET_PARAMETER.search, url.params)):
        return True
    try:
        return not is_public(host)
    except ValueError:
        return bool(_INTERNAL_NAME.search(host))
