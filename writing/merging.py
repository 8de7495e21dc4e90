"""Joins two people's changes to one draft, sentence by sentence, so that neither loses a word."""

from dataclasses import dataclass

from common.errors import ProofdeskError
from writing.draft import Draft, Offer, Sentence
from writing.layout import Line
from writing.offered_wordings import offer, with_offers
from writing.tables import tables_in


class CannotMerge(ProofdeskError):
    """Both changed the shape of the same table, or the draft was written afresh."""


@dataclass(frozen=True)
class Merged:
    draft: Draft
    clashes: list[Offer]
    """Where both changed a sentence, theirs stands and mine is on offer."""
    restored: list[Sentence]
    """Those that they cut and I reworded."""


def merge(base: Draft, mine: Draft, theirs: Draft, reason: str) -> Merged:
    """Both began from `base`, and their new sentences have different ids. `reason` goes on each offer."""
    was, my, their = base.by_id(), mine.by_id(), theirs.by_id()
    if was.keys().isdisjoint(their):
        raise CannotMerge("The piece has been written afresh since.")
    their_additions = {s.text for s in theirs.sentences if s.id not in was}
    kept = {s.id: s for s in theirs.sentences if s.id not in was}
    kept |= {s.id: s for s in mine.sentences if s.id not in was and s.text not in their_additions}
    clashes, restored = [], []
    for key, old in was.items():
        ours, other = my.get(key), their.get(key)
        i_changed = ours is None or (ours.text, ours.role) != (old.text, old.role)
        if other is None:
            if ours and i_changed:
                restored.append(ours)
                kept[key] = ours
        elif not i_changed or (ours and ours.text == other.text != old.text):
            kept[key] = other
        elif other.text != old.text:
            kept[key] = other
            clashes.append(offer(other, [Line(ours.text, other.claim_ids)] if ours else [], reason))
        elif ours:
            recited = other.claim_ids != old.claim_ids
            kept[key] = ours.model_copy(update={"claim_ids": other.claim_ids}) if recited else ours
    spine, rest = (mine, theirs) if _is_rearranged(base, mine) else (theirs, mine)
    sentences = _arranged(kept, spine, rest)
    draft = theirs.model_copy(update={"sentences": sentences, "next_id": max(mine.next_id, theirs.next_id)})
    if not sentences or (not _is_sound(draft) and _is_sound(mine) and _is_sound(theirs)):
        raise CannotMerge("You both changed the same table or the headline.")
    return Merged(with_offers(draft, clashes), clashes, restored)


def _is_rearranged(base: Draft, draft: Draft) -> bool:
    common = base.by_id().keys() & draft.by_id().keys()
    before, after = ([(s.id, s.block) for s in each.sentences if s.id in common] for each in (base, draft))
    return before != after


def _arranged(kept: dict[str, Sentence], spine: Draft, rest: Draft) -> list[Sentence]:
    """In the spine's order. What only the other has follows the sentence or paragraph that it did."""
    blocks = [[s.id for s in block if s.id in kept] for block in spine.blocks()]
    names = [block[0].block for block in spine.blocks()]
    home = {key: block for block in blocks for key in block}
    previous: list[str] | None = None
    for block in rest.blocks():
        keys = [sentence.id for sentence in block if sentence.id in kept]
        for index, key in enumerate(keys):
            if key in home:
                continue
            if index:
                home[key] = home[keys[index - 1]]
                home[key].insert(home[key].index(keys[index - 1]) + 1, key)
            elif following := next((other for other in keys if other in home), None):
                home[key] = home[following]
                home[key].insert(home[key].index(following), key)
            else:
                place = next((n + 1 for n, other in enumerate(blocks) if other is previous), 0)
                home[key] = [key]
                blocks.insert(place, home[key])
                names.insert(place, f"b{key[1:]}m" if block[0].block in names else block[0].block)
        previous = home[keys[-1]] if keys else previous
    return [
        kept[key].model_copy(update={"block": name})
        for name, block in zip(names, blocks, strict=True)
        for key in block
    ]


def _is_sound(draft: Draft) -> bool:
    """One headline at most, and every cell in a full row of a table."""
    rows = [(len(row), len(table[0])) for table in tables_in(draft) for row in table]
    in_tables = sum(s.role in ("column", "row", "cell") for s in draft.sentences)
    is_regular = all(length == width for length, width in rows) and sum(n for n, _ in rows) == in_tables
    return is_regular and sum(s.role == "headline" for s in draft.sentences) <= 1
