from argparse import ArgumentParser
from typing import Any

from common.errors import ProofdeskError
from common.urls import is_web
from editorial.management.base import DeskCommand, named_file
from research.capture.unstored import capture_anywhere
from research.documents import Miss, Passage
from research.reading import Progress


class Command(DeskCommand):
    help = "Show what research sees in a file or a web page."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", metavar="PATH_OR_URL")

    def handle(self, *args: Any, **options: Any) -> None:
        source = options["source"]
        [capture] = capture_anywhere(
            [source if is_web(source) else named_file(source).as_uri()], Progress(self.say)
        )
        if isinstance(capture, Miss):
            raise ProofdeskError(f"{source}: {capture.reason}")
        document = capture.document
        for notice in document.notices:
            self.say(notice)
        self.emit(
            {
                "title": document.title,
                "date": document.published.isoformat() if document.published else None,
                "passages": [_shown(passage) for passage in document.passages],
                "notices": document.notices,
            },
            indent=2,
        )


def _shown(passage: Passage) -> dict[str, Any]:
    """A list item or a row is read after its lead-in. The question that a speaker answers is another's."""
    voice = passage.voice_in(0, len(passage.text))
    return {
        "locator": passage.locator,
        "lead_in": passage.lead_in,
        "speaker": passage.speaker or (voice.speaker if voice and not voice.uncertain else ""),
        "text": passage.text if passage.speaker and passage.lead_in.endswith("?") else passage.full_text,
        "voices": [voice.model_dump() for voice in passage.voices],
        "anchor": passage.anchor.model_dump(exclude_defaults=True),
    }
