"""Word's own footnotes and hyperlinks, for which python-docx has no interface."""

import re
from itertools import count
from typing import Any

from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.parts.story import StoryPart
from docx.shared import Pt
from docx.text.paragraph import Paragraph
from docx.text.run import Run

_LONGEST_ANCHOR = 255
"""Word takes no more. A text fragment that is cut after a whole word still finds its passage."""
_SEPARATORS = f"""<w:footnotes {nsdecls("w", "r")}>
<w:footnote w:type="separator" w:id="-1"><w:p><w:r><w:separator/></w:r></w:p></w:footnote>
<w:footnote w:type="continuationSeparator" w:id="0">
<w:p><w:r><w:continuationSeparator/></w:r></w:p></w:footnote>
</w:footnotes>"""


class Footnotes:
    """The footnotes of one document."""

    def __init__(self, document: Document) -> None:
        self._numbers = count(1)
        self._reference_style = document.styles.add_style("footnote reference", WD_STYLE_TYPE.CHARACTER, True)
        self._reference_style.style_id = "FootnoteReference"
        self._reference_style.font.superscript = True
        self._text_style = document.styles.add_style("footnote text", WD_STYLE_TYPE.PARAGRAPH, True)
        self._text_style.style_id = "FootnoteText"
        self._text_style.base_style = document.styles["Normal"]
        self._text_style.font.size = Pt(8.5)
        self._text_style.paragraph_format.space_after = Pt(3)
        self._text_style.paragraph_format.line_spacing = 1

        name, package = PackURI("/word/footnotes.xml"), document.part.package
        self.part = StoryPart(name, CONTENT_TYPE.WML_FOOTNOTES, parse_xml(_SEPARATORS), package)
        document.part.relate_to(self.part, RELATIONSHIP_TYPE.FOOTNOTES)
        separators = _element("w:footnotePr")
        separators.extend(_element("w:footnote", id=key) for key in ("-1", "0"))
        document.settings.element.find(qn("w:compat")).addprevious(separators)

    def add(self, paragraph: Paragraph) -> Paragraph:
        """Puts a new footnote's mark at the paragraph's end, and returns the footnote to write in."""
        number = str(next(self._numbers))
        self.raised(paragraph)._r.append(_element("w:footnoteReference", id=number))
        footnote = _element("w:footnote", id=number)
        footnote.append(_element("w:p"))
        self.part.element.append(footnote)
        note = Paragraph(footnote[0], self)
        note._p.style = self._text_style.style_id
        self.raised(note)._r.append(_element("w:footnoteRef"))
        note.add_run(" ")
        return note

    def raised(self, paragraph: Paragraph, text: str = "") -> Run:
        run = paragraph.add_run(text)
        run._r.style = self._reference_style.style_id
        return run


def add_hyperlink(paragraph: Paragraph, text: str, address: str) -> None:
    # Word keeps a fragment apart from its address; left in the address, its "#" is escaped.
    page, _, fragment = address.partition("#")
    if len(fragment) > _LONGEST_ANCHOR:
        fragment = re.sub(r"(?:%20|,)(?:(?!%20|,).)*$", "", fragment[:_LONGEST_ANCHOR])
    hyperlink = _element("w:hyperlink", anchor=fragment) if fragment else _element("w:hyperlink")
    hyperlink.set(qn("r:id"), paragraph.part.relate_to(page, RELATIONSHIP_TYPE.HYPERLINK, is_external=True))
    run = paragraph.add_run(text)
    run._r.style = "Hyperlink"
    hyperlink.append(run._r)
    paragraph._p.append(hyperlink)


def _element(tag: str, **attributes: str) -> Any:
    return OxmlElement(tag, {qn(f"w:{name}"): value for name, value in attributes.items()})
