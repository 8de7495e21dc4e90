"""Telling a full disk from other failures."""

import errno
import shutil
import sqlite3
from pathlib import Path

LEAST_FREE_BYTES = 8 * 2**20
_POSTGRESQL_DISK_FULL = "53100"


def is_full(folder: Path) -> bool:
    return shutil.disk_usage(folder).free < LEAST_FREE_BYTES


def caused_by_full_disk(error: BaseException | None) -> bool:
    while error:
        if (
            getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
            or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
            or getattr(error, "sqlstate", None) == _POSTGRESQL_DISK_FULL
        ):
            return True
        error = error.__cause__ or error.__context__
    return False
