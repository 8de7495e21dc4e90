"""Email addresses that a site hides from robots, on some visits and not on others."""

import re

from research.documents import Document, Passage

_MASKED = (
    r"\[email protected\]|[\w.*•]*[*•]{2}[\w.*•]*@[\w.*•-]*[\w*•]"
    r"|[\w.+-]+ ?[\[(]at[\])] ?[\w.-]+(?: ?[\[(]dot[\])] ?\w+)*(?<!\.)"
)
_MASK = re.compile(_MASKED, re.IGNORECASE)
_ADDRESS = re.compile(rf"(?<![\w.+-])(?:{_MASKED}|[\w.+-]+@[\w-]+(?:\.[\w-]+)+)", re.IGNORECASE)


def differ_by_masking(cited: str, passage: Passage | None) -> bool:
    """Whether one side masks an address. Two addresses that are both shown are compared like any words."""
    return passage is not None and any(_MASK.search(text[:5_000]) for text in (cited, passage.full_text))


def mask_addresses(text: str) -> str:
    return _ADDRESS.sub("address", text)


def with_addresses_masked(document: Document) -> Document:
    passages = [
        passage.model_copy(
            update={"text": mask_addresses(passage.text), "lead_in": mask_addresses(passage.lead_in)}
        )
        for passage in document.passages
    ]
    return document.model_copy(update={"passages": passages})
