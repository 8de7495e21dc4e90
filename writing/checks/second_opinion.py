"""Asking a checker model, in a fresh context, whether passages bear sentences out."""

import hashlib
import json
from typing import Any

from pydantic import BaseModel

from common.chat import BadReply, Chat, as_data
from common.local_models import Cache
from writing.checks.prompts import SECOND_OPINION
from writing.model.known_pairs import KNOWN_PAIRS, passes

_SENTENCES_A_CALL = 40
_TOKENS_AN_OPINION = 120

Item = dict[str, Any]

_TRIAL: list[Item] = [
    {
        "sentence": pair.sentence,
        "query": "The passage may not bear this out.",
        "passages": [{"speaker": pair.speaker, "text": pair.passage}],
    }
    for pair in KNOWN_PAIRS
]


class Opinion(BaseModel):
    id: int
    reason: str
    sentence_words: list[str]
    passage_words: list[str]
    supported: bool


class Opinions(BaseModel):
    opinions: list[Opinion]


class Consultant:
    """One model's opinions, each asked for once."""

    def __init__(self, chat: Chat, cache: Cache | None) -> None:
        self.chat, self.cache = chat, cache
        self._trial_key = self._key([_TRIAL, [pair.sound for pair in KNOWN_PAIRS]])
        self.qualified: bool | None = self._kept([self._trial_key]).get(self._trial_key)
        """Whether it has passed the known pairs. None until it has been tried."""

    def on(self, items: list[Item], *, with_trial: bool) -> list[Opinion | None]:
        """None for an item that overflows the window, or that the model would not judge.

        A trial that is due is held at the same time, in calls of its own.
        """
        keys = [self._key(item) for item in items]
        known = self._kept(keys)
        missing = {key: item for key, item in zip(keys, items, strict=True) if key not in known}
        trial = _TRIAL if with_trial and self.qualified is None else []
        batches = [("checker's trial", batch) for batch in self._batches(trial)]
        batches += [("check sentences", batch) for batch in self._batches(list(missing.values()))]
        given = [opinion for reply in self.chat.each(lambda b: self._ask(*b), batches) for opinion in reply]
        fresh: dict[str, Any] = {
            key: opinion.model_dump()
            for key, opinion in zip(missing, given[len(trial) :], strict=True)
            if opinion
        }
        if trial:
            verdicts = [opinion.supported for opinion in given[: len(trial)] if opinion]
            self.qualified = fresh[self._trial_key] = len(verdicts) == len(trial) and passes(verdicts)
        if self.cache is not None and fresh:
            self.cache.set_many(fresh)
        known |= fresh
        return [Opinion(**known[key]) if key in known else None for key in keys]

    def _key(self, content: object) -> str:
        return hashlib.sha256(json.dumps([SECOND_OPINION, self.chat.identity, content]).encode()).hexdigest()

    def _kept(self, keys: list[str]) -> dict[str, Any]:
        return dict(self.cache.get_many(keys)) if self.cache is not None and keys else {}

    def _batches(self, items: list[Item]) -> list[list[Item]]:
        batches: list[list[Item]] = []
        for item in items:
            most = min(_SENTENCES_A_CALL, self.chat.reply_room // _TOKENS_AN_OPINION)
            if batches and len(batches[-1]) < most and self._fits([*batches[-1], item]):
                batches[-1].append(item)
            else:
                batches.append([item])
        return batches

    def _fits(self, batch: list[Item]) -> bool:
        return self.chat.fits(SECOND_OPINION, _prompt(batch), Opinions)

    def _ask(self, purpose: str, batch: list[Item]) -> list[Opinion | None]:
        def check(reply: Opinions) -> list[str]:
            complete = sorted(opinion.id for opinion in reply.opinions) == list(range(1, len(batch) + 1))
            return [] if complete else [f"Give exactly one opinion for each id from 1 to {len(batch)}."]

        if not self._fits(batch):
            return [None] * len(batch)
        try:
            reply = self.chat.ask(purpose, SECOND_OPINION, _prompt(batch), Opinions, check=check)
        except BadReply:
            return [None] * len(batch)
        return [*sorted(reply.opinions, key=lambda opinion: opinion.id)]


def _prompt(batch: list[Item]) -> str:
    return as_data({"items": [{"id": number, **item} for number, item in enumerate(batch, 1)]})
