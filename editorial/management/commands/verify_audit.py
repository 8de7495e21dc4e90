import re
from argparse import ArgumentParser
from typing import Any

from django.db import connection

from common.errors import ProofdeskError
from common.models import AuditHead
from editorial.admin.verification import faults, kept_head_fault
from editorial.management.base import DeskCommand


class Command(DeskCommand):
    help = "Verify the audit log's hash chain and the records that it names, and print its head."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--head",
            action="append",
            default=[],
            metavar="NUMBER:HASH",
            help="A head that an earlier run printed. The log must still lead through it.",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        kept = [_parsed(head) for head in options["head"]]
        if AuditHead._meta.db_table not in connection.introspection.table_names():
            raise ProofdeskError("There is no desk here to verify. Check PROOFDESK_HOME and DATABASE_URL.")
        head = AuditHead.objects.first() or AuditHead()
        found = [*faults(), *filter(None, (kept_head_fault(*earlier) for earlier in kept))]
        if found:
            raise ProofdeskError("\n".join(["The audit record does not verify.", *found]))
        self.say(f"The audit record is intact. Events: {head.number:,}.")
        if head.number:
            self.stdout.write(f"{head.number}:{head.hash}")


def _parsed(head: str) -> tuple[int, str]:
    match = re.fullmatch(r"([0-9]{1,18})[: ]([0-9a-f]{64})", head.strip().lower())
    if match is None:
        raise ProofdeskError(
            "--head takes what this command printed: an event's number, a colon and its hash."
        )
    return int(match[1]), match[2]
