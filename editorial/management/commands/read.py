from argparse import ArgumentParser
from typing import Any

from common.errors import ProofdeskError
from common.urls import is_web
from editorial.management.base import DeskCommand, named_file
from research.capturing import capture_anywhere
from research.documents import Miss


class Command(DeskCommand):
    help = "Show what research sees in a file or a web page."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", metavar="PATH_OR_URL")

    def handle(self, *args: Any, **options: Any) -> None:
        source = options["source"]
        [capture] = capture_anywhere([source if is_web(source) else named_file(source).as_uri()])
        if isinstance(capture, Miss):
            raise ProofdeskError(f"{source}: {capture.reason}")
        document = capture.document
        for notice in document.notices:
            self.say(notice)
        passages = [{"locator": passage.locator, "text": passage.full_text} for passage in document.passages]
        self.emit({"title": document.title, "passages": passages, "notices": document.notices}, indent=2)
