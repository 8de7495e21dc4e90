"""Politeness to a host, shared by every worker through the database."""

import threading
import time

from django.db import connection, transaction

from research.models import HostTurn


class SharedTurns:
    def __init__(self) -> None:
        self._owner = threading.get_ident()

    def reserve(self, host: str, gap: float) -> float:
        try:
            with transaction.atomic():
                turn, _ = HostTurn.objects.select_for_update().get_or_create(host=host[:300])
                now = time.time()
                start = max(now, turn.free_at)
                turn.free_at = start + gap
                turn.save()
            return start - now
        finally:
            if threading.get_ident() != self._owner:
                connection.close()
