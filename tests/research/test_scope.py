import pytest

from research.documents import Passage
from research.reading.scope import scope_at, set_scopes


def scopes(*passages):
    given = [p if isinstance(p, dict) else {"text": p} for p in passages]
    made = [Passage(**{"id": f"p{n}", "locator": f"paragraph {n}"} | p) for n, p in enumerate(given, 1)]
    set_scopes(made)
    return [passage.scope for passage in made]


@pytest.mark.parametrize(
    ("turn", "scope"),
    [
        ("Let me start with our Garden segment.", "the Garden segment"),
        ("Moving on to the consumer lending division.", "the consumer lending division"),
        ("Now, turning to Latin America.", "Latin America"),
        ("Turning to our outlook for fiscal 2031.", "the fiscal 2031 outlook"),
        ("I'll now turn to our long-term targets.", "the long-term targets"),
        ("Ada Quill: Turning to our Marine segment.", "the Marine segment"),
        ("Turning to the balance sheet.", ""),
        ("Turning now to results for the company as a whole.", ""),
    ],
)
def test_a_turn_to_a_new_matter_replaces_the_scope(turn, scope):
    assert scopes("Starting with Pet Care.", "Sales fell.", turn, "Sales grew.")[1::2] == ["Pet Care", scope]


def test_another_speaker_ends_the_scope():
    first = {"text": "Turning to Europe.", "speaker": "Ida Lusk"}
    assert scopes(first, {"text": "Sales grew.", "speaker": "Omar Voss"})[1] == ""


@pytest.mark.parametrize(
    ("locator", "scope"),
    [
        ("Results › Garden Segment › Sales › page 4", "the Garden Segment"),
        ("Segment results › Marine Engines › page 4", "Marine Engines"),
        ("Prices › Pro plan", "the Pro plan"),
        ("2031 Outlook", "the 2031 outlook"),
        ("Privacy Policy › Cookies", ""),
    ],
)
def test_a_heading_sets_the_scope_of_its_section(locator, scope):
    assert scopes({"text": "Sales grew.", "locator": locator}) == [scope]


def test_a_readers_unit_is_kept():
    row = {"text": "Sales | 12", "locator": "Garden segment", "scope": "in millions"}
    assert scopes(row) == ["the Garden segment; in millions"]


def test_a_long_turn_changes_scope_as_it_goes():
    text = (
        "Sales fell 9%. Turning to our Garden segment. Sales grew 16%. In Europe, we shrank. Margins sank. "
        "Moving to cash flow. It doubled. Over the long term, we aim higher. We want 20% growth."
    )
    passage = Passage(id="p1", locator="paragraph 1", text=text)
    set_scopes([passage])
    found = [
        scope_at(passage, text.index(w)) for w in ("Sales fell", "Sales grew", "Margins", "It d", "We w")
    ]
    assert found == ["", "the Garden segment", "Europe", "", "the long term"]
