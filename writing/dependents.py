"""Carries a change of evidence into a draft, touching only the sentences that rest on it."""

from common.brief import Brief
from common.chat import Chat
from common.errors import ProofdeskError
from common.local_models import Cache
from research.handoff import Claim, Handoff
from writing.checks import check_draft
from writing.draft import MARKER, Draft, Sentence
from writing.evidence import Evidence
from writing.framing.gaps import open_question
from writing.framing.labels import FINDINGS_HEADING, headline_for
from writing.framing.limitations import is_limitation, limitation_like
from writing.layout import Line, inserting, replacing
from writing.local.comparison import cell
from writing.local.matching import stems
from writing.local.wording import Narrator
from writing.model.briefing import Briefing
from writing.model.repairing import retell
from writing.patches import Delete, Move, Operation, Patch, Region, apply_patch, edit, sentence_of

WORDED_BY_CODE = "Code worded some new evidence, which the model could not be shown or could not word."
_MOST_CLAIMS_AN_ANSWER = 3


def patch_dependents(
    draft: Draft,
    old: Handoff,
    new: Handoff,
    claim_ids: list[str],
    brief: Brief,
    *,
    chat: Chat | None,
    cache: Cache | None = None,
) -> Draft:
    """Rewrites each sentence that cites one of the claims from what now stands, or leaves the marker."""
    before, after = Evidence(old, brief.subjects), Evidence(new, brief.subjects)
    usable = {claim.claim_id for claim in after.usable}
    heirs = {
        key: [claim.claim_id for claim in new.successors(key)] or ([key] if key in usable else [])
        for key in claim_ids
    }
    heirs = {
        key: keys
        for key, keys in heirs.items()
        if keys != [key] or _record(key, before) != _record(key, after)
    }
    teller = _Teller(draft, after, brief, chat, hidden=before.confidential)
    succession = _Succession(teller, before, heirs)
    operations = [operation for section in draft.sections() for operation in succession.in_section(section)]
    if not operations:
        return draft
    dependents = [sentence for sentence in draft.sentences if not heirs.keys().isdisjoint(sentence.claim_ids)]
    anchors = [operation.after for operation in operations if isinstance(operation, Move) and operation.after]
    gone = {key for sentence in dependents for key in sentence.claim_ids if key in heirs or key not in usable}
    retold = {
        key
        for operation in operations
        if isinstance(operation, Delete)
        for key in draft.by_id()[operation.id].claim_ids
    }
    region = Region({*anchors, *(sentence.id for sentence in dependents)}, gone | retold)
    return teller.noted(apply_patch(draft, Patch(operations), region))


def answer_sentence(
    draft: Draft,
    sentence_id: str,
    claim_ids: list[str],
    handoff: Handoff,
    brief: Brief,
    *,
    chat: Chat | None,
    cache: Cache | None = None,
) -> Draft:
    """Backs a sentence with new claims. Its words stay if the claims bear them out; with none, all stays."""
    sentence, evidence = sentence_of(draft, sentence_id), Evidence(handoff, brief.subjects)
    claims = _claims(claim_ids, evidence)[:_MOST_CLAIMS_AN_ANSWER]
    if not claims:
        return draft
    if words := " ".join(sentence.text.replace(MARKER, "").split()).replace(" .", ".").lstrip("."):
        cited = [claim.claim_id for claim in evidence.known(sentence.claim_ids)]
        for claim in claims:
            backed = edit(draft, sentence_id, words, [*cited, claim.claim_id])
            findings = check_draft(backed, handoff, brief, cache=cache, only={sentence_id})
            holds = not any(finding.kind == "unsupported" for finding in findings)
            if holds and (MARKER not in sentence.text or _states_its_claim(words, claim)):
                return backed
    teller = _Teller(draft, evidence, brief, chat)
    patch = Patch(replacing(sentence_id, teller.lines(sentence, claims)))
    return teller.noted(apply_patch(draft, patch, Region({sentence_id}, sentence.claim_ids)))


def add_claims(draft: Draft, after_id: str, claim_ids: list[str], handoff: Handoff) -> Draft:
    """Reports the claims in the sources' own words, after a sentence and its limitation."""
    anchor, evidence = sentence_of(draft, after_id), Evidence(handoff)
    paragraph = next(block for block in draft.blocks() if anchor in block)
    said = [key for sentence in paragraph if sentence.role == "body" for key in sentence.claim_ids]
    claims = [claim for claim in _claims(claim_ids, evidence) if claim.claim_id not in said]
    if not claims:
        return draft
    later = paragraph[paragraph.index(anchor) + 1 :]
    covers = (s for s in later if is_limitation(s, evidence) and set(s.claim_ids) & set(anchor.claim_ids))
    lines = Narrator(evidence, draft.next_id).paragraph(claims, against=anchor.claim_ids)
    after = next(covers, anchor).id
    return apply_patch(draft, Patch(inserting(after, lines)), Region({after}))


def _claims(claim_ids: list[str], evidence: Evidence) -> list[Claim]:
    if unknown := [key for key in claim_ids if key not in evidence.claims]:
        raise ProofdeskError(f"The evidence holds no claim {', '.join(unknown)}.")
    return evidence.known(claim_ids)


def _states_its_claim(words: str, claim: Claim) -> bool:
    """A marker's words may only say what is missing, which passes the checks but answers nothing."""
    wanted = stems(words)
    return not words.endswith("?") and len(wanted & stems(claim.claim_text)) >= 0.6 * len(wanted)


def _record(key: str, evidence: Evidence) -> object:
    claim = evidence.claims.get(key)
    passages = [(source.url, source.excerpt) for source in evidence.sources.get(key, [])]
    return claim and (claim.claim_text, claim.support, claim.limitation, passages[:1])


class _Teller:
    """Words claims for the place of one sentence, by the model if there is one and it may see them."""

    def __init__(
        self,
        draft: Draft,
        evidence: Evidence,
        brief: Brief,
        chat: Chat | None,
        hidden: set[str] | None = None,
    ) -> None:
        self.draft, self.evidence, self.brief = draft, evidence, brief
        self.narrator = Narrator(evidence, draft.next_id)
        self.briefing = Briefing(chat, brief, evidence) if chat else None
        if self.briefing and self.briefing.chat.remote:
            self.briefing.withheld |= hidden or set()
        self.stood_in = False

    def lines(self, sentence: Sentence, claims: list[Claim]) -> list[Line]:
        if sentence.role == "cell":
            return [cell(claims, self.evidence, told=set())]
        if sentence.role == "headline":
            return [Line(headline_for(self.brief))]
        if sentence.role != "body":
            subject = self.evidence.subject(claims[0]) if claims else ""
            return [Line(subject or FINDINGS_HEADING)]
        if not claims:
            return []
        if self.briefing and (lines := retell(self.draft, sentence, claims, self.briefing)):
            return lines
        self.stood_in = self.briefing is not None
        self.narrator.new_section()
        earlier = self.draft.sentences[: self.draft.sentences.index(sentence)][-2:]
        against = [key for other in earlier if other.block == sentence.block for key in other.claim_ids]
        return self.narrator.paragraph(claims, against=against)

    def noted(self, draft: Draft) -> Draft:
        notes = list(dict.fromkeys([*draft.notes, WORDED_BY_CODE])) if self.stood_in else draft.notes
        return draft.model_copy(update={"notes": notes})


class _Succession:
    """Puts each changed claim's heirs in its place, once a section however many sentences cited it."""

    def __init__(self, teller: _Teller, before: Evidence, heirs: dict[str, list[str]]) -> None:
        self.teller, self.before, self.heirs = teller, before, heirs
        self.after = teller.evidence

    def in_section(self, section: list[Sentence]) -> list[Operation]:
        dependents = [s for s in section if not self.heirs.keys().isdisjoint(s.claim_ids)]
        limitations = [s for s in dependents if s.role == "body" and is_limitation(s, self.before)]
        covered = {s.id: [key for key in s.claim_ids if key not in self.heirs] for s in limitations}
        operations: list[Operation] = []
        done: set[str] = set()
        for sentence in (s for s in dependents if s not in limitations):
            lines = self._lines(sentence, done if sentence.role == "body" else set())
            shared = next(
                (s for s in limitations if s.block == sentence.block and self._covers(s, lines)), None
            )
            if shared:
                covered[shared.id] += lines.pop().claim_ids
            operations += replacing(sentence.id, lines) if lines else [Delete(sentence.id)]
        for sentence in limitations:
            operations += self._limitation(sentence, self.after.known(covered[sentence.id]), section)
        return operations

    def _lines(self, sentence: Sentence, done: set[str]) -> list[Line]:
        keys = [key for key in sentence.claim_ids if key not in done]
        done.update(key for key in keys if key in self.heirs)
        standing = [heir for key in keys for heir in self.heirs.get(key, [key])]
        lines = self.teller.lines(
            sentence, [claim for claim in self.after.known(standing) if claim in self.after.usable]
        )
        lost = [key for key in keys if self.heirs.get(key) == []]
        if not lost or sentence.role != "body":
            return lines
        claim, brief = self.before.claims.get(lost[0]), self.teller.brief
        question = open_question(claim, self.before, brief) if claim else brief.question
        return [*lines, Line(MARKER, question=question)]

    def _covers(self, limitation: Sentence, lines: list[Line]) -> bool:
        """Whether the lines end with a limitation that this sentence of the paragraph already states."""
        if len(lines) < 2 or not is_limitation(lines[-1], self.after):
            return False
        stated = self.before.claims[limitation.claim_ids[0]].limitation
        return self.after.claims[lines[-1].claim_ids[0]].limitation == stated

    def _limitation(
        self, sentence: Sentence, claims: list[Claim], section: list[Sentence]
    ) -> list[Operation]:
        """Reworded for the passages that it still covers, and kept directly after the last of them."""
        if not claims:
            return [Delete(sentence.id)]
        operations = replacing(
            sentence.id,
            [Line(limitation_like(sentence.text, claims), [claim.claim_id for claim in claims])],
        )
        keys = {claim.claim_id for claim in claims}
        earlier = [s for s in section[: section.index(sentence)] if s.block == sentence.block]
        covered = [s for s in earlier if any(keys.intersection(self.heirs.get(k, [k])) for k in s.claim_ids)]
        if covered and covered[-1] != earlier[-1]:
            operations.append(Move(sentence.id, covered[-1].id))
        return operations
