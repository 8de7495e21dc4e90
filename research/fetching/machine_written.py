"""Sites whose pages a language model writes. Such a page is no lead, and no evidence."""

from urllib.parse import urlsplit

_SITES = ("grokipedia.com",)


def is_machine_written(url: str) -> bool:
    host = (urlsplit(url).hostname or "").rstrip(".")
    return any(f".{host}".endswith(f".{site}") for site in _SITES)
