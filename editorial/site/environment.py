"""Reading settings from the environment. A blank value is an unset one, and a bad one names its variable."""

import json
import math
import os
import ssl
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit
from zoneinfo import available_timezones

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from dotenv import load_dotenv

Value = TypeVar("Value")
Number = TypeVar("Number", int, float)

_FLAGS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
_LOG_LEVELS = {name: name for name in ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")}
_ENGINES = ("django.db.backends.postgresql", "django.db.backends.sqlite3")
_MAIL_BACKENDS = dict.fromkeys(
    ("smtp", "smtps", "smtp+tls", "smtp+ssl"), "editorial.site.mail.EmailBackend"
) | {
    "consolemail": "django.core.mail.backends.console.EmailBackend",
    "memorymail": "django.core.mail.backends.locmem.EmailBackend",
    "dummymail": "django.core.mail.backends.dummy.EmailBackend",
}


def load_env_file() -> None:
    """The environment wins over the file. A `$` in a password is just a character."""
    named = text("PROOFDESK_ENV_FILE")
    path = Path(named or ".env").expanduser()
    if not (named or path.is_file()):
        return
    try:
        with path.open(encoding="utf-8-sig") as file:
            load_dotenv(stream=file, interpolate=False)
    except OSError as error:
        raise ImproperlyConfigured(f"PROOFDESK_ENV_FILE: cannot read {path} ({error.strerror}).") from None
    except ValueError:
        raise ImproperlyConfigured(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def items(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def flag(name: str) -> bool:
    return _parsed(name, False, "true or false", lambda value: _FLAGS[value.lower()])


def whole_number(name: str, default: int, *, least: int = 1) -> int:
    wanted = f"a whole number, {least} or more, in digits alone"
    return _parsed(name, default, wanted, lambda value: _at_least(least, int(value)))


def number(name: str, default: float, *, least: float) -> float:
    return _parsed(
        name, default, f"a number, {least:g} or more", lambda value: _at_least(least, float(value))
    )


def prices(name: str) -> dict[str, tuple[float, float]]:
    def parse(value: str) -> dict[str, tuple[float, float]]:
        listed = json.loads(value).items()
        return {model: (_at_least(0, sent), _at_least(0, received)) for model, (sent, received) in listed}

    return _parsed(name, {}, 'JSON such as {"model-name": [0.5, 2]}', parse)


def time_zone(name: str) -> str:
    def parse(value: str) -> str:
        return {zone.lower(): zone for zone in available_timezones()}[value.lower()]

    return _parsed(name, "UTC", "a time zone's name, such as Europe/London", parse)


def log_level(name: str) -> str:
    return _parsed(name, "INFO", f"one of {', '.join(_LOG_LEVELS)}", lambda value: _LOG_LEVELS[value.upper()])


def site_url(name: str) -> str:
    def parse(value: str) -> str:
        url = urlsplit(value.lower().rstrip("/"))
        _ensure(url.scheme in ("http", "https") and url.hostname and url.port != 0)
        _ensure(not (url.path or url.query or url.fragment or url.username))
        return url.geturl().removesuffix(":443" if url.scheme == "https" else ":80")

    return _parsed(name, "", "an address with no path, such as https://desk.example.org", parse)


def redis_url(name: str) -> str:
    def parse(value: str) -> str:
        url = urlsplit(value)
        _ensure(url.scheme in ("redis", "rediss") and url.hostname and url.port != 0)
        return value

    return _parsed(name, "", "a URL such as redis://localhost:6379/0", parse)


def proxy_url(name: str) -> str:
    def parse(value: str) -> str:
        url = urlsplit(value if "://" in value else f"http://{value}")
        _ensure(url.scheme in ("http", "https", "socks5", "socks5h") and url.hostname and url.port != 0)
        return url.geturl()

    return _parsed(name, "", "a URL such as http://proxy.example.org:3128, or socks5://…", parse)


def certificates(name: str) -> str:
    def parse(value: str) -> str:
        path = str(Path(value).expanduser().absolute())
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(path)
        return path

    return _parsed(name, "", "a readable file of certificates in PEM form", parse)


def database(name: str) -> dict[str, Any]:
    def parse(value: str) -> dict[str, Any]:
        config = dict(dj_database_url.parse(value))
        _ensure(config["ENGINE"] in _ENGINES)
        return config

    return _parsed(name, {}, "a URL such as postgres://user:password@localhost:5432/proofdesk", parse)


def email(name: str) -> dict[str, Any]:
    def parse(value: str) -> dict[str, Any]:
        url = urlsplit(value)
        return {
            "EMAIL_BACKEND": _MAIL_BACKENDS[url.scheme],
            "EMAIL_HOST": url.hostname or "localhost",
            "EMAIL_PORT": url.port or {"smtp": 25, "smtp+ssl": 465}.get(url.scheme, 587),
            "EMAIL_HOST_USER": unquote(url.username or ""),
            "EMAIL_HOST_PASSWORD": unquote(url.password or ""),
            "EMAIL_USE_TLS": url.scheme in ("smtps", "smtp+tls"),
            "EMAIL_USE_SSL": url.scheme == "smtp+ssl",
        }

    unset = parse("dummymail://")
    return _parsed(name, unset, "a URL such as smtp+tls://user:password@mail.example.org:587", parse)


def _parsed(name: str, default: Value, wanted: str, parse: Callable[[str], Value]) -> Value:
    """The message leaves the value out, as it may hold a password."""
    try:
        return parse(value) if (value := text(name)) else default
    except (ValueError, LookupError, TypeError, AttributeError, OSError, ImproperlyConfigured):
        raise ImproperlyConfigured(f"{name} must be {wanted}.") from None


def _at_least(least: float, value: Number) -> Number:
    _ensure(least <= value < math.inf)
    return value


def _ensure(condition: object) -> None:
    if not condition:
        raise ValueError
