"""Carries a change of evidence into a draft, touching only the sentences that rest on it."""

from collections.abc import Collection, Sequence

from common.brief import Brief
from common.chat import Chat
from common.errors import ProofdeskError
from common.local_models import Cache
from research.handoff import Claim, Handoff
from writing.checks import check_draft
from writing.draft import MARKER, Draft, Offer, Sentence
from writing.evidence import Evidence
from writing.framing.gaps import open_question
from writing.framing.labels import FINDINGS_HEADING, headline_for
from writing.framing.limitations import is_limitation, passages_before, reworded, silences
from writing.layout import Line, inserting, replacing
from writing.local.comparison import Comparison
from writing.local.matching import stems
from writing.local.wording import Narrator
from writing.model.briefing import Briefing
from writing.model.repairing import retell
from writing.offered_wordings import offer, with_offers
from writing.patches import (
    Delete,
    Operation,
    Patch,
    Region,
    Replace,
    apply_patch,
    edit,
    section_of,
    sentence_of,
)
from writing.tidying import without_emptied_headings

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
    keep: Collection[str] = (),
) -> Draft:
    """Rewrites each sentence that cites one of the claims from what now stands, or leaves the marker.

    A sentence in `keep` is a person's. It keeps its words, cites what now stands, and gets an offer.
    """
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
    teller = _Teller(draft, after, brief, chat, cache)
    if teller.briefing and teller.briefing.chat.remote:
        teller.briefing.withheld |= before.confidential
    succession = _Succession(teller, before, heirs, keep)
    operations = [operation for section in draft.sections() for operation in succession.in_section(section)]
    dependents = succession.dependents(draft.sentences)
    gone = {key for sentence in dependents for key in sentence.claim_ids if key in heirs or key not in usable}
    # A cell gives one claim, so it cannot be held to all that it cited.
    gone |= {key for sentence in dependents if sentence.role != "body" for key in sentence.claim_ids}
    gone |= {key for sentence in dependents for key in sentence.claim_ids if key in succession.told}
    patched = apply_patch(draft, Patch(operations), Region({s.id for s in dependents}, gone))
    return with_offers(teller.noted(without_emptied_headings(draft, patched)), succession.offers)


def answer_sentence(
    draft: Draft,
    sentence_id: str,
    claim_ids: list[str],
    handoff: Handoff,
    brief: Brief,
    *,
    chat: Chat | None,
    cache: Cache | None = None,
    keep: Collection[str] = (),
) -> Draft:
    """Backs a sentence with new claims. Its words stay if they are borne out, or are a person's (`keep`)."""
    sentence, evidence = sentence_of(draft, sentence_id), Evidence(handoff, brief.subjects)
    claims = _claims(claim_ids, evidence)[:_MOST_CLAIMS_AN_ANSWER]
    if not claims:
        return draft
    cited = [claim.claim_id for claim in evidence.known(sentence.claim_ids)]
    if words := " ".join(sentence.text.replace(MARKER, "").split()).replace(" .", ".").lstrip("."):
        for claim in claims:
            backed = edit(draft, sentence_id, words, [*cited, claim.claim_id])
            findings = check_draft(backed, handoff, brief, cache=cache, only={sentence_id})
            holds = not any(finding.kind == "unsupported" for finding in findings)
            if holds and (MARKER not in sentence.text or _states_its_claim(words, claim)):
                return backed
    teller = _Teller(draft, evidence, brief, chat, cache)
    responses = [key for claim in claims for key in evidence.responses.get(claim.claim_id, [])]
    untold = [key for key in responses if key not in draft.told_claim_ids()]
    lines = teller.lines(sentence, evidence.known([*(claim.claim_id for claim in claims), *untold]))
    if words and sentence_id in keep:
        kept = edit(draft, sentence_id, sentence.text, [*cited, *(claim.claim_id for claim in claims)])
        return with_offers(
            kept, [offer(sentence, lines, "What research found does not bear these words out.")]
        )
    patch = Patch(replacing(sentence_id, lines))
    return teller.noted(apply_patch(draft, patch, Region({sentence_id}, sentence.claim_ids)))


def add_claims(
    draft: Draft, after_id: str, claim_ids: list[str], handoff: Handoff, untelling: Collection[str] = ()
) -> Draft:
    """Reports the claims in the sources' own words, after a sentence and its limitation.

    One that its paragraph cites is told already, unless only the `untelling` sentences cite it.
    """
    anchor, evidence = sentence_of(draft, after_id), Evidence(handoff)
    paragraph = next(block for block in draft.blocks() if anchor in block)
    said = [key for s in paragraph if s.role == "body" and s.id not in untelling for key in s.claim_ids]
    claims = [claim for claim in _claims(claim_ids, evidence) if claim.claim_id not in said]
    if not claims:
        return draft
    section = section_of(draft, anchor)
    limitations = (s for s in section[section.index(anchor) + 1 :] if is_limitation(s, evidence))
    # Ahead of "Neither passage…", a third passage would make it untrue.
    after = next((s for s in limitations if anchor in passages_before(s, draft, evidence)), anchor)
    lines = Narrator(evidence, draft.next_id).paragraph(claims, against=anchor.claim_ids)
    return apply_patch(draft, Patch(inserting(after.id, lines)), Region({after.id}))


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
        self, draft: Draft, evidence: Evidence, brief: Brief, chat: Chat | None, cache: Cache | None
    ) -> None:
        self.draft, self.evidence, self.brief = draft, evidence, brief
        self.narrator = Narrator(evidence, draft.next_id)
        self.comparison = Comparison(brief, evidence, cache)
        self.briefing = Briefing(chat, brief, evidence) if chat else None
        self.stood_in = False

    def lines(self, sentence: Sentence, claims: list[Claim], covered: Sequence[Claim] = ()) -> list[Line]:
        """Another sentence gives the limitations of the `covered` claims."""
        if sentence.role == "cell":
            return [self.comparison.cell(claims, {claim.claim_id for claim in covered})]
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
        return self.narrator.paragraph(claims, against=against, covered=covered)

    def noted(self, draft: Draft) -> Draft:
        notes = list(dict.fromkeys([*draft.notes, WORDED_BY_CODE])) if self.stood_in else draft.notes
        return draft.model_copy(update={"notes": notes})


class _Succession:
    """Puts each changed claim's heirs in its place, once a section however many sentences cited it."""

    def __init__(
        self, teller: _Teller, before: Evidence, heirs: dict[str, list[str]], keep: Collection[str]
    ) -> None:
        self.teller, self.before, self.heirs, self.keep = teller, before, heirs, keep
        self.draft, self.after = teller.draft, teller.evidence
        self.offers: list[Offer] = []
        prose = [s for s in self.draft.sentences if s.role == "body" and not is_limitation(s, self.after)]
        untouched = [sentence for sentence in prose if not self.dependents([sentence])]
        self.told = {key for sentence in untouched for key in sentence.claim_ids}
        """An heir that the prose reports already is not reported again."""

    def dependents(self, sentences: list[Sentence]) -> list[Sentence]:
        return [sentence for sentence in sentences if not self.heirs.keys().isdisjoint(sentence.claim_ids)]

    def in_section(self, section: list[Sentence]) -> list[Operation]:
        operations: list[Operation] = []
        covered: list[Claim] = []
        passages = []
        for sentence in self.dependents(section):
            if sentence.role == "body" and is_limitation(sentence, self.before):
                lines = self._limitation(sentence)
                covered += [claim for line in lines for claim in self.after.known(line.claim_ids)]
                operations += replacing(sentence.id, lines) if lines else [Delete(sentence.id)]
            else:
                passages.append(sentence)
        done: set[str] = set()
        for sentence in passages:
            standing = [claim.claim_id for claim in self._standing(sentence.claim_ids)]
            recited = Replace(sentence.id, sentence.text, standing, sentence.question)
            if self._has_the_same_words(sentence):
                operations.append(recited)
                continue
            lines = self._prose(sentence, covered, done) if sentence.role == "body" else self._label(sentence)
            if sentence.id in self.keep:
                reason = "Its evidence has been replaced." if standing else "Its evidence has been withdrawn."
                self.offers.append(offer(sentence, [line for line in lines if line.text != MARKER], reason))
                operations.append(recited)
            else:
                operations += replacing(sentence.id, lines) if lines else [Delete(sentence.id)]
        return operations

    def _has_the_same_words(self, sentence: Sentence) -> bool:
        """Whether each heir is another record of the same passage, as a dated copy is."""
        changed = [key for key in sentence.claim_ids if key in self.heirs]
        return all(
            [_record(heir, self.after) for heir in self.heirs[key]] == [_record(key, self.before)]
            and (sentence.role != "body" or self.told.isdisjoint(self.heirs[key]))
            for key in changed
        )

    def _standing(self, claim_ids: list[str]) -> list[Claim]:
        heirs = self.after.known([heir for key in claim_ids for heir in self.heirs.get(key, [key])])
        return [claim for claim in heirs if claim in self.after.usable]

    def _prose(self, sentence: Sentence, covered: list[Claim], done: set[str]) -> list[Line]:
        keys = [key for key in sentence.claim_ids if key not in done]
        done.update(key for key in keys if key in self.heirs)
        unchanged = [key for key in keys if key not in self.heirs]
        claims = [c for c in self._standing(keys) if c.claim_id in unchanged or c.claim_id not in self.told]
        lines = self.teller.lines(sentence, claims, covered)
        if sentence.id not in self.keep:
            self.told.update(claim.claim_id for claim in claims)
        lost = [key for key in keys if self.heirs.get(key) == []]
        if not lost:
            return lines
        claim, brief = self.before.claims.get(lost[0]), self.teller.brief
        return [
            *lines,
            Line(MARKER, question=open_question(claim, self.before, brief) if claim else brief.question),
        ]

    def _label(self, sentence: Sentence) -> list[Line]:
        """A cell that loses its claims takes up what else the prose reports for its subject and question."""
        told = self._standing([key for s in self.draft.sentences if s.role == "body" for key in s.claim_ids])
        places = {
            (self.before.subject(claim), claim.topic) for claim in self.before.known(sentence.claim_ids)
        }
        others = [claim for claim in told if (self.after.subject(claim), claim.topic) in places]
        return self.teller.lines(sentence, self._standing(sentence.claim_ids) or others, told)

    def _limitation(self, sentence: Sentence) -> list[Line]:
        """For the passages that it still covers, and for those heirs whose limitation it already gives."""
        given = self.before.known(sentence.claim_ids)
        known = {silence for claim in given for silence in silences(claim)}
        claims = [
            claim
            for claim in self._standing(sentence.claim_ids)
            if claim.limitation == given[0].limitation
            or (silences(claim) and known.issuperset(silences(claim)))
        ]
        reported = [key for s in passages_before(sentence, self.draft, self.before) for key in s.claim_ids]
        return [reworded(sentence, self.before, claims, len(self._standing(reported)))] if claims else []
