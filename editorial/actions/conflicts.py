"""What becomes of a draft when an editor reports both sides of a conflict, or chooses one."""

from collections.abc import Collection

from research.handoff import Handoff
from writing import patches
from writing.checks import conflict_findings
from writing.draft import Draft, Sentence
from writing.evidence import Evidence
from writing.findings import Finding
from writing.framing.labels import pointer_cell
from writing.framing.limitations import is_limitation, passages_before, reworded
from writing.tidying import CONTRAST, without, without_contrast
from writing.writer import add_claims


def reporting(
    keep: list[str], finding: Finding, draft: Draft, handoff: Handoff, typed: Collection[str] = ()
) -> tuple[Draft, str]:
    """The draft with just these sides, each in a sentence of its own, and the key of its finding.

    A sentence that a person `typed` keeps its words for as long as it rests on a side that is kept.
    """
    sides = set(finding.claim_ids)
    dropped, known = sides - set(keep), handoff.claims_by_id()
    answers = {key for key in sides if key in known and sides.intersection(known[key].responds_to)}
    for sentence in (draft.by_id()[key] for key in finding.sentence_ids):
        # An accusation keeps its words. If it cites the answer, it has still not told it.
        charges = [key for key in sentence.claim_ids if key not in answers]
        if sentence.id in typed:
            charges = [key for key in charges if key not in dropped]
        if charges != sentence.claim_ids and sides.intersection(charges):
            draft = patches.edit(draft, sentence.id, sentence.text, charges)
    involved = [draft.by_id()[key] for key in finding.sentence_ids]
    prose = [s for s in involved if s.role == "body"]
    blending = [s for s in prose if not answers and len(sides & set(s.claim_ids)) > 1]
    doomed = [s for s in involved if (s in blending and s.id not in typed) or dropped & set(s.claim_ids)]
    untelling = {s.id for s in [*doomed, *blending]}
    told = {key for s in prose if s.id not in untelling for key in s.claim_ids}
    bystanders = [key for s in prose if s in doomed for key in s.claim_ids if key not in sides]
    if wanted := [key for key in dict.fromkeys(keep + bystanders) if key not in told and key in known]:
        added = add_claims(draft, (prose or involved)[-1].id, wanted, handoff, untelling)
        prose += [s for s in added.sentences if s.id not in draft.by_id()]
        draft = added
    for cell in [s for s in doomed if s.role == "cell"]:
        # Emptied, the cell would say that nothing is established.
        evidence = Evidence(handoff)
        if left := evidence.known([key for key in [*cell.claim_ids, *keep] if key not in dropped]):
            draft = patches.edit(draft, cell.id, pointer_cell(left, evidence), [c.claim_id for c in left])
            doomed.remove(cell)
    for sentence in prose:
        if sentence not in doomed and _answers(sentence, dropped, draft):
            draft = patches.edit(draft, sentence.id, without_contrast(sentence.text))
    if doomed:
        draft = without(draft, [sentence.id for sentence in doomed], handoff)
    draft = _without_limits_of(dropped, draft, Evidence(handoff))
    after = next((f for f in conflict_findings(draft, handoff) if set(f.claim_ids) == sides), finding)
    return draft, after.key


def _without_limits_of(dropped: set[str], draft: Draft, evidence: Evidence) -> Draft:
    """A sentence that gave the limits of both sides gives only those of what is left."""
    for sentence in draft.sentences:
        left = evidence.known([key for key in sentence.claim_ids if key not in dropped])
        if left and dropped & set(sentence.claim_ids) and is_limitation(sentence, evidence):
            line = reworded(sentence, evidence, left, len(passages_before(sentence, draft, evidence)))
            draft = patches.edit(draft, sentence.id, line.text, line.claim_ids)
    return draft


def _answers(sentence: Sentence, claim_ids: set[str], draft: Draft) -> bool:
    """Whether it opens with a contrast to one of these claims, reported earlier in its paragraph."""
    earlier = [s for s in draft.sentences[: draft.sentences.index(sentence)] if s.block == sentence.block]
    return bool(CONTRAST.match(sentence.text)) and any(claim_ids & set(s.claim_ids) for s in earlier)
