"""A handoff's source as the sentence check reads it: with whose words they are and what they are about."""

import re
from dataclasses import replace
from urllib.parse import urlsplit

from common.english.attribution import outside_quotations
from common.english.names import labelled_with, mentions_in, same_name, surname
from common.english.tokens import flat
from common.english.wording import mentions
from common.urls import file_name, is_web
from research.handoff import Claim, Party, Source
from writing.checks.cases import Passage
from writing.evidence import document_kind

_WE = re.compile(r"\b(?:[Ww]e|[Oo]ur)\b")


def as_passage(source: Source, claim: Claim, parties: list[Party]) -> Passage:
    days = [day for day in (source.published, source.retrieved_at, source.archived_at) if day]
    address = urlsplit(source.url).netloc if is_web(source.url) else file_name(source.url)
    # Another tool's handoff may name the speaker only in its claim and in the address.
    named = (mention.name for mention in mentions_in(claim.claim_text))
    in_address = next((name for name in named if flat(name) in flat(address)), "")
    speaker = source.speaker or claim.speaker or source.publisher or claim.subject or in_address
    present = [p for p in parties if same_name(p.name, speaker) or mentions(source.excerpt, surname(p.name))]
    origin = [
        *(source.source_type, source.title, source.publisher, source.locator, source.public_name),
        claim.subject,
        *(name for party in present for name in (party.name, *party.aliases)),
        *(f"{day.day} {day:%B %Y}" for day in days),
        address,
        "confidential" if source.confidential else "",
    ]
    context = source.context or source.excerpt
    if source.lead_in and source.lead_in not in context:
        context = f"{source.lead_in} {context}"
    is_turn = source.speaker and not (source.publisher and labelled_with(source.speaker, source.publisher))
    return Passage(
        source.excerpt,
        "" if source.speaker_uncertain and not source.speaker else speaker,
        context if context != source.excerpt else "",
        ". ".join(filter(None, origin)),
        voice="reported" if source.reported else "turn" if is_turn else "own",
        role=source.speaker_role or next((p.role or "" for p in present if same_name(p.name, speaker)), ""),
        uncertain=source.speaker_uncertain,
        publisher=source.publisher or "",
        subject=claim.subject or "",
        kind="passage" if source.confidential else document_kind(source),
        scope=source.scope or claim.scope or "",
        published=source.published.isoformat() if source.published else "",
        lead_in=source.lead_in or "",
    )


def with_speaker(passage: Passage, sentence: str) -> Passage:
    """Where nothing records who "we" is, it is whoever both the sentence and the document's title name."""
    if passage.speaker or passage.uncertain or not _WE.search(outside_quotations(passage.text)):
        return passage
    named = [mention.name for mention in mentions_in(sentence) if labelled_with(passage.origin, mention.name)]
    return replace(passage, speaker=named[0]) if len(set(named)) == 1 else passage
