import pytest

from research.staleness import Comparer, compare_passage
from tests.reading.files import passage_with, read

CITED = "We do not keep closed accounts’ notes for more than 1.5 years."
BEFORE, AFTER = "You may close your account at any time.", "Our office is in Leeds."
PARAGRAPH = f"{BEFORE} {CITED} {AFTER}"


def compared(old, new, excerpt=CITED, *, knowing=("context", "locator")):
    earlier = read(old, "a.md")
    passage = next(passage for passage in earlier.passages if excerpt in passage.text)
    comparer = Comparer(read(new, "a.md"), earlier=earlier if "earlier" in knowing else None)
    context = passage.full_text if "context" in knowing else None
    return comparer.compare(excerpt, context, locator=passage.locator if "locator" in knowing else None)


@pytest.mark.parametrize("knowing", [(), ("context",), ("context", "locator", "earlier")])
@pytest.mark.parametrize(
    "new",
    [
        PARAGRAPH.replace("do not", "**do**\n  <i>not</i>"),
        PARAGRAPH.upper(),
        PARAGRAPH.replace("’", "'").replace("notes for", "notes,&nbsp;for"),
        f"# New\n\nA new opening.\n\n## Moved\n\n{PARAGRAPH}",
        f"{BEFORE}\n\n{CITED}\n\n{AFTER}",
        f"- {BEFORE}\n- {CITED}\n- {AFTER}",
        f"Welcome to Acme. {PARAGRAPH} We like tea.",
        f"{PARAGRAPH} If you have questions about your notes, contact us.",
        PARAGRAPH.replace("Leeds", "York"),
        CITED,
    ],
)
def test_the_same_words_are_no_change(new, knowing):
    assert compared(PARAGRAPH, new, knowing=knowing).state == "same"


@pytest.mark.parametrize("knowing", [(), ("context", "locator")])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1.5", "15"),
        ("1.5", "11.5"),
        ("1.5", "-1.5"),
        ("do not", "do"),
        ("years", "days"),
        ("years.", "years, unless a court orders it."),
        ("years.", "years (or 5 in Spain)."),
        ("We do", "On paid plans, we do"),
    ],
)
def test_any_changed_word_or_figure_is_a_change(old, new, knowing):
    comparison = compared(PARAGRAPH, PARAGRAPH.replace(old, new), knowing=knowing)
    assert (comparison.state, comparison.current_text) == ("changed", CITED.replace(old, new))


@pytest.mark.parametrize(
    "added",
    [
        "However, backups last longer.",
        "This does not apply to business plans.",
        "Copies may remain in our archive.",
        "Shared notes are kept for five years.",
        "We reserve the right to make an exception.",
        "Some notes stay on our servers.",
        "Backups are held indefinitely.",
    ],
)
def test_a_qualification_added_to_the_paragraph_is_a_change(added):
    comparison = compared(PARAGRAPH, f"{PARAGRAPH} {added}")
    assert comparison.state == "changed"
    assert added in comparison.reason
    assert added in comparison.current_text


def test_the_earlier_document_tells_a_merged_exception_from_a_new_one():
    exception = "However, backups last longer."
    knowing = ("context", "earlier")
    assert (
        compared(f"{PARAGRAPH}\n\n{exception}", f"{PARAGRAPH} {exception}", knowing=knowing).state == "same"
    )
    assert compared(PARAGRAPH, f"{PARAGRAPH}\n\n{exception}", knowing=knowing).state == "changed"


@pytest.mark.parametrize("knowing", [(), ("context", "locator")])
@pytest.mark.parametrize(("old", "new"), [("14.5 ", "15.2. "), ("(a) ", "(c) "), ("Section 3. ", "")])
def test_a_renumbered_clause_is_no_change(old, new, knowing):
    assert compared(old + CITED, new + CITED, old + CITED, knowing=knowing).state == "same"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1.5 GB is free.", "2.5 GB is free."),
        ("Age: 16. Ask us.", "Age: 13. Ask us."),
        ("It is $5.", "It is €5."),
    ],
)
def test_a_figure_is_not_taken_for_a_clause_number(old, new):
    assert compared(old, new, old).state == "changed"


def test_part_of_a_sentence_is_judged_with_the_rest_of_it():
    part = "keep closed accounts’ notes"
    assert compared(PARAGRAPH, PARAGRAPH, part).state == "same"
    assert compared(PARAGRAPH, PARAGRAPH, part, knowing=()).state == "same"
    assert compared(PARAGRAPH, PARAGRAPH.replace("do not", "do"), part).state == "changed"
    assert compared(PARAGRAPH, PARAGRAPH.replace("1.5", "9"), part).state == "changed"


def test_several_sentences_are_found_across_a_new_break_and_shown_whole_when_changed():
    assert compared(PARAGRAPH, PARAGRAPH.replace(". ", ".\n\n"), PARAGRAPH).state == "same"
    new = PARAGRAPH.replace("1.5", "9")
    assert compared(PARAGRAPH, new, PARAGRAPH).current_text == new


@pytest.mark.parametrize("excerpt", ["Sell your notes.", "Ask us why."])
@pytest.mark.parametrize(
    ("lead_in", "state"),
    [
        ("**We will never**:", "same"),
        ("We will:", "changed"),
        ("On paid plans we will never:", "changed"),
        ("", "changed"),
    ],
)
def test_a_list_item_depends_on_its_lead_in(excerpt, lead_in, state):
    old = "We will never:\n\n- Rent your notes.\n- Sell your notes. Ask us why."
    assert compared(old, f"{lead_in}\n\n- Sell your notes. Ask us why.\n- Lend them.", excerpt).state == state


def test_a_table_cell_depends_on_its_row_and_header():
    table = "|Data|Kept|\n|-|-|\n|Notes|30 days|\n|Logs|30 days|"
    assert compared(table, table, "30 days").state == "same"
    assert compared(table, table.replace("Notes|30", "Notes|90"), "30 days").state == "changed"
    assert compared(table, table.replace("Kept", "Kept at least"), "Notes | 30 days").state == "changed"


@pytest.mark.parametrize(
    ("twin", "knowing"), [(f"Trials are short. {CITED}", ("context",)), (PARAGRAPH, ("context", "locator"))]
)
def test_a_surviving_twin_does_not_clear_a_changed_passage(twin, knowing):
    def page(first, second):
        return f"## Free\n\n{first}\n\n## Paid\n\n{second}"

    old = page(PARAGRAPH, twin)
    comparison = compared(old, page(PARAGRAPH.replace("1.5", "9"), twin), knowing=knowing)
    assert (comparison.state, comparison.passage.locator) == ("changed", "Free")
    assert compared(old, page(PARAGRAPH, twin.replace("1.5", "9")), knowing=knowing).state == "same"


def test_a_removed_passage_is_told_from_a_rewritten_one():
    removed = compared(PARAGRAPH, f"{BEFORE} {AFTER}")
    assert (removed.state, removed.passage, removed.current_text) == ("removed", None, "")
    rewritten = compared(PARAGRAPH, f"{BEFORE} We archive notes for ever. {AFTER}")
    assert (rewritten.state, rewritten.current_text) == ("changed", "We archive notes for ever.")


def test_another_tool_may_quote_an_item_with_its_lead_in_or_give_a_context_without_the_excerpt():
    document = read("We never:\n\n- rent notes\n- sell notes", "a.md")
    assert compare_passage("We never: sell notes", None, document).passage == passage_with("sell", document)
    assert compare_passage("sell notes", "From the policy", document).state == "same"


def test_text_without_spaces_is_compared_by_character():
    old = "我们会在三十天后删除您的数据。"
    assert compared(old, f"**{old}**", old).state == "same"
    assert compared(old, old.replace("三", "九"), old).state == "changed"


def test_a_lead_in_that_another_tool_left_out_is_no_change_but_a_new_denial_is():
    item = "Notes are sold."
    denied = f"It is not true that:\n\n- {item}"
    assert compare_passage(item, item, read(denied, "a.md"), locator="Section 4").state == "same"
    assert compared(item, denied, item).state == "changed"
