from argparse import ArgumentParser
from typing import Any

from django.template.defaultfilters import pluralize

from common.errors import ProofdeskError
from editorial.management.base import DeskCommand
from editorial.operations.diagnosis import diagnose


class Command(DeskCommand):
    help = "Test the settings, database, worker, models and outside services, and say what to fix."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--offline", action="store_true", help="Call no outside service, and fetch no page."
        )

    def handle(self, *args: Any, **options: Any) -> None:
        faults = 0
        for result in diagnose(live=not options["offline"]):
            self.stdout.write(f"{result.word:<13} {result.part}: {result.text}")
            self.stdout.flush()
            faults += result.state == "fault"
        if faults:
            raise ProofdeskError(f"{faults} thing{pluralize(faults)} to fix.")
