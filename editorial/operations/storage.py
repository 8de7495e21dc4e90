"""Whether the desk has room to store anything."""

import time
from pathlib import Path

from django.conf import settings
from django.db import connection

from common.disk import is_full

_REMEMBERED_SECONDS = 60
_last_refusal: list[float] = []


def note_full_disk() -> None:
    """A database server's disk, and a quota, show only when a write fails."""
    _last_refusal[:] = [time.monotonic()]


def out_of_room() -> bool:
    if any(time.monotonic() - moment < _REMEMBERED_SECONDS for moment in _last_refusal):
        return True
    on_sqlite = connection.vendor == "sqlite"
    folder = Path(connection.settings_dict["NAME"]).parent if on_sqlite else settings.PROOFDESK_HOME
    return folder.is_dir() and is_full(folder)
