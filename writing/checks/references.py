"""What a sentence cites must exist, must not have been rejected, and must be cited by id, not typed."""

import re
from collections.abc import Iterator

from common.urls import original_page_key
from research.handoff import Handoff, Source
from writing.checks.cases import Fault, in_quotes
from writing.draft import MARKER, Sentence

_ADDRESS = re.compile(
    r"(?:https?://|www\.)[^\s<>“”\"]+|"
    r"(?<![\w@.-])(?:[\w-]{1,63}\.){1,6}[a-z]{2,12}(?::\d+)?(?:/[^\s<>“”\"]*|(?![\w-]))",
    re.IGNORECASE,
)
_CITATION_MARK = re.compile(
    r"\[\^?\d{1,3}(?:[,–-] ?\d{1,3}){0,9}\]|\b[CS]-\d{2,9}\b|【[^】]{0,40}】|(?<=[.,”])[¹²³⁴-⁹]+"
)
_MARKER = re.compile(re.escape(MARKER[:-1]).replace(r"\ ", r"[\s_-]+") + r"[^\]]{0,300}\]", re.IGNORECASE)


class References:
    def __init__(self, handoff: Handoff) -> None:
        self.sources = handoff.sources_by_claim()
        self.rejected = {original_page_key(source.url): source for source in handoff.rejected_sources}

    def bars(self, sentence: Sentence) -> Iterator[Fault]:
        """The faults that no editor may overrule."""
        if marker := _MARKER.search(sentence.text):
            asked = f" Research would have to answer: {sentence.question}" if sentence.question else ""
            yield Fault(f"Evidence is needed here.{asked}", (marker[0],), exact=True)
        if unknown := [key for key in sentence.claim_ids if key not in self.sources]:
            yield Fault(f"Cites {in_quotes(unknown)}, which the evidence does not hold.", exact=True)
        cited = [url for source in self._cited(sentence) for url in (source.url, source.archive_url) if url]
        for url in [*cited, *_addresses(sentence.text)]:
            if rejected := self.rejected.get(original_page_key(url)):
                reason = f"Uses {rejected.url}, which research rejected: {rejected.reason.rstrip('.')}."
                yield Fault(reason, (url,), exact=True)

    def typed(self, sentence: Sentence) -> Iterator[Fault]:
        """Addresses and footnote marks that are not the source's own words."""
        said = " ".join(f"{source.excerpt} {source.context or ''}" for source in self._cited(sentence))
        links = [url for url in _addresses(sentence.text) if re.match(r"(?i)https?:|www\.|[^/]+/", url)]
        if typed := [x for x in [*links, *_CITATION_MARK.findall(sentence.text)] if x not in said]:
            reason = f"Has a typed link or citation, {in_quotes(typed)}. Citations come from the evidence."
            yield Fault(reason, tuple(typed), exact=True)

    def _cited(self, sentence: Sentence) -> list[Source]:
        return [source for key in sentence.claim_ids for source in self.sources.get(key, [])]


def _addresses(text: str) -> list[str]:
    return [address.rstrip(".,;:!?)]’'") for address in _ADDRESS.findall(text)]
