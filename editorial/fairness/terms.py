"""What a source's terms allow: how a record may be used, and who may know whose it is."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from django.contrib.auth.models import User

from common.english.lexicon import TITLES
from common.english.names import labelled_with, looks_personal, names, surname
from common.english.tokens import runs_of, stems
from editorial.access import Right, allowed
from editorial.fairness.models import Logged, Record
from research.handoff import Handoff, Source
from writing.draft import Draft, Sentence

OFF_THE_RECORD = (
    "Rests on something said off the record, which backs nothing in print. Confirm it elsewhere, or cut it."
)

_QUOTATION = re.compile(r"[“\"]([^“”\"]+ [^“”\"]+)[”\"]")
_RUN_LENGTH = 5


def address_of(row: Logged) -> str:
    """What stands for a URL in the evidence. Nothing ever fetches it."""
    return f"record:///{quote(str(row))}"


def may_know_name(user: User, record: Record) -> bool:
    if record.terms == Record.Terms.ON or record.by_id == user.pk:
        return True
    return record.terms == Record.Terms.BACKGROUND and allowed(user, Right.EDIT)


def may_read_words(user: User, record: Record) -> bool:
    """For somebody who may read the assignment."""
    return record.terms != Record.Terms.OFF or record.by_id == user.pk


def gives_away(text: str, name: str) -> bool:
    """By the whole name, or by a person's first name or surname."""
    parts = [part for part in name.replace(",", " ").split() if part.rstrip(".").lower() not in TITLES]
    is_person = len(parts) == 1 or looks_personal(" ".join(parts).title())
    own = [parts[0], surname(" ".join(parts))] if parts and is_person else []
    return labelled_with(text, name) or any(names(text, part.title()) for part in own if len(part) > 2)


def breaches(
    draft: Draft, handoff: Handoff, records: list[Record], unsupported: set[str]
) -> Iterator[tuple[Sentence, str, bool]]:
    """Each sentence that breaks a source's terms, how, and whether an editor may let it stand.

    `unsupported` are the ids of the sentences that their evidence does not bear out.
    """
    cited = handoff.sources_by_claim()
    by_address = {address_of(record): record for record in records}
    off = {record.sentence_id for record in records if record.terms == Record.Terms.OFF}
    for block in draft.blocks():
        for place, sentence in enumerate(block):
            sources = [source for key in sentence.claim_ids for source in cited.get(key, [])]
            if sentence.id in off and sentence.id in unsupported:
                yield sentence, OFF_THE_RECORD, False
                continue
            so_far = " ".join(earlier.text for earlier in block[: place + 1])
            for source in sources:
                if breach := _breach(sentence, so_far, source, by_address.get(source.url), sources):
                    yield sentence, *breach
                    break


def exposing(draft: Draft, handoff: Handoff, records: list[Record]) -> set[str]:
    """The ids of the sentences that could expose a source without citing them."""
    hidden = [record for record in records if record.terms != Record.Terms.ON]
    if not hidden:
        return set()
    public = " ".join(
        f"{source.speaker or ''} {source.context or ''} {source.excerpt}"
        for source in handoff.sources
        if not source.confidential
    )
    unknown = [r.with_whom for r in hidden if r.with_whom and not gives_away(public, r.with_whom)]
    runs = {run for r in hidden for run in runs_of(r.words, _RUN_LENGTH)} - runs_of(public, _RUN_LENGTH)
    return {
        sentence.id
        for sentence in draft.sentences
        if any(record.sentence_id == sentence.id for record in hidden)
        or any(gives_away(sentence.text, name) for name in unknown)
        or not runs.isdisjoint(runs_of(sentence.text, _RUN_LENGTH))
    }


def _breach(
    sentence: Sentence, so_far: str, source: Source, record: Record | None, sources: list[Source]
) -> tuple[str, bool] | None:
    """`so_far` is the paragraph up to the sentence's end. An imported source has no `record`."""
    if source.reporting is None:
        return None
    if source.reporting.terms == Record.Terms.OFF:
        return OFF_THE_RECORD, False
    if source.reporting.terms == Record.Terms.BACKGROUND:
        agreed = source.public_name or ""
        name = record.with_whom if record else source.reporting.with_whom
        if name != agreed and gives_away(sentence.text, name):
            return "Names a source who spoke on background. Use only the agreed description.", False
        if sentence.role == "body" and not set(stems(agreed)) <= set(stems(so_far)):
            return f"The source spoke on background, and is to be described as “{agreed}”.", True
    if record and not record.verbatim:
        for quoted in _QUOTATION.findall(sentence.text):
            words = quoted.strip(".,").casefold()
            if not any(words in other.excerpt.casefold() for other in sources if other is not source):
                return "Quotes notes that were not taken word for word. Paraphrase them.", True
    return None
