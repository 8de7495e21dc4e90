"""How fair a revision is, as the record stands now. The review screen asks on every load.

These findings are not stored with a revision's check, as a request, an answer or the clock changes them.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from django.utils import timezone

from common import audit
from common.english.names import same_name
from common.english.wording import mentions
from editorial.fairness import allegations, no_comment, terms
from editorial.fairness.allegations import Case, party_meant, wording_of
from editorial.fairness.models import LegalStep, Mark, Record, Request
from editorial.models import Piece, Revision
from research.handoff import Claim
from writing.draft import Sentence
from writing.findings import Finding


class Fairness:
    def __init__(self, piece: Piece, revision: Revision) -> None:
        self.piece, self.draft, self.handoff = piece, revision.draft, revision.handoff_version.handoff

    @cached_property
    def requests(self) -> list[Request]:
        rows = Request.objects.filter(assignment=self.piece.assignment_id)
        return list(rows.prefetch_related("outcomes").order_by("pk"))

    @cached_property
    def marks(self) -> list[Mark]:
        """Those in force. An added item follows its sentence through edits; a dismissal does not."""
        sentences = self.draft.by_id()
        latest = {(m.sentence_id, m.party): m for m in Mark.objects.filter(piece=self.piece).order_by("pk")}
        return [
            mark
            for mark in latest.values()
            if mark.sentence_id in sentences
            and (mark.accuses or mark.sentence_text == sentences[mark.sentence_id].text)
        ]

    @property
    def dismissed(self) -> list[Mark]:
        return [mark for mark in self.marks if not mark.accuses]

    @cached_property
    def cases(self) -> list[Case]:
        added = [(mark.party, self.draft.by_id()[mark.sentence_id]) for mark in self.marks if mark.accuses]
        found = [
            (party, sentence)
            for party, sentence in allegations.detected(self.draft, self.handoff)
            if not any(
                mark.sentence_id == sentence.id and (not party or same_name(mark.party, party))
                for mark in self.marks
            )
        ]
        return allegations.cases(self.draft, self.handoff, found + added)

    def case_of(self, party: str) -> Case | None:
        return next((case for case in self.cases if same_name(case.party, party)), None)

    def requests_to(self, party: str) -> list[Request]:
        return [row for row in self.requests if same_name(row.party, party) and not row.is_void]

    def not_put(self, case: Case) -> list[Sentence]:
        """A point was put if this sentence was, or its words, or all the evidence on which it rests."""
        points = [(row.piece_id, point) for row in self.requests_to(case.party) for point in row.points]
        ids = {point["id"] for piece_id, point in points if piece_id == self.piece.pk}
        texts = {point["text"] for _, point in points}
        claims = {key for _, point in points for key in point["claim_ids"]}
        return [
            sentence
            for sentence in case.sentences
            if sentence.id not in ids
            and sentence.text not in texts
            and not (sentence.claim_ids and claims.issuperset(sentence.claim_ids))
        ]

    def awaited(self) -> list[Request]:
        """Requests whose party still has time to answer."""
        asked = [row for case in self.cases for row in self.requests_to(case.party)]
        return [row for row in asked if row.outcome is None and row.deadline > timezone.now()]

    def untold_answers(self, case: Case) -> list[Claim]:
        cited = self.draft.cited_claim_ids()
        return [claim for claim in self._answer_claims(case.party) if claim.claim_id not in cited]

    def rests_on_requests(self, sentence: Sentence) -> bool:
        """Whether the record of requests is all its evidence, whatever passage it was matched with."""
        parties = self.asked_in(sentence)
        return bool(parties) and no_comment.says_only_that(sentence.text, " ".join(parties))

    def asked_in(self, sentence: Sentence) -> list[str]:
        """The parties of whom it says that we asked, and had no comment."""
        if not wording_of(sentence.text).declines:
            return []
        parties = list(dict.fromkeys(row.party for row in self.requests if not row.is_void))
        cited = self.handoff.sources_by_claim()
        for source in (source for key in sentence.claim_ids for source in cited.get(key, [])):
            teller = source.publisher and mentions(sentence.text, source.publisher)
            if teller and wording_of(source.excerpt).declines:
                return []  # It is another newsroom's request.
        return [
            party
            for party in party_meant(self.draft, sentence, parties)
            if "comment" in sentence.text
            or "request" in sentence.text
            or no_comment.says_only_that(sentence.text, party)
        ]

    def findings(self, checked: list[Finding]) -> list[Finding]:
        """`checked`, less what the record of requests settles, with the findings of fairness."""
        found, settled = list(self._unanswered(checked)), set()
        for sentence in self.draft.sentences:
            for party in self.asked_in(sentence):
                if self.rests_on_requests(sentence):
                    settled.add(sentence.id)
                if fault := no_comment.fault_in(
                    sentence.text, party, self.requests_to(party), timezone.now()
                ):
                    answer = [claim.claim_id for claim in self._answer_claims(party)]
                    found.append(
                        _finding([sentence], fault, level="wrong", accuses=[party], claim_ids=answer)
                    )
        barred = set()
        unsupported = {key for f in checked if f.kind == "unsupported" for key in f.sentence_ids}
        for sentence, reason, can_overrule in self._breaches(unsupported - settled):
            found.append(_finding([sentence], reason, level="wrong", can_overrule=can_overrule))
            if reason == terms.OFF_THE_RECORD:
                barred.add(sentence.id)
        return found + [
            finding
            for finding in checked
            if not (
                finding.kind in ("unsupported", "inference")
                and finding.can_overrule
                and (settled | barred).issuperset(finding.sentence_ids)
            )
        ]

    def _unanswered(self, checked: list[Finding]) -> Iterator[Finding]:
        in_conflict = {key for finding in checked if finding.kind == "conflict" for key in finding.claim_ids}
        for case in self.cases:
            if not case.party:
                continue
            party, requests = case.party, self.requests_to(case.party)
            if not requests and (case.told or case.held):
                held = [claim.claim_id for claim in case.held]
                if not case.told and in_conflict.union(self.draft.cited_claim_ids()).isdisjoint(held):
                    reason = f"The sources hold a response from {party}, and the piece leaves it out."
                    about = {"accuses": [party], "party": party, "claim_ids": held}
                    yield _finding(case.sentences, reason, level="unconfirmed", **about)
                continue
            if sentences := self.not_put(case):
                reason = (
                    f"This was not among the points put to {party}."
                    if requests
                    else f"The piece accuses {party}, and no response or request for comment is on record."
                )
                yield _finding(sentences, reason, level="unconfirmed", accuses=[party], party=party)
            elif self._leaves_out_answer(case):
                reason = f"{party} answered the request for comment, and the piece leaves the answer out."
                yield _finding(case.sentences, reason, level="unconfirmed", accuses=[party], party=party)

    def _answer_claims(self, party: str) -> list[Claim]:
        addresses = {
            terms.address_of(reply) for row in self.requests_to(party) for reply in row.outcomes.all()
        }
        passages = {source.source_id for source in self.handoff.sources if source.url in addresses}
        return [claim for claim in self.handoff.claims if not passages.isdisjoint(claim.source_ids)]

    def _leaves_out_answer(self, case: Case) -> bool:
        """An answer to a cited record is left to the checks, which raise a conflict."""
        claims, cited = self._answer_claims(case.party), set(self.draft.cited_claim_ids())
        return bool(claims) and all(cited.isdisjoint([c.claim_id, *c.responds_to]) for c in claims)

    def _breaches(self, unsupported: set[str]) -> Iterator[tuple[Sentence, str, bool]]:
        if self.piece.assignment.confidential or any(source.reporting for source in self.handoff.sources):
            yield from terms.breaches(self.draft, self.handoff, records_bearing_on(self.piece), unsupported)


def records_bearing_on(piece: Piece) -> list[Record]:
    """The assignment's. Sentence ids are a piece's own, so another piece's records lose theirs."""
    records = list(Record.objects.filter(assignment=piece.assignment_id).order_by("pk"))
    for record in records:
        record.sentence_id = record.sentence_id if record.piece_id == piece.pk else ""
    return records


def exposing_sentences(piece: Piece, revision: Revision) -> set[str]:
    return terms.exposing(revision.draft, revision.handoff_version.handoff, records_bearing_on(piece))


@dataclass(frozen=True)
class Legal:
    revision: Revision
    steps: list[LegalStep]

    @property
    def requirement(self) -> LegalStep | None:
        rulings = [step for step in self.steps if step.kind in (LegalStep.Kind.REQUIRE, LegalStep.Kind.LIFT)]
        return rulings[-1] if rulings and rulings[-1].kind == LegalStep.Kind.REQUIRE else None

    @property
    def opinion(self) -> LegalStep | None:
        """The latest sign-off or objection under the requirement in force."""
        return self.steps[-1] if self.requirement and self.steps[-1] != self.requirement else None

    @property
    def signed(self) -> bool:
        opinion = self.opinion
        return bool(
            opinion and opinion.kind == LegalStep.Kind.SIGN and opinion.revision_id == self.revision.pk
        )

    @property
    def obstacle(self) -> str:
        if self.signed or not self.requirement:
            return ""
        if (opinion := self.opinion) is None:
            return "The piece needs a lawyer’s sign-off."
        if opinion.kind == LegalStep.Kind.OBJECT:
            return (
                f"{opinion.lawyer_name} objected to revision {opinion.number}, and has not signed off since."
            )
        return f"{opinion.lawyer_name} signed off revision {opinion.number}, and the piece has changed since."


def legal_of(piece: Piece, revision: Revision) -> Legal:
    return Legal(revision, list(LegalStep.objects.filter(piece=piece).order_by("pk")))


def _finding(sentences: list[Sentence], reason: str, **fields: object) -> Finding:
    """Its key covers the reason too, so that an editor's leave lapses when the record changes."""
    weighed = (f"{sentence.id} {sentence.text}" for sentence in sentences)
    return Finding.model_validate(
        {
            "key": audit.digest("fairness", reason, *weighed)[:20],
            "kind": "unsupported",
            "sentence_ids": [sentence.id for sentence in sentences],
            "claim_ids": list(dict.fromkeys(key for sentence in sentences for key in sentence.claim_ids)),
            "reason": reason,
            **fields,
        }
    )
