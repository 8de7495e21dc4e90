"""A backup is a gzipped SQLite database, whichever database the desk uses.

It carries its own schema and list of migrations. A later version migrates a scratch copy of it, then
copies the rows, so there is no second format to keep in step with the models.
"""

import gzip
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management.color import no_style
from django.core.management.sql import emit_post_migrate_signal
from django.db import DatabaseError, connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.models import BinaryField, Model
from django.db.utils import load_backend

from common.disk import caused_by_full_disk, is_full
from common.errors import ProofdeskError
from research.models import Assignment

_SQLITE_HEADER = b"SQLite format 3\0"
_ROWS_AT_ONCE = 50


def write_backup(path: Path) -> None:
    """The desk as it stood at one moment. Nothing is migrated, so this is safe just before an upgrade."""
    if path.exists():
        raise ProofdeskError(f"{path} exists already. Give the name of a new file.")
    if not _is_desk(connection):
        raise ProofdeskError("There is no desk here to back up. Check PROOFDESK_HOME and DATABASE_URL.")
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".proofdesk-") as folder:
            copy, packed = Path(folder, "desk.sqlite3"), Path(folder, "desk.gz")
            try:
                _copy_desk(copy)
            except DatabaseError as error:
                if caused_by_full_disk(error) or is_full(path.parent):
                    raise ProofdeskError(
                        f"Cannot write {path}: its disk is full. The unpacked database must fit there too."
                    ) from None
                raise
            packed.touch(mode=0o600)
            with copy.open("rb") as rows, packed.open("wb") as file:
                with gzip.GzipFile(fileobj=file, mode="wb", compresslevel=3) as packer:
                    shutil.copyfileobj(rows, packer)
                file.flush()
                os.fsync(file.fileno())
            packed.rename(path)
    except OSError as error:
        raise ProofdeskError(f"Cannot write {path}: {error.strerror}.") from None


def restore_backup(path: Path) -> None:
    """Fill an empty, migrated desk in one transaction."""
    _require_empty()
    with tempfile.TemporaryDirectory(dir=settings.PROOFDESK_HOME, prefix="restoring-") as folder:
        copy = Path(folder, "desk.sqlite3")
        _unpack(path, copy)
        try:
            with _scratch(copy) as source:
                if not _is_desk(source):
                    raise ProofdeskError(f"{path} is not a Proofdesk backup.")
                executor = _executor(source, str(path))
                executor.migrate(executor.loader.graph.leaf_nodes())
                with transaction.atomic():
                    _require_empty()
                    _copy_rows(apps.get_models(include_auto_created=True), source, connection)
        except DatabaseError as error:
            cause = "the disk is full." if caused_by_full_disk(error) else str(error).partition("\n")[0]
            raise ProofdeskError(f"{path} could not be restored, and nothing was changed: {cause}") from None
    emit_post_migrate_signal(0, False, connection.alias)  # Permissions for models newer than the backup.


def _copy_desk(copy: Path) -> None:
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(copy)])
    with _scratch(copy) as target:
        if connection.vendor != "sqlite":
            _copy_from_postgresql(target)
        with target.cursor() as cursor:  # Whoever reads a backup must not find a way to be signed in.
            cursor.execute("PRAGMA secure_delete=ON")
            cursor.execute("DELETE FROM django_session")


def _copy_from_postgresql(target: BaseDatabaseWrapper) -> None:
    with transaction.atomic():
        with connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        loader = _executor(connection, "The database").loader
        applied = [key for key in loader.applied_migrations if key in loader.graph.nodes]
        earlier = {parent.key for key in applied for parent in loader.graph.node_map[key].parents}
        state = MigrationExecutor(target).migrate([key for key in applied if key not in earlier])
        with transaction.atomic(using=target.alias):
            _copy_rows(state.apps.get_models(include_auto_created=True), connection, target)


def _copy_rows(
    models: Iterable[type[Model]], source: BaseDatabaseWrapper, target: BaseDatabaseWrapper
) -> None:
    """Replace the target's rows. Foreign keys are checked at the commit, so the order does not matter."""
    tables = [model for model in models if model._meta.managed and not model._meta.proxy]
    quote = target.ops.quote_name
    with target.cursor() as cursor:
        for model in tables:
            table, fields = quote(model._meta.db_table), model._meta.local_concrete_fields
            columns = ", ".join(quote(str(field.column)) for field in fields)
            insert = f"INSERT INTO {table} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
            at_once = 1 if any(isinstance(field, BinaryField) for field in fields) else _ROWS_AT_ONCE
            stored = model._base_manager.using(source.alias).order_by()
            rows = stored.values_list(*(field.attname for field in fields)).iterator(at_once)
            cursor.execute(f"DELETE FROM {table}")
            while batch := list(islice(rows, at_once)):
                values = [
                    [f.get_db_prep_save(v, target) for f, v in zip(fields, row, strict=True)] for row in batch
                ]
                cursor.executemany(insert, values)
        for statement in target.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)


def _unpack(path: Path, copy: Path) -> None:
    try:
        with gzip.open(path) as packed, copy.open("wb") as rows:
            if packed.read(len(_SQLITE_HEADER)) != _SQLITE_HEADER:
                raise gzip.BadGzipFile
            rows.write(_SQLITE_HEADER)
            shutil.copyfileobj(packed, rows)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise ProofdeskError(f"{path} is damaged, cut short, or not a Proofdesk backup.") from None
    except OSError as error:
        raise ProofdeskError(f"Cannot unpack {path}: {error.strerror}.") from None


@contextmanager
def _scratch(file: Path) -> Iterator[BaseDatabaseWrapper]:
    engine = "django.db.backends.sqlite3"
    options = {"init_command": "PRAGMA journal_mode=MEMORY; PRAGMA synchronous=OFF"}
    described = connections.configure_settings(
        {"default": {"ENGINE": engine, "NAME": file, "OPTIONS": options}}
    )
    connections["backup"] = scratch = load_backend(engine).DatabaseWrapper(described["default"], "backup")
    try:
        yield scratch
    finally:
        scratch.close()
        del connections["backup"]


def _executor(database: BaseDatabaseWrapper, name: str) -> MigrationExecutor:
    executor = MigrationExecutor(database)
    loader = executor.loader
    known = {
        *loader.disk_migrations,
        *(old for new in loader.disk_migrations.values() for old in new.replaces),
    }
    if unknown := sorted(set(loader.applied_migrations) - known):
        raise ProofdeskError(
            f"{name} comes from a newer version of Proofdesk (it has {'.'.join(unknown[0])}). Upgrade first."
        )
    return executor


def _is_desk(database: BaseDatabaseWrapper) -> bool:
    return Assignment._meta.db_table in database.introspection.table_names()


def _require_empty() -> None:
    if User.objects.exists() or Assignment.objects.exists():
        raise ProofdeskError(
            "This desk already has accounts or assignments, and was left as it is. "
            "Restore into a new PROOFDESK_HOME or an empty database."
        )
