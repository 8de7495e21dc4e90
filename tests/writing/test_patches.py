import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.writing.gyms import citing, local_draft
from writing.draft import MARKER, NOT_ESTABLISHED
from writing.patches import (
    Delete,
    Insert,
    Move,
    Patch,
    PatchRefused,
    Region,
    Replace,
    apply_patch,
    changes,
    cut,
    edit,
    restore,
)
from writing.tables import belonging_to, tables_in

DRAFT = local_draft()
PROSE = citing(DRAFT, "C-01")[0]


def patched(*operations, draft=DRAFT, region=None, may_drop=()):
    return apply_patch(draft, Patch(operations), Region(region or draft.by_id(), may_drop))


def heading(text):
    return next(s for s in DRAFT.sentences if s.role == "heading" and s.text == text)


def operations_on(ids):
    id, text = st.sampled_from(ids), st.sampled_from(["New words.", f"Something {MARKER}", " Two\nlines. "])
    claims = st.lists(st.sampled_from(["C-01", "C-05", "C-09", "C-99"]), max_size=2)
    return st.one_of(
        st.builds(Insert, id | st.none(), text, claims, st.sampled_from(["body", "heading"]), st.booleans()),
        st.builds(Replace, id, text, claims),
        st.builds(Delete, id),
        st.builds(Move, id, id | st.none(), st.booleans()),
    )


@settings(max_examples=30)
@given(st.data())
def test_no_sequence_of_patches_touches_what_it_does_not_target(data):
    draft, issued, history = DRAFT, set(DRAFT.by_id()), [DRAFT]
    for _ in range(8):
        ids = list(draft.by_id())
        start, size = data.draw(st.integers(0, len(ids) - 1)), data.draw(st.integers(1, 12))
        inside = ids[start : start + size]
        region = Region(inside, data.draw(st.sampled_from([[], ["C-01"], draft.cited_claim_ids()])))
        operations = data.draw(
            st.lists(operations_on(inside * 9 + ids[:1] + ids[-1:]), min_size=1, max_size=3)
        )
        try:
            new = apply_patch(draft, Patch(operations), region)
        except PatchRefused:
            continue

        outside = [sentence for sentence in draft.sentences if sentence.id not in inside]
        assert [sentence for sentence in new.sentences if sentence in outside] == outside
        named = {operation.id for operation in operations if not isinstance(operation, Insert)}
        assert all(new.by_id()[s.id] == s for s in draft.sentences if s.id not in named)
        assert set(draft.cited_claim_ids()) - set(new.cited_claim_ids()) <= set(region.may_drop)
        added = set(new.by_id()) - set(ids)
        assert len(added) == sum(isinstance(operation, Insert) for operation in operations)
        assert not added & issued and len(new.by_id()) == len(new.sentences)
        assert all(len({len(row) for row in table}) == 1 for table in tables_in(new))
        assert all(len({s.role == "body" for s in block}) == 1 for block in new.blocks())
        issued |= added
        history.append(new)
        draft = restore(new, data.draw(st.sampled_from(history[-3:])))


@pytest.mark.parametrize(
    "operation",
    [
        Replace("s2", "Other."),
        Delete("s2"),
        Insert("s2", "More."),
        Move(PROSE.id, "s2"),
        Insert(None, "Top."),
    ],
)
def test_a_patch_that_reaches_outside_its_region_is_refused(operation):
    with pytest.raises(PatchRefused, match="outside"):
        patched(operation, region={PROSE.id})


def test_a_citation_is_dropped_only_when_allowed_even_if_the_table_still_has_it():
    assert citing(DRAFT, "C-01", "cell")
    for operation in (Replace(PROSE.id, "Refunds are made."), Delete(PROSE.id)):
        with pytest.raises(PatchRefused, match="drop the citation of C-01"):
            patched(operation)
        assert not citing(patched(operation, may_drop=["C-01"]), "C-01")


def test_a_sentence_can_give_way_to_others_that_take_over_its_citation():
    new = patched(Delete(PROSE.id), Insert(PROSE.id, "One."), Insert(PROSE.id, "Two.", ["C-01"]))
    paragraph = [s.text for s in new.sentences if s.block == PROSE.block]
    assert paragraph[:2] == ["One.", "Two."]


def test_a_new_paragraph_never_splits_a_paragraph_or_a_table():
    cell = citing(DRAFT, "C-01", "cell")[0]
    new = patched(Insert(cell.id, "After the table."), Insert(PROSE.id, "Apart.", new_block=True))
    assert tables_in(new) == tables_in(DRAFT)
    assert [block for block in new.blocks() if block in DRAFT.blocks()] == DRAFT.blocks()


def test_a_heading_moves_with_its_section():
    new = patched(Move(heading("Anvil").id, heading("Birch").id))
    assert [section[0].text for section in new.sections()][2:5] == ["Birch", "Anvil", "Cobalt"]
    assert all(section in DRAFT.sections() for section in new.sections())
    assert {change.kind for change in changes(DRAFT, new)} == {"moved"}


def test_cutting_in_a_table_keeps_it_rectangular():
    header, anvil, *others = tables_in(DRAFT)[0]
    emptied = cut(DRAFT, [anvil[1].id]).by_id()[anvil[1].id]
    assert (emptied.text, emptied.claim_ids) == (NOT_ESTABLISHED, [])
    assert tables_in(cut(DRAFT, [anvil[0].id])) == [[header, *others]]
    assert {len(row) for row in tables_in(cut(DRAFT, [header[1].id]))[0]} == {2}
    assert tables_in(cut(DRAFT, [header[0].id])) == []
    assert len(belonging_to(DRAFT, {anvil[0].id})) == 3
    with pytest.raises(PatchRefused, match="hole in the table"):
        patched(Delete(anvil[0].id))


def test_an_edit_keeps_its_id_and_citations_and_stays_on_one_line():
    new = edit(DRAFT, PROSE.id, " Anvil says\r\nso.\x00 ")
    [change] = changes(DRAFT, new)
    assert (change.kind, change.after.text, change.after.claim_ids) == ("changed", "Anvil says so.", ["C-01"])


@pytest.mark.parametrize(
    ("id", "text", "cause"),
    [("s999", "X.", "no sentence"), ("s2", " ", "blank"), ("s2", "x" * 10_001, "at most")],
)
def test_a_bad_edit_names_its_cause(id, text, cause):
    with pytest.raises(PatchRefused, match=cause):
        edit(DRAFT, id, text)


def test_changes_lists_removals_where_they_stood():
    new = patched(Delete("s2"), Insert(PROSE.id, "More."))
    assert [(change.kind, change.id) for change in changes(DRAFT, new)] == [
        ("removed", "s2"),
        ("added", f"s{DRAFT.next_id}"),
    ]
