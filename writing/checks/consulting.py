"""Puts sentences to a checker model once the local check has had its say.

A model that has passed the known pairs may clear a doubt about meaning. No model is asked about a sentence
with a fault in a figure, quotation, name or id.
"""

import logging

from django.conf import settings

from common.chat import Chat
from common.errors import ProofdeskError
from common.local_models import Cache
from research.handoff import Handoff, Source
from writing.checks.cases import Check, Fault, explain
from writing.checks.second_opinion import Consultant, Item, Opinion
from writing.clearances import Clearance
from writing.draft import Draft, Sentence
from writing.findings import finding_key

log = logging.getLogger("proofdesk.checks")

_MAX_REASON = 300
_AROUND = 400


def consult(checks: list[Check], handoff: Handoff, checker: "Checker", cache: Cache | None) -> None:
    checker.judge(checks, handoff, cache)


class Checker:
    """Give one to `check_draft` with its draft, and then read from it what the model decided."""

    def __init__(self, chat: Chat, draft: Draft, *, may_ask: bool = True) -> None:
        self.chat, self.draft, self.may_ask = chat, draft, may_ask
        self.clearances: list[Clearance] = []
        self.doubted: set[str] = set()
        """The sentences in which code found no exact fault, and which still have a finding."""
        self.upheld: set[str] = set()
        """Those of them that the model faulted."""

    def judge(self, checks: list[Check], handoff: Handoff, cache: Cache | None) -> None:
        """Amends the checks' faults in place."""
        compared = [check for check in checks if check.case]
        doubted = [c for c in compared if c.faults and all(f in c.doubts and not f.exact for f in c.faults)]
        passed = [c for c in compared if not c.faults] if settings.PROOFDESK_SECOND_OPINION else []
        self.doubted = {check.sentence.id for check in doubted}
        consultant = Consultant(self.chat, cache)
        asked = passed + ([] if consultant.qualified is False else doubted)
        if not (asked and self.may_ask):
            return
        try:
            desk = _Items(self.draft, handoff, remote=self.chat.remote)
            asked = [check for check in asked if desk.may_show(check.sentence)]
            opinions = consultant.on([desk.item(c) for c in asked], with_trial=any(c.faults for c in asked))
        except ProofdeskError as error:
            if passed:
                raise  # Its reading was asked for, so the draft must not look as if it had had one.
            log.warning("The checker model could not be consulted, so every doubt stands: %s", error)
            return
        for check, opinion in zip(asked, opinions, strict=True):
            if check.faults and not (opinion and consultant.qualified):
                continue
            if opinion is None:
                check.faults = [Fault("The second opinion could not be had: the model gave none on this.")]
                self.doubted.add(check.sentence.id)
            elif not opinion.supported:
                self._uphold(check, opinion)
            elif check.faults:
                self._clear(check, opinion, desk.sources(check))

    def _uphold(self, check: Check, opinion: Opinion) -> None:
        reason = f"Second opinion: {_reason(opinion) or 'The passage does not bear this out.'}"
        check.faults = [
            *check.faults,
            Fault(reason, tuple(opinion.sentence_words), tuple(opinion.passage_words)),
        ]
        self.doubted.add(check.sentence.id)
        self.upheld.add(check.sentence.id)

    def _clear(self, check: Check, opinion: Opinion, sources: list[Source]) -> None:
        self.clearances.append(
            Clearance(
                key=finding_key("unsupported", [check.sentence], check.claims, sources),
                sentence_id=check.sentence.id,
                doubt=explain(check.faults)[0],
                reason=_reason(opinion) or "It gave no reason.",
                model=self.chat.model,
            )
        )
        check.faults, check.doubts = [], []
        self.doubted.discard(check.sentence.id)


class _Items:
    """What the model is shown of a sentence."""

    def __init__(self, draft: Draft, handoff: Handoff, *, remote: bool) -> None:
        self.remote = remote
        self.cited = handoff.sources_by_claim()
        self.withheld = handoff.confidential_claim_ids() if remote else set()
        self.prose = [sentence for sentence in draft.sentences if sentence.role in ("body", "heading")]
        self.places = {sentence.id: index for index, sentence in enumerate(self.prose)}

    def may_show(self, sentence: Sentence) -> bool:
        """Nothing tells whether a sentence that cites nothing repeats a secret."""
        return self.withheld.isdisjoint(sentence.claim_ids) and bool(sentence.claim_ids or not self.remote)

    def sources(self, check: Check) -> list[Source]:
        return list({s.source_id: s for claim in check.claims for s in self.cited[claim.claim_id]}.values())

    def item(self, check: Check) -> Item:
        sentence, place = check.sentence, self.places.get(check.sentence.id)
        limited = {claim.claim_id: claim.limitation for claim in check.claims if claim.limitation}
        elsewhere = [s for s in self.prose if s.id != sentence.id and limited.keys() & s.claim_ids]
        return _filled(
            {
                "sentence": sentence.text,
                "role": "" if sentence.role == "body" else sentence.role,
                "headers": check.case.lead if check.case else "",
                "before": "" if place is None else self._text(self.prose[max(place - 2, 0) : place]),
                "after": "" if place is None else self._text(self.prose[place + 1 : place + 2]),
                "query": explain(check.faults)[0][:_MAX_REASON],
                "passages": [_passage(source) for source in self.sources(check)],
                "inference": [c.claim_text for c in check.claims if c.support == "inference"],
                "limitations": list(limited.values()),
                "elsewhere": self._text(elsewhere[:4]),
            }
        )

    def _text(self, sentences: list[Sentence]) -> str:
        return " ".join(sentence.text[:_AROUND] for sentence in sentences if self.may_show(sentence))


def _passage(source: Source) -> Item:
    before, found, after = (source.context or "").partition(source.excerpt)
    context = f"{before[-_AROUND:]}[the passage]{after[:_AROUND]}" if found and (before or after) else ""
    origin = source.public_name if source.confidential else source.title
    return _filled(
        {
            "document": ", ".join(filter(None, [origin, source.source_type])),
            "from": source.publisher,
            "dated": str(source.published or ""),
            "speaker": source.speaker,
            "speaker_role": source.speaker_role,
            "speaker_uncertain": source.speaker_uncertain,
            "scope": source.scope,
            "lead_in": "" if (source.lead_in or "") in context else source.lead_in,
            "text": source.excerpt,
            "context": context,
        }
    )


def _filled(item: Item) -> Item:
    return {name: value for name, value in item.items() if value}


def _reason(opinion: Opinion) -> str:
    return " ".join(opinion.reason.split())[:_MAX_REASON]
