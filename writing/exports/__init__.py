"""A draft as Markdown, HTML, DOCX or a fact-check file, with its citations rendered from ids."""

from typing import Literal, get_args

from common.errors import ProofdeskError
from research.handoff import Handoff
from writing.citations import Style
from writing.draft import Draft
from writing.exports.article import Stamp, lay_out
from writing.exports.comments import commented_docx
from writing.exports.fact_check import fact_check_file
from writing.exports.html import render_fragment, render_html
from writing.exports.markdown import render_markdown
from writing.exports.word import render_docx

__all__ = ["Format", "Stamp", "Style", "commented_docx", "export", "fact_check_file", "html_fragment"]

Format = Literal["md", "html", "docx"]


def export(
    format: Format,
    draft: Draft,
    handoff: Handoff,
    *,
    style: Style = "footnotes",
    approval: Stamp | None = None,
) -> bytes:
    """Without `approval`, the file says on its face that it is unapproved."""
    _require("export format", format, get_args(Format))
    _require("citation style", style, get_args(Style))
    article = lay_out(draft, handoff, style)
    if format == "docx":
        return render_docx(article, approval)
    render = render_markdown if format == "md" else render_html
    return render(article, approval).encode()


def html_fragment(draft: Draft, handoff: Handoff, style: Style = "footnotes") -> str:
    """The body and sources of an approved piece, without its headline, for a CMS."""
    _require("citation style", style, get_args(Style))
    return render_fragment(lay_out(draft, handoff, style))


def _require(what: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ProofdeskError(f"There is no {what} called {value!r}. Choose from: {', '.join(choices)}.")
