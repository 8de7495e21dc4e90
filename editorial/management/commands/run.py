from argparse import ArgumentParser
from pathlib import Path
from typing import Any, get_args

from common.brief import Brief, Form
from common.files import read_file
from common.local_models import download_models
from common.urls import is_web
from editorial.actions.assignments import file_assignment
from editorial.filing.orders import MAX_UPLOAD_BYTES, Attachment, Order, check_order, check_text
from editorial.filing.pasted import distinct
from editorial.management.base import DeskCommand, named_file, prepare_desk, prepare_folder
from editorial.publishing.exporting import write_files
from editorial.revisions import fresh_piece
from research.models import Assignment
from research.reading.blocks import File
from writing.draft import Draft
from writing.importing import draft_from_docx, draft_from_text


class Command(DeskCommand):
    help = "Run an assignment to the review stage, and write its handoff, draft and findings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        self.parser = parser
        parser.add_argument("--question", help="Required, unless --article is given.")
        parser.add_argument("--article", metavar="FILE", help="An article to check against the sources.")
        parser.add_argument("--subject", action="append", default=[], metavar="NAME")
        parser.add_argument("--ask", action="append", default=[], metavar="SUBQUESTION")
        parser.add_argument("--source", action="append", default=[], metavar="PATH_OR_URL")
        parser.add_argument("--no-web", action="store_true", help="Use only the given sources.")
        parser.add_argument("--rounds", type=int, default=3, metavar="N")
        parser.add_argument("--words", type=int, default=800, metavar="N")
        parser.add_argument("--form", choices=get_args(Form), default="explainer")
        parser.add_argument("--out", required=True, type=Path, metavar="DIR")

    def handle(self, *args: Any, **options: Any) -> None:
        draft = _article(options["article"]) if options["article"] else None
        question = options["question"]
        if draft and not question:
            question = draft.headline or draft.sentences[0].text
        if question is None:
            self.parser.error("one of the arguments --question --article is required")
        brief = Brief(
            question=check_text("The question", question),
            subjects=distinct(options["subject"]),
            sub_questions=distinct(options["ask"]),
            words=options["words"],
            form=options["form"],
        )
        sources = list(dict.fromkeys(options["source"]))
        order = Order(
            brief,
            urls=[source for source in sources if is_web(source)],
            attachments=[_attachment(source) for source in sources if not is_web(source)],
            web=not (options["no_web"] or draft),
            mode=Assignment.Mode.CHECK if draft else Assignment.Mode.RESEARCH,
            draft=draft,
            rounds=options["rounds"],
        )
        check_order(order)
        prepare_folder(options["out"])
        prepare_desk()
        download_models()
        assignment = file_assignment(order, by=None)
        self.say(f"Assignment {assignment.pk}, {assignment.get_engine_display().lower()}.")
        self.work_on(assignment)

        piece = fresh_piece(assignment.pieces.get().pk)
        write_files(piece, options["out"])
        workspace = assignment.workspaces.latest("number").workspace
        for rejection in workspace.standing_rejections():
            self.say(f"Not used: {rejection.url}: {rejection.reason}")
        for note in workspace.notices + (piece.current.draft.notes if piece.current else []):
            self.say(note)
        findings = sum(piece.open_counts.values())
        self.say(f"Claims: {len(workspace.claims)}. Findings: {findings}. Written to {options['out']}.")


def _article(source: str) -> Draft:
    path = named_file(source)
    body = read_file(path, MAX_UPLOAD_BYTES)
    if path.suffix.lower() == ".docx":
        return draft_from_docx(body)
    return draft_from_text(File(body, path.as_uri(), "").text)


def _attachment(source: str) -> Attachment:
    path = named_file(source)
    return Attachment(path.name, read_file(path, MAX_UPLOAD_BYTES), url=path.as_uri())
