"""A draft as one text, and that text read back as a patch: what is unchanged keeps its id and citations."""

import re
from collections.abc import Callable
from itertools import count

from rapidfuzz import fuzz, process, utils
from rapidfuzz.distance import LCSseq

from common.english.wording import stopped
from writing.draft import MARKER, Draft, Sentence
from writing.exports.article import without_citations
from writing.exports.markdown import render_blocks
from writing.importing import Paragraph, draft_from_paragraphs
from writing.layout import whole_sentences
from writing.tables import headers_of

_REWORDED = 60
_CARRIED_OVER = 85


def as_text(draft: Draft) -> str:
    """Markdown without citations, which `importing` reads back."""
    return render_blocks(without_citations(draft)) + "\n"


def rewritten(base: Draft, paragraphs: list[Paragraph], first_id: int) -> Draft:
    """A reworded sentence keeps its id and citations too, as it does when it is edited alone."""
    typed = draft_from_paragraphs(paragraphs, _splitter(base))
    kin = _kin(base, typed)
    intact = {old.id for new in typed.sentences if (old := kin.get(new.id)) and old.text == new.text}
    reworked = [
        old for old in base.sentences if old.id not in intact and old.claim_ids and old.role == "body"
    ]
    numbers = count(max(first_id, base.next_id))
    blocks: set[str] = set()
    sentences = []
    for block in typed.blocks():
        ids = [kin[new.id].id if new.id in kin else f"s{next(numbers)}" for new in block]
        names = [*(kin[new.id].block for new in block if new.id in kin), f"b{ids[0][1:]}", f"b{ids[0][1:]}x"]
        blocks.add(
            name := next((name for name in names if name not in blocks), f"b{ids[0][1:]}x{len(blocks)}")
        )
        for key, new in zip(ids, block, strict=True):
            old = kin.get(new.id)
            cited = old.claim_ids if old else []
            if key not in intact and new.role == "body":
                cited = list(dict.fromkeys([*cited, *_carried_citations(new, reworked)]))
            question = old.question if old and MARKER in new.text else ""
            sentences.append(
                Sentence(id=key, text=new.text, claim_ids=cited, role=new.role, block=name, question=question)
            )
    return base.model_copy(update={"sentences": sentences, "next_id": next(numbers)})


def _splitter(base: Draft) -> Callable[[str], list[str]]:
    """Cuts a paragraph as the draft cut it. A draft's sentence may hold two, or lack a full stop."""
    by_opening: dict[str, list[str]] = {}
    for text in sorted({s.text for s in base.sentences if s.role == "body"}, key=len, reverse=True):
        by_opening.setdefault(text.partition(" ")[0], []).append(text)

    def split(paragraph: str) -> list[str]:
        found: list[str] = []
        done = 0
        for word in re.finditer(r"\S+", paragraph):
            start = word.start()
            if start < done or word[0] not in by_opening:
                continue
            between = paragraph[done:start].strip()
            if between and (stopped(between) != between or between.count("“") > between.count("”")):
                continue
            for text in by_opening[word[0]]:
                rest = paragraph[start + len(text) : start + len(text) + 2]
                ends = not rest or (rest[0] == " " and (stopped(text) == text or not rest[1].islower()))
                if ends and paragraph.startswith(text, start):
                    found += [*whole_sentences(between), text]
                    done = start + len(text)
                    break
        return found + whole_sentences(paragraph[done:].strip())

    return split


def _kin(base: Draft, typed: Draft) -> dict[str, Sentence]:
    """For each typed sentence, by its passing id, the old one that it is or that it rewords."""
    kin: dict[str, Sentence] = {}
    waiting = base.by_id()

    def join(new: Sentence, old: Sentence) -> None:
        if new.id not in kin and old.id in waiting:
            kin[new.id] = waiting.pop(old.id)

    # A cell is known by its place, so that one row's "Not established" is never taken for another's.
    places = {headers_of(base, old): old for old in base.sentences if old.role == "cell"}
    for new in typed.sentences:
        if new.role == "cell" and (old := places.get(headers_of(typed, new))):
            join(new, old)
    olds, news = list(waiting.values()), [new for new in typed.sentences if new.id not in kin]
    for step in LCSseq.opcodes([old.text for old in olds], [new.text for new in news]):
        if step.tag == "equal":
            for old, new in zip(
                olds[step.src_start : step.src_end], news[step.dest_start : step.dest_end], strict=True
            ):
                join(new, old)
    news = [new for new in news if new.id not in kin]
    texts = {key: old.text for key, old in waiting.items()}
    likenesses = [
        (-score, index, key)
        for index, new in enumerate(news)
        for _, score, key in process.extract(
            new.text, texts, scorer=fuzz.ratio, score_cutoff=_REWORDED, limit=3
        )
    ]
    known = base.by_id()
    for _, index, key in sorted(likenesses):
        join(news[index], known[key])
    for new in (new for new in news if new.role == "headline"):
        for old in [old for old in waiting.values() if old.role == "headline"]:
            join(new, old)
    return kin


def _carried_citations(new: Sentence, reworked: list[Sentence]) -> list[str]:
    """Of the sentences that it was split from, or that were joined or turned round to make it."""
    alike = process.extract(
        new.text,
        [old.text for old in reworked],
        scorer=fuzz.token_set_ratio,
        processor=utils.default_process,
        score_cutoff=_CARRIED_OVER,
        limit=2,
    )
    return (
        [key for _, _, index in alike for key in reworked[index].claim_ids]
        if len(new.text.split()) > 3
        else []
    )
