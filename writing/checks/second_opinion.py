"""A chat model's reading of sentences that passed. It can add a finding, and has no way to clear one."""

from dataclasses import asdict
from typing import Any

from pydantic import BaseModel

from common.chat import Chat, as_data
from common.local_models import Cache, remembered
from writing.checks.cases import Case, Fault
from writing.checks.prompts import SECOND_OPINION

_SENTENCES_A_CALL = 8
_MAX_REASON = 300

Item = dict[str, Any]


class Opinion(BaseModel):
    id: int
    reason: str
    sentence_words: list[str]
    passage_words: list[str]
    supported: bool


class Opinions(BaseModel):
    opinions: list[Opinion]


def second_opinions(
    cases: list[tuple[Case, list[str]]], chat: Chat, cache: Cache | None
) -> list[Fault | None]:
    """For each case, given with its claims' limitations."""
    items = [
        {
            "sentence": case.sentence,
            "headers": case.lead,
            "passages": [asdict(passage) for passage in case.passages],
            "limitations": limitations,
        }
        for case, limitations in cases
    ]

    def ask(missing: list[Item]) -> list[Item]:
        replies = chat.each(lambda batch: _ask(batch, chat), _batches(missing, chat))
        return [opinion.model_dump() for reply in replies for opinion in reply]

    return [_fault(Opinion(**x)) for x in remembered(cache, [SECOND_OPINION, chat.model], items, ask)]


def _prompt(batch: list[Item]) -> str:
    return as_data([{"id": number, **item} for number, item in enumerate(batch, 1)])


def _batches(items: list[Item], chat: Chat) -> list[list[Item]]:
    batches: list[list[Item]] = []
    for item in items:
        has_room = batches and len(batches[-1]) < _SENTENCES_A_CALL
        if has_room and chat.fits(SECOND_OPINION, _prompt([*batches[-1], item]), Opinions):
            batches[-1].append(item)
        else:
            batches.append([item])
    return batches


def _ask(batch: list[Item], chat: Chat) -> list[Opinion]:
    def check(reply: Opinions) -> list[str]:
        complete = sorted(opinion.id for opinion in reply.opinions) == list(range(1, len(batch) + 1))
        return [] if complete else [f"Give exactly one opinion for each id from 1 to {len(batch)}."]

    reply = chat.ask("second opinion", SECOND_OPINION, _prompt(batch), Opinions, check=check)
    return sorted(reply.opinions, key=lambda opinion: opinion.id)


def _fault(opinion: Opinion) -> Fault | None:
    if opinion.supported:
        return None
    reason = " ".join(opinion.reason.split())[:_MAX_REASON] or "The passage does not bear this out."
    return Fault(f"Second opinion: {reason}", tuple(opinion.sentence_words), tuple(opinion.passage_words))
