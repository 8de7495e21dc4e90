"""Markdown, with the footnotes and tables of GitHub and Pandoc."""

import re

from writing.citations import Note, Reference, Style
from writing.exports.article import UNAPPROVED, Article, Block, Heading, Paragraph, Span, Stamp, one_line

# Only what would be read as markup is escaped, so "AT&T", "[sic]" and "snake_case" stay as typed.
_MARKUP = re.compile(
    r"[\\`*]"
    r"|(?<![^\W_])_|_(?![^\W_])"
    r"|(?<=\S)~|~(?=~)"
    r"|(?<=\])[(:]|\[(?=\^)|(?<=\^)\[|\^$"
)
_HTML = re.compile(r"<(?! )|&(?=#?\w{1,32};)")
_BLOCK_START = re.compile(r"^(?:[0-9]{1,9}(?=[.)](?: |$))|(?=[#>]|[-+](?:[- ]|$)))")


def render_markdown(article: Article, approval: Stamp | None) -> str:
    parts = [] if approval else [f"> **{UNAPPROVED}**"]
    parts.append(render_blocks(article))
    if article.notes and article.style == "ids":
        parts += ["## Sources", "\n".join(f"- **{_text(n.label)}** {_note(n)}" for n in article.notes)]
    else:
        parts += [f"[^{note.label}]: {_not_a_block(_note(note))}" for note in article.notes]
    if approval:
        parts.append(f"*{_text(str(approval))}*")
    return "\n\n".join(parts) + "\n"


def render_blocks(article: Article) -> str:
    return "\n\n".join(_block(block, article.style) for block in article.blocks)


def _block(block: Block, style: Style) -> str:
    if isinstance(block, Heading):
        return "#" * block.level + " " + re.sub(r"#$", r"\\#", _spans(block.spans, style))
    if isinstance(block, Paragraph):
        return _not_a_block(_spans(block.spans, style))
    header, *body = ([_spans([cell], style).replace("|", r"\|") for cell in row] for row in block.rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *body])


def _spans(spans: list[Span], style: Style) -> str:
    return " ".join(_text(span.text) + _marks(span.notes, style) for span in spans).strip()


def _marks(notes: list[Note], style: Style) -> str:
    if style == "footnotes" or not notes:
        return "".join(f"[^{note.label}]" for note in notes)
    if style == "ids":
        return f" [{', '.join(_text(note.label) for note in notes)}]"
    return f" ({'; '.join(_link(r.label, r.link) for note in notes for r in note.references)})"


def _note(note: Note) -> str:
    return " ".join(_reference(reference) for reference in note.references)


def _reference(reference: Reference) -> str:
    caveat = f" **({_text(reference.caveat)})**" if reference.caveat else ""
    name = f"{_text(reference.credit)} {_link(reference.name, reference.link)}".lstrip()
    return name + _text(reference.details) + caveat


def _link(label: str, link: str | None) -> str:
    if link is None:
        return _text(label)
    return f"[{_text(label.replace('[', '(').replace(']', ')'))}]({_entities(link)})"


def _text(text: str) -> str:
    return _entities(_MARKUP.sub(r"\\\g<0>", one_line(text)))


def _entities(text: str) -> str:
    """Entities rather than backslashes, which some renderers do not honour before a tag."""
    return _HTML.sub(lambda match: "&lt;" if match[0] == "<" else "&amp;", text)


def _not_a_block(line: str) -> str:
    """Keeps a line that starts with "# ", "- " or "2024. " from becoming a heading or a list."""
    return _BLOCK_START.sub(r"\g<0>\\", line)
