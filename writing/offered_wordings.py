"""Wordings that code proposes, and a person takes or leaves. Only a person replaces a person's words."""

from collections.abc import Iterable

from common.english.wording import capitalised
from common.errors import ProofdeskError
from research.handoff import Handoff
from writing.draft import Draft, Offer, Sentence, Wording
from writing.evidence import Evidence
from writing.framing.labels import CLOSING_HEADINGS
from writing.layout import Line, replacing
from writing.patches import Insert, Operation, Patch, Region, apply_patch
from writing.tidying import without


def offer(sentence: Sentence, lines: Iterable[Line], reason: str, adds: Iterable[Line] = ()) -> Offer:
    return Offer(
        sentence_id=sentence.id,
        was=sentence.text,
        sentences=[Wording(text=line.text.strip(), claim_ids=line.claim_ids) for line in lines],
        adds=[Wording(text=line.text, claim_ids=line.claim_ids) for line in adds],
        reason=reason,
    )


def with_offers(draft: Draft, offers: Iterable[Offer]) -> Draft:
    """A sentence has one offer, the latest."""
    latest = {each.sentence_id: each for each in [*open_offers(draft), *offers]}
    changes = [each for each in latest.values() if each.text != each.was]
    return draft.model_copy(update={"offers": changes})


def open_offers(draft: Draft) -> list[Offer]:
    """An offer lapses once its sentence is reworded or cut."""
    texts = {sentence.id: sentence.text for sentence in draft.sentences}
    return [each for each in draft.offers if texts.get(each.sentence_id) == each.was]


def decline_offer(draft: Draft, sentence_id: str) -> Draft:
    declined = _offer_on(draft, sentence_id)
    return draft.model_copy(update={"offers": [each for each in open_offers(draft) if each != declined]})


def accept_offer(draft: Draft, sentence_id: str, handoff: Handoff) -> Draft:
    taken, evidence = _offer_on(draft, sentence_id), Evidence(handoff)
    usable = {claim.claim_id for claim in evidence.usable}
    if not all(usable.issuperset(wording.claim_ids) for wording in [*taken.sentences, *taken.adds]):
        raise ProofdeskError("The evidence behind that wording has been withdrawn or has changed since.")
    draft = decline_offer(draft, sentence_id)
    told = draft.told_claim_ids()
    adds = [wording for wording in taken.adds if not told.issuperset(wording.claim_ids)]
    operations = _placing(adds, draft, evidence)
    if taken.sentences:
        operations += replacing(sentence_id, [Line(each.text, each.claim_ids) for each in taken.sentences])
    draft = apply_patch(draft, Patch(operations), Region(draft.by_id(), draft.cited_claim_ids()))
    return draft if taken.sentences else without(draft, [sentence_id], handoff)


def _offer_on(draft: Draft, sentence_id: str) -> Offer:
    for each in open_offers(draft):
        if each.sentence_id == sentence_id:
            return each
    raise ProofdeskError("That wording is no longer on offer: it was taken or left, or the sentence changed.")


def _placing(adds: list[Wording], draft: Draft, evidence: Evidence) -> list[Operation]:
    """A paragraph for each subject: after the prose about it, or else last before the closing section."""
    main = [s for part in draft.sections() if part[0].text not in CLOSING_HEADINGS for s in part]
    has_subject_headings = any(s.role in ("heading", "row") and s.text in evidence.subjects for s in main)
    by_subject: dict[str, list[Wording]] = {}
    for wording in adds:
        by_subject.setdefault(evidence.subject(evidence.claims[wording.claim_ids[0]]), []).append(wording)
    joining: list[Operation] = []
    opening: list[Operation] = []
    for subject, wordings in by_subject.items():
        kin = [
            s
            for s in main
            if s.role == "body" and subject in map(evidence.subject, evidence.known(s.claim_ids))
        ]
        after, operations = (kin[-1].id, joining) if kin else ((main or draft.sentences)[-1].id, opening)
        if subject and has_subject_headings and not kin:
            operations.append(Insert(after, capitalised(subject), role="heading"))
        operations += [Insert(after, w.text, w.claim_ids, new_block=n == 0) for n, w in enumerate(wordings)]
    return joining + opening
