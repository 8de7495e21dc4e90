from typing import Any

from editorial.management.base import DeskCommand
from research.handoff import Handoff


class Command(DeskCommand):
    help = "Print the handoff's JSON Schema."

    def handle(self, *args: Any, **options: Any) -> None:
        dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
        self.emit(dialect | Handoff.model_json_schema(), indent=2)
