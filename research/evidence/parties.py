"""The people and organisations of an assignment: its subjects, and those who speak or publish in it."""

from common.english.lexicon import BODIES
from common.english.names import in_ordinary_case, looks_personal, names, same_name, split_title
from common.english.tokens import words
from research.handoff import Party, Source
from research.workspace.state import Workspace


def find_party(ws: Workspace, name: str) -> Party | None:
    """By name or alias. A short form counts only for a subject, as two documents may mean two Mr. Smiths."""
    spelt = words(name)
    for party in ws.parties:
        if any(words(known) == spelt for known in (party.name, *party.aliases)):
            return party
    alike = [party for party in ws.parties if party.name in ws.subjects and same_name(name, party.name)]
    return alike[0] if len(alike) == 1 else None


def enter_party(ws: Workspace, name: str, role: str = "", *, speaks: bool = False) -> Party:
    party = find_party(ws, name)
    if party is None:
        number = max((int(known.party_id[2:]) for known in ws.parties), default=0) + 1
        party = Party(party_id=f"P-{number:02}", name=in_ordinary_case(name) if speaks else name)
        ws.parties.append(party)
    is_new_form = all(words(known) != words(name) for known in (party.name, *party.aliases))
    changes = {
        "aliases": [*party.aliases, name] if is_new_form else party.aliases,
        "role": party.role or role or None,
        "kind": party.kind or _kind(name, role, speaks),
    }
    ws.parties[ws.parties.index(party)] = party = party.model_copy(update=changes)
    return party


def enter_subjects(ws: Workspace) -> None:
    for subject in ws.subjects:
        enter_party(ws, subject)


def with_parties(ws: Workspace, source: Source) -> Source:
    """Names the speaker and the publisher as the assignment knows them. A confidential one is no party."""
    if source.confidential:
        return source
    enter_subjects(ws)
    changes: dict[str, str | None] = {}
    if source.publisher:
        changes["publisher"] = enter_party(ws, source.publisher).name
    if source.speaker and not source.speaker[0].islower():  # "her lawyer" and "critics" name nobody.
        party = enter_party(ws, source.speaker, source.speaker_role or "", speaks=True)
        corrected = party.party_id in ws.corrected_parties
        changes |= {"speaker": party.name, "speaker_role": party.role if corrected else source.speaker_role}
    return source.model_copy(update=changes)


def parties_named(ws: Workspace, text: str, subject: str) -> list[str]:
    return [
        party.party_id
        for party in ws.parties
        if subject in (party.name, *party.aliases)
        or any(names(text, n) for n in (party.name, *party.aliases))
    ]


def _kind(name: str, role: str, speaks: bool) -> str | None:
    if speaks and (role or split_title(name)[0] or looks_personal(name)):
        return "person"
    return "organisation" if BODIES & set(words(name)[-1:]) else None
