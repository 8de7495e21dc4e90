"""A reporter's corrections of whose a document is and of who a party is, carried into the evidence.

No record is changed. A claim that is now credited differently gives way to a successor.
"""

from collections.abc import Callable

from pydantic import BaseModel

from common.english.names import labelled_with
from common.errors import ProofdeskError
from research.evidence.parties import enter_party, find_party
from research.evidence.quotes import publisher_of
from research.evidence.records import add_successor, next_source_id, remove_claims
from research.handoff import Claim, Party, Source
from research.rounds.context import Kit
from research.rounds.tools import Tools
from research.sources.placing import apply_label
from research.workspace.derive import settle
from research.workspace.state import Page, Workspace


class PartyCorrection(BaseModel):
    party_id: str
    name: str
    """Another party's name merges the two."""
    role: str = ""


def apply_corrections(ws: Workspace, party: PartyCorrection | None, kit: Kit) -> Workspace:
    """Reads the documents that were added, and applies the workspace's labels and the party's correction."""
    tools = Tools(ws.model_copy(deep=True), kit)
    ws = tools.ws
    for page in ws.pages:
        before = page.model_copy(deep=True)
        apply_label(page, ws.label_of(page.url), ws.subjects)
        if page != before:
            ws.record("note", f"A reporter corrected whose {page.name} is, or its kind.")
            _recredit_page(ws, page)
    tools.open_supplied()
    if party:
        _correct_party(ws, party)
    return settle(tools)


def _recredit_page(ws: Workspace, page: Page) -> None:
    citing = [claim for claim in ws.claims if any(source.url == page.url for source in ws.sources_of(claim))]
    is_anothers = bool(ws.label_of(page.url).owner)
    remove_claims(ws, {c.claim_id for c in citing if is_anothers and not page.bears_on(c.subject or "")})

    def corrected(source: Source, claim: Claim) -> Source:
        if source.url != page.url:
            return source
        publisher = publisher_of(page, claim.subject or "")
        if publisher and not source.confidential:
            publisher = enter_party(ws, publisher).name
        return source.model_copy(update={"publisher": publisher or None, "source_type": page.source_type})

    _succeed(ws, corrected)


def _correct_party(ws: Workspace, correction: PartyCorrection) -> None:
    old = next((party for party in ws.parties if party.party_id == correction.party_id), None)
    if old is None:
        raise ProofdeskError("That party has been merged with another meanwhile.")
    kept = find_party(ws, correction.name) or old
    is_merger = kept.party_id != old.party_id
    name = kept.name if is_merger else correction.name
    forms = [kept.name, *kept.aliases, old.name, *old.aliases]
    new = Party(
        party_id=kept.party_id,
        name=name,
        aliases=[form for form in dict.fromkeys(forms) if form != name],
        role=correction.role or (kept.role if is_merger else None),
        kind=kept.kind or old.kind,
    )
    ws.parties = [new if p is kept else p for p in ws.parties if p is kept or p is not old]
    ws.corrected_parties = list(dict.fromkeys([*ws.corrected_parties, new.party_id]))
    ws.record("note", f"A reporter {'merged' if is_merger else 'corrected'} {old.name}: {name}.")

    def corrected(source: Source, claim: Claim) -> Source:
        changes: dict[str, str | None] = {}
        if source.publisher in forms:
            changes["publisher"] = name
        if source.speaker in forms:
            changes |= {"speaker": name, "speaker_role": new.role}
        return source if source.confidential else source.model_copy(update=changes)

    _succeed(ws, corrected)
    for index, claim in enumerate(ws.claims):
        about = [new.party_id if key == old.party_id else key for key in claim.about]
        ws.claims[index] = claim.model_copy(update={"about": list(dict.fromkeys(about))})


def _succeed(ws: Workspace, corrected: Callable[[Source, Claim], Source]) -> None:
    for claim in list(ws.claims):
        pairs = [(source, corrected(source, claim)) for source in ws.sources_of(claim)]
        if all(old == new for old, new in pairs):
            continue
        source_ids = []
        for old, new in pairs:
            if new != old:
                ws.sources.append(new := new.model_copy(update={"source_id": next_source_id(ws)}))
            source_ids.append(new.source_id)
        add_successor(ws, _reworded(claim, *pairs[0]), source_ids)
        remove_claims(ws, {claim.claim_id})


def _reworded(claim: Claim, old: Source, new: Source) -> Claim:
    """Only the attribution changes. Quoted words never do."""
    frame, mark, quoted = claim.claim_text.partition("“")
    for before, after in (
        (old.speaker, new.speaker),
        (old.publisher, new.publisher),
        (old.source_type, new.source_type),
    ):
        if before and after and not labelled_with(frame, after):
            frame = frame.replace(before, after)
    speaker = new.speaker if claim.speaker else None
    return claim.model_copy(update={"claim_text": f"{frame}{mark}{quoted}", "speaker": speaker})
