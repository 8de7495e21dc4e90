"""Changes to a draft. A patch names its targets, and every other sentence is carried over as it is."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from rapidfuzz.distance import LCSseq

from common.errors import ProofdeskError
from writing.draft import MARKER, NOT_ESTABLISHED, TABLE_ROLES, Draft, Role, Sentence
from writing.tables import belonging_to, tables_in

MAX_SENTENCE_CHARACTERS = 10_000

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\ud800-\udfff\ufeff\ufffe\uffff]")


class PatchRefused(ProofdeskError):
    """Nothing of the patch was applied."""


@dataclass(frozen=True)
class Insert:
    """A new sentence. A new paragraph or a heading goes after the paragraph or table that holds `after`."""

    after: str | None
    """None is the top of the draft. Several inserts after one sentence keep their order and run on."""
    text: str
    claim_ids: Sequence[str] = ()
    role: Role = "body"
    new_block: bool = False
    question: str = ""


@dataclass(frozen=True)
class Replace:
    id: str
    text: str
    claim_ids: Sequence[str] = ()
    question: str = ""


@dataclass(frozen=True)
class Delete:
    """A cell is emptied instead, unless its row label or column header goes too."""

    id: str


@dataclass(frozen=True)
class Move:
    """A heading takes its section along, to the end of the section that holds `after`."""

    id: str
    after: str | None
    new_block: bool = False


Operation = Insert | Replace | Delete | Move


@dataclass(frozen=True)
class Patch:
    operations: Sequence[Operation]


@dataclass(frozen=True)
class Region:
    """The sentences that a patch may change or place others after, and the citations that it may lose."""

    sentence_ids: Collection[str]
    may_drop: Collection[str] = ()


@dataclass(frozen=True)
class Change:
    kind: Literal["added", "removed", "changed", "moved"]
    id: str
    before: Sentence | None
    after: Sentence | None


def apply_patch(draft: Draft, patch: Patch, region: Region) -> Draft:
    desk = _Desk(draft, region)
    for operation in patch.operations:
        match operation:
            case Insert():
                desk.insert(operation)
            case Replace():
                desk.replace(operation)
            case Move():
                desk.move(operation)
    # Deletions come last, so that a sentence can be the anchor of those that take its place.
    desk.delete({operation.id for operation in patch.operations if isinstance(operation, Delete)})
    patched = draft.model_copy(update={"sentences": desk.sentences, "next_id": desk.next_id})
    _refuse_lost_citations(draft, patched, region)
    return patched


def edit(draft: Draft, id: str, text: str, claim_ids: Sequence[str] | None = None) -> Draft:
    """A person's own wording. The citations stay unless others are given."""
    old = sentence_of(draft, id)
    new = Replace(id, text, old.claim_ids if claim_ids is None else claim_ids, old.question)
    return apply_patch(draft, Patch([new]), Region({id}, old.claim_ids))


def cut(draft: Draft, ids: Iterable[str]) -> Draft:
    """Cutting a row label or a column header cuts its cells too."""
    targets = belonging_to(draft, {sentence_of(draft, id).id for id in ids})
    return apply_patch(draft, Patch([Delete(id) for id in targets]), Region(targets, draft.cited_claim_ids()))


def restore(current: Draft, earlier: Draft) -> Draft:
    """The earlier words, with the later counter, so that no id comes to name two sentences."""
    return earlier.model_copy(update={"next_id": max(current.next_id, earlier.next_id)})


def changes(old: Draft, new: Draft) -> list[Change]:
    """In the new draft's order, each removed sentence where it stood."""
    before, after = old.by_id(), new.by_id()
    found = []
    for step in LCSseq.opcodes(list(before), list(after)):
        for sentence in old.sentences[step.src_start : step.src_end]:
            if sentence.id not in after:
                found.append(Change("removed", sentence.id, sentence, None))
        for sentence in new.sentences[step.dest_start : step.dest_end]:
            was = before.get(sentence.id)
            if was is None:
                found.append(Change("added", sentence.id, None, sentence))
            elif (was.text, was.claim_ids) != (sentence.text, sentence.claim_ids):
                found.append(Change("changed", sentence.id, was, sentence))
            elif step.tag != "equal" or was.block != sentence.block:
                found.append(Change("moved", sentence.id, was, sentence))
    return found


def sentence_of(draft: Draft, id: str) -> Sentence:
    for sentence in draft.sentences:
        if sentence.id == id:
            return sentence
    raise PatchRefused(f"This draft has no sentence {id}.")


def section_of(draft: Draft, sentence: Sentence) -> list[Sentence]:
    return next(section for section in draft.sections() if sentence in section)


def plain_text(text: str) -> str:
    """On one line, less the control characters that a database or a DOCX file would refuse."""
    return " ".join(_UNPRINTABLE.sub("", text).split())


class _Desk:
    """A draft under a patch. Every operation passes `_claim` before it touches a sentence."""

    def __init__(self, draft: Draft, region: Region) -> None:
        self.sentences = list(draft.sentences)
        self.next_id = draft.next_id
        self.open_ids = set(region.sentence_ids)
        self.last_placed: dict[str | None, str] = {}

    def insert(self, new: Insert) -> None:
        if new.role in TABLE_ROLES:
            raise PatchRefused("A patch cannot add to a table. Its cells can be reworded or cut.")
        if new.role == "headline" and any(sentence.role == "headline" for sentence in self.sentences):
            raise PatchRefused("The draft already has a headline. Reword that one.")
        sentence = Sentence(id=f"s{self.next_id}", role=new.role, block="", **_wording(new))
        self._place(sentence, new.after, new.new_block)
        self.open_ids.add(sentence.id)
        self.next_id += 1

    def replace(self, new: Replace) -> None:
        index = self._claim(new.id)
        self.sentences[index] = self.sentences[index].model_copy(update=_wording(new))

    def move(self, move: Move) -> None:
        index = self._claim(move.id)
        sentence = self.sentences[index]
        if move.after == move.id:
            raise PatchRefused(f"Sentence {move.id} cannot follow itself.")
        if sentence.role == "heading":
            self._move_section(index, move.after)
        elif sentence.role == "body":
            self._place(self.sentences.pop(index), move.after, move.new_block)
        else:
            raise PatchRefused(f"Sentence {move.id} is the headline or part of a table, and cannot be moved.")

    def delete(self, ids: set[str]) -> None:
        for id in sorted(ids):
            self._claim(id)
        draft = Draft(sentences=self.sentences, next_id=self.next_id)
        if left := belonging_to(draft, ids) - ids:
            raise PatchRefused(f"That would leave a hole in the table. Cut {', '.join(sorted(left))} too.")
        cells = {sentence.id for table in tables_in(draft) for row in table[1:] for sentence in row[1:]}
        emptied = (ids & cells) - belonging_to(draft, ids - cells)
        blank = {"text": NOT_ESTABLISHED, "claim_ids": [], "question": ""}
        self.sentences = [
            sentence.model_copy(update=blank) if sentence.id in emptied else sentence
            for sentence in self.sentences
            if sentence.id not in ids or sentence.id in emptied
        ]
        if not self.sentences:
            raise PatchRefused("That would leave nothing of the draft.")

    def _claim(self, id: str) -> int:
        """The position of a sentence that the patch is allowed to name."""
        index = next((index for index, sentence in enumerate(self.sentences) if sentence.id == id), None)
        if index is None:
            raise PatchRefused(f"This draft has no sentence {id}.")
        if id not in self.open_ids:
            raise PatchRefused(f"Sentence {id} is outside the part of the draft that was to change.")
        return index

    def _place(self, sentence: Sentence, after: str | None, new_block: bool) -> None:
        anchor = self.last_placed.get(after, after)
        if anchor == sentence.id:
            anchor = after
        index = self._claim(anchor) + 1 if anchor else self._top()
        previous = self.sentences[index - 1] if index else None
        following = self.sentences[index] if index < len(self.sentences) else None
        runs_on = sentence.role == "body" and not new_block
        if runs_on and previous and previous.role == "body":
            block = previous.block
        elif (
            runs_on and following and following.role == "body" and not (previous and previous.role == "cell")
        ):
            block = following.block
        else:
            index, block = self._end_of_block(index), self._fresh_block(sentence.id)
        self.sentences.insert(index, sentence.model_copy(update={"block": block}))
        self.last_placed[after] = sentence.id

    def _top(self) -> int:
        if self.sentences:
            self._claim(self.sentences[0].id)
        return 1 if self.sentences and self.sentences[0].role == "headline" else 0

    def _end_of_block(self, index: int) -> int:
        while 0 < index < len(self.sentences):
            previous, following = self.sentences[index - 1 : index + 1]
            if previous.block != following.block and following.role != "row":
                break
            index += 1
        return index

    def _fresh_block(self, id: str) -> str:
        taken = {sentence.block for sentence in self.sentences}
        block = f"b{id.removeprefix('s')}"
        while block in taken:
            block += "a"
        return block

    def _move_section(self, start: int, after: str | None) -> None:
        section = self.sentences[start : self._next_heading(start + 1)]
        for sentence in section:
            self._claim(sentence.id)
        if any(sentence.id == after for sentence in section):
            raise PatchRefused(f"The section under {section[0].id} cannot be moved into itself.")
        del self.sentences[start : start + len(section)]
        index = self._next_heading(self._claim(after) + 1 if after else self._top())
        self.sentences[index:index] = section

    def _next_heading(self, start: int) -> int:
        rest = range(start, len(self.sentences))
        return next((i for i in rest if self.sentences[i].role == "heading"), len(self.sentences))


def _wording(operation: Insert | Replace) -> dict[str, Any]:
    text = plain_text(operation.text)
    if not text:
        raise PatchRefused("A sentence cannot be blank. To remove it, cut it.")
    if len(text) > MAX_SENTENCE_CHARACTERS:
        raise PatchRefused(f"A sentence can have at most {MAX_SENTENCE_CHARACTERS:,} characters.")
    question = plain_text(operation.question) if MARKER in text else ""
    return {"text": text, "claim_ids": list(dict.fromkeys(operation.claim_ids)), "question": question}


def _refuse_lost_citations(old: Draft, new: Draft, region: Region) -> None:
    """A citation may pass to another changed sentence. That an untouched one also has it is not enough."""
    changed = [change for change in changes(old, new) if change.kind != "moved"]
    had = {key for change in changed if change.before for key in change.before.claim_ids}
    has = {key for change in changed if change.after for key in change.after.claim_ids}
    if lost := had - has - set(region.may_drop):
        raise PatchRefused(
            f"That would drop the citation of {', '.join(sorted(lost))}, which nobody asked for."
        )
