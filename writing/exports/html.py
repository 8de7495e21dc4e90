"""HTML: a fragment for a CMS, and a page that stands alone."""

import base64
import hashlib
from html import escape
from importlib.resources import files

import bleach

from writing.citations import Note, Reference, Style
from writing.draft import MARKER
from writing.exports.article import UNAPPROVED, Article, Block, Heading, Paragraph, Span, Stamp, one_line

_TAGS = {
    *("h1", "h2", "p", "section", "div", "blockquote", "ol", "ul", "li"),
    *("table", "thead", "tbody", "tr", "th", "td"),
    *("a", "sup", "span", "strong", "mark", "img"),
}
_ATTRIBUTES = {
    "*": ["id", "class"],
    "a": ["href", "rel", "aria-label"],
    "th": ["scope"],
    "img": ["src", "alt"],
}


def render_fragment(article: Article) -> str:
    """Without the headline, for which a CMS has a field of its own."""
    headline = next((b for b in article.blocks if isinstance(b, Heading) and b.level == 1), None)
    return _sanitise(_body([block for block in article.blocks if block is not headline], article))


def render_html(article: Article, approval: Stamp | None) -> str:
    return page(article.title, _body(article.blocks, article), approval)


def page(title: str, body: str, approval: Stamp | None, layout: str = "article") -> str:
    """A whole page, which runs nothing and needs no connection. `body` is markup whose text is escaped."""
    stylesheet = files("writing.exports").joinpath("print.css").read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(stylesheet.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'"
    if layout == "annotated":
        policy += "; img-src 'self' file:"  # The pictures beside it, in the fact-check file.
    if approval:
        body = f'{body}\n<p class="approval">{text(str(approval))}</p>'
    else:
        title, body = f"Unapproved: {title}", f'<p class="unapproved">{UNAPPROVED}</p>\n{body}'
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>{text(title)}</title>
<style>{stylesheet}</style>
</head>
<body>
<main class="{layout}">
{_sanitise(body)}
</main>
</body>
</html>
"""


def text(value: str) -> str:
    return escape(one_line(value), quote=False)


def prose(value: str) -> str:
    return text(value).replace(MARKER, f"<mark>{MARKER}</mark>")


def link(label: str, address: str | None) -> str:
    return f'<a href="{escape(address)}" rel="noreferrer">{text(label)}</a>' if address else text(label)


def named(reference: Reference) -> str:
    return f"{text(reference.credit)} {link(reference.name, reference.link)}".lstrip()


def caveat(reference: Reference) -> str:
    return f' <strong class="caveat">({text(reference.caveat)})</strong>' if reference.caveat else ""


def _sanitise(markup: str) -> str:
    """The last allow-list pass, over text that is escaped already. The only use of bleach."""
    return bleach.clean(markup, tags=_TAGS, attributes=_ATTRIBUTES, protocols={"http", "https"})


def _body(blocks: list[Block], article: Article) -> str:
    cited: set[Note] = set()
    parts = [_block(block, article.style, cited) for block in blocks]
    if article.notes:
        tag = "ol" if article.style == "footnotes" else "ul"
        notes = "\n".join(_note(note, article.style, note in cited) for note in article.notes)
        parts.append(f'<section class="sources">\n<h2>Sources</h2>\n<{tag}>\n{notes}\n</{tag}>\n</section>')
    return "\n".join(parts)


def _block(block: Block, style: Style, cited: set[Note]) -> str:
    def inline(*spans: Span) -> str:
        return " ".join(prose(span.text) + _marks(span.notes, style, cited) for span in spans)

    if isinstance(block, Heading):
        return f"<h{block.level}>{inline(*block.spans)}</h{block.level}>"
    if isinstance(block, Paragraph):
        return f"<p>{inline(*block.spans)}</p>"
    header, *body = ([inline(cell) for cell in row] for row in block.rows)
    head = "".join(f'<th scope="col">{cell}</th>' if cell else "<td></td>" for cell in header)
    rows = "\n".join(
        f'<tr><th scope="row">{label}</th>{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>'
        for label, *cells in body
    )
    return (
        f'<div class="table"><table>\n<thead><tr>{head}</tr></thead>\n<tbody>\n{rows}\n</tbody></table></div>'
    )


def _marks(notes: list[Note], style: Style, cited: set[Note]) -> str:
    """`cited` gathers the notes met so far: the first mention is the one that a note links back to."""
    if not notes:
        return ""
    if style == "links":
        links = "; ".join(link(r.label, r.link) for note in notes for r in note.references)
        return f' <span class="cite">({links})</span>'
    marks = []
    for note in notes:
        key = escape(one_line(note.label))
        anchor = "" if note in cited else f' id="ref-{key}"'
        marks.append(f'<a href="#fn-{key}"{anchor}>{key}</a>')
        cited.add(note)
    if style == "ids":
        return f' <span class="cite">[{", ".join(marks)}]</span>'
    return f"<sup>{','.join(marks)}</sup>"


def _note(note: Note, style: Style, in_text: bool) -> str:
    key = escape(one_line(note.label))
    parts = [f"<strong>{key}</strong>"] if style == "ids" else []
    parts += [named(r) + text(r.details) + caveat(r) for r in note.references]
    if in_text:
        parts.append(f'<a href="#ref-{key}" class="back" aria-label="Back to the text">↑</a>')
    return f'<li id="fn-{key}">{" ".join(parts)}</li>'
