"""The whole draft as one text to edit, and the form that takes a new version of a checked article."""

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_http_methods

from common.errors import ProofdeskError
from editorial.access import Right, load_piece, require
from editorial.actions.whole_text import Saved, save_new_version, save_whole_text
from editorial.filing.articles import paragraphs_of_file
from editorial.models import Piece
from editorial.revisions import Overtaken
from editorial.views.responses import assignment_page, number, user_of
from research.models import Assignment
from writing.importing import MAX_DOCX_BYTES, paragraphs_of_text
from writing.whole_text import as_text


@require_http_methods(["GET", "HEAD", "POST"])
def whole_text(request: HttpRequest, pk: int) -> HttpResponse:
    """The page never refreshes itself, and a refusal comes back with the text as it was typed."""
    piece = load_piece(user_of(request), pk)
    require(user_of(request), Right.WORK, piece.assignment)
    if piece.current is None:
        return redirect(piece)
    context = {
        "piece": piece,
        "text": request.POST["text"] if "text" in request.POST else as_text(piece.current.draft),
        "seen": request.POST.get("seen", piece.current.number),
        "is_article": piece.assignment.mode == Assignment.Mode.CHECK,
    }
    if request.method == "POST":
        try:
            messages.success(request, _outcome(_save(request, piece)))
            return redirect("draft", pk)
        except Overtaken as error:
            context |= {"error": error, "overtaken": True, "seen": piece.current.number}
        except ProofdeskError as error:
            context["error"] = error
    response = assignment_page(request, piece.assignment, "pieces/whole_text.html", context)
    response.status_code = 409 if "overtaken" in context else 400 if "error" in context else 200
    return response


def _save(request: HttpRequest, piece: Piece) -> Saved:
    by = user_of(request)
    if "text" in request.POST:
        paragraphs = paragraphs_of_text(request.POST["text"], headings_are_marked=True)
        return save_whole_text(piece, paragraphs, seen=number(request, "seen"), by=by)
    file = request.FILES.get("file")
    if not isinstance(file, UploadedFile):
        raise ProofdeskError("Choose the file that holds the new version.")
    paragraphs = paragraphs_of_file(file.name or "", file.read(MAX_DOCX_BYTES + 1))
    return save_new_version(piece, paragraphs, replace="replace" in request.POST, by=by)


def _outcome(saved: Saved) -> str:
    if not saved.changed and not saved.clashes:
        return "The draft already reads so. Nothing was changed."
    told = [
        f"Saved. {saved.changed} sentence{pluralize(saved.changed)} changed, and the rest stand as they were."
    ]
    if saved.clashes:
        told.append(
            f"Someone else had reworded {saved.clashes} that you changed too: their wording stands, "
            "and yours is offered beside it."
        )
    if saved.restored:
        told.append(f"Someone else had cut {saved.restored} that you reworded: your wording is in the draft.")
    return " ".join(told)
