"""The folder that holds a desk's database and secret key."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured


def prepare_home(location: str) -> Path:
    home = Path(location).expanduser().resolve()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"PROOFDESK_HOME: cannot use {home} ({error.strerror}).") from None
    return home


def stored_secret_key(home: Path) -> str:
    """Made on first use. Linking a finished file lets processes that start together agree on one key."""
    path = home / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=home) as fresh, contextlib.suppress(FileExistsError):
            fresh.write(secrets.token_urlsafe(50))
            fresh.flush()
            os.link(fresh.name, path)
    return path.read_text().strip()
