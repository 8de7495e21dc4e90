"""The `proofdesk` command: Proofdesk's own commands, and Django's."""

import gc
import os
import sys

from django.core.exceptions import ImproperlyConfigured, PermissionDenied
from django.core.management import execute_from_command_line
from django.db import OperationalError

from common.disk import caused_by_full_disk
from common.errors import ProofdeskError

OBJECTS_BETWEEN_COLLECTIONS = 20_000
"""At Python's own 700, a seventh of the time goes on looking through the libraries for garbage."""


def main() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "editorial.site.settings")
    try:
        _load_settings()
        execute_from_command_line(["proofdesk", *sys.argv[1:]])
    except (ProofdeskError, ImproperlyConfigured, PermissionDenied) as error:
        sys.exit(f"proofdesk: {error}")
    except OperationalError as error:
        if caused_by_full_disk(error):
            sys.exit("proofdesk: the disk is full. Make room where the database is kept, and try again.")
        sys.exit(f"proofdesk: the database could not be used: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


def _load_settings() -> None:
    from django.conf import settings

    try:
        settings.INSTALLED_APPS  # noqa: B018
    except (ValueError, KeyError) as error:
        raise ImproperlyConfigured(f"a setting has a value that cannot be read: {error}") from None
