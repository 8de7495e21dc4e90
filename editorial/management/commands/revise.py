from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from common.errors import ProofdeskError
from common.local_models import download_models
from editorial.actions.edits import edit_sentence, give_feedback
from editorial.management.base import DeskCommand, prepare_desk, prepare_folder
from editorial.models import Piece
from editorial.publishing.exporting import write_files
from editorial.revisions import fresh_piece
from research.models import Assignment


class Command(DeskCommand):
    help = "Patch a sentence or the piece, check again, and write the same files as run."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("assignment", type=int, help="The number in draft.json.")
        parser.add_argument("--sentence", metavar="ID", help="Without it, --feedback is about the piece.")
        change = parser.add_mutually_exclusive_group(required=True)
        change.add_argument("--text", help="The sentence's new wording.")
        change.add_argument("--feedback", help="What to change, in words.")
        parser.add_argument("--piece", type=int, metavar="N", help="Another output than the first.")
        parser.add_argument("--out", required=True, type=Path, metavar="DIR")

    def handle(self, *args: Any, **options: Any) -> None:
        sentence = (options["sentence"] or "").strip().lower()
        if not sentence and (options["text"] is not None or options["sentence"] is not None):
            raise ProofdeskError("Give --sentence the id of the sentence to change, as draft.json has it.")
        prepare_desk()
        assignment = Assignment.objects.filter(pk=options["assignment"]).first()
        pieces = Piece.objects.filter(assignment=assignment).order_by("pk")
        piece = (pieces.filter(pk=options["piece"]) if options["piece"] else pieces).first()
        if piece is None or piece.current is None:
            raise ProofdeskError(f"This desk has no draft for assignment {options['assignment']}.")
        prepare_folder(options["out"])
        download_models()
        seen = piece.current.number
        if options["text"] is not None:
            edit_sentence(piece, sentence, options["text"], seen=seen, by=None)
        else:
            scope = "sentence" if sentence else "piece"
            give_feedback(piece, options["feedback"], scope=scope, target=sentence, seen=seen, by=None)
        self.work_on(piece.assignment)

        revised = fresh_piece(piece.pk)
        if revised.current_id == piece.current_id:
            raise ProofdeskError(revised.notice or "The feedback changed nothing.")
        write_files(revised, options["out"])
        if options["feedback"] and revised.notice:
            self.say(revised.notice)
        self.say(f"Findings: {sum(revised.open_counts.values())}. Written to {options['out']}.")
