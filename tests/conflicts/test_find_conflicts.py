import pytest

from research.conflicts import find_conflicts
from research.conflicts.finder import SUSPICIONS
from tests.conflicts.records import CountingCache, handoff_of

GONE = "When you close your account, your photos are permanently deleted."
KEPT = "Copies of your photos may remain in our backups for up to a year."
SHORT, LONG = "We keep receipts for 30 days.", "We keep receipts for two years."


def conflicts(*passages, **shared):
    records = [shared | (p if isinstance(p, dict) else {"excerpt": p}) for p in passages]
    return find_conflicts(handoff_of(*records))


def pairs(*passages, **shared):
    return [conflict.claim_ids for conflict in conflicts(*passages, **shared)]


@pytest.mark.parametrize(
    ("first", "second", "words"),
    [
        (GONE, KEPT, "exception"),
        (GONE, "We may retain photos where the law requires it.", "exception"),
        ("We never sell your data.", "We share your data with advertisers for a fee.", "exception"),
        ("All orders can be refunded.", "Sale items cannot be refunded.", "exception"),
        ("We collect only your name.", "We collect your name, location, contacts and photos.", "exception"),
        (SHORT, LONG, "figures differ"),
        (
            "The storm destroyed 40 homes, police said.",
            "Some 300 homes were destroyed by the storm.",
            "figures",
        ),
        ("Police said the man was armed.", "Witnesses said the man was unarmed.", "contradict"),
        ("The board approved the merger.", "The board rejected the merger.", "contradict"),
        (
            "The treatment lowered blood pressure.",
            "The treatment did not lower blood pressure.",
            "contradict",
        ),
    ],
)
def test_a_disagreement_is_found_in_either_order_and_named(first, second, words):
    for order in ((first, second), (second, first)):
        [conflict] = conflicts(*order, subject="Acme")
        assert sorted(conflict.claim_ids) == ["C-01", "C-02"]
        assert words in conflict.reason


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (SHORT, "Receipts are kept for thirty (30) calendar days."),
        (SHORT, "We keep photos for two years."),
        ("The mayor will not resign.", "The mayor should resign."),
        (GONE, "We keep invoices for seven years, as the law requires."),
        (GONE, "We store your photos until you close your account."),
        ("We delete your photos, except for copies in backups.", KEPT),
        ("We never sell your data.", "We share your data with the firms that host our systems."),
        (
            "On the Basic plan we keep receipts for 30 days.",
            "On the Pro plan we keep receipts for two years.",
        ),
        ("The storm destroyed 40 homes in France.", "The storm destroyed 300 homes in Italy."),
        ("7.2 Deletion of Photos After Closure", KEPT),
        (
            "We delete photos in 30 days, and from backups within 60 days. They cannot be recovered.",
            "Backups keep photos 45 days.",
        ),
        ("Acme Lite shows advertisements.", "Acme Max never shows advertisements."),
        ("She voted for the housing bill.", "She voted against the farm bill."),
        (GONE, "The retention period for photos starts after your last visit."),
        ("I will no longer speak to the press, he said.", "I will not resign, he said."),
        ("Closing your account permanently deletes your photos as described in our retention policy.", KEPT),
        ("Exports rose in 2023.", "Exports fell in 2024."),
        ("At least 40 homes were destroyed.", "The storm destroyed 46 homes."),
        ("The wait is 3 to 9 days.", "The wait is 5 days."),
        ("The city has 1.2 million residents.", "The city has 1,214,000 residents."),
    ],
)
def test_what_can_be_true_together_is_no_conflict(first, second):
    assert pairs(first, second, subject="Acme") == []


def test_the_reason_quotes_the_passages_not_the_claims():
    [conflict] = conflicts(KEPT, GONE, claim_text="Acme describes what it does with photos.")
    assert conflict.claim_ids == ["C-02", "C-01"]
    assert f"“{GONE[:-1]}”" in conflict.reason and f"“{KEPT[:-1]}”" in conflict.reason


def test_the_reason_never_quotes_a_confidential_passage():
    [conflict] = conflicts(SHORT, {"excerpt": LONG, "confidential": True})
    assert "30 days" in conflict.reason and "two years" not in conflict.reason


@pytest.mark.parametrize(
    ("first", "second", "one_party"),
    [
        ({"subject": "Acme"}, {"subject": "Bolt"}, False),
        ({"subject": "Acme", "topic": "Refunds"}, {"subject": "ACME, Inc.", "topic": "Records"}, True),
        ({"url": "https://acme.example/a"}, {"url": "https://bolt.example/a"}, False),
        ({"url": "https://www.acme.example/a"}, {"url": "https://help.acme.example/b"}, True),
        ({"url": "file:///a.md", "publisher": "Acme"}, {"url": "file:///b.md", "publisher": "Bolt"}, False),
        ({"publisher": "Acme"}, {"publisher": "Bolt"}, False),
        ({"claim_text": "Acme keeps them briefly."}, {"claim_text": "Bolt keeps them longer."}, False),
        ({"claim_text": "Acme keeps them briefly."}, {"claim_text": "Acme keeps them longer."}, True),
        ({"subject": "Acme"}, {"claim_text": "Bolt says it keeps them longer."}, False),
        ({"locator": "Free plan"}, {"locator": "Enterprise plan"}, False),
    ],
)
def test_only_one_partys_passages_are_compared(first, second, one_party):
    assert bool(pairs({"excerpt": SHORT} | first, {"excerpt": LONG} | second)) == one_party


def test_two_outlets_reports_of_one_event_are_compared():
    first = {
        "excerpt": "The fire in Marlow killed 12 people.",
        "url": "https://herald.example/",
        "publisher": "Herald",
    }
    second = {
        "excerpt": "The Marlow fire killed 19 people.",
        "url": "https://post.example/",
        "publisher": "Post",
    }
    assert len(pairs(first, second)) == 1


def test_a_list_item_is_read_with_its_lead_in():
    item = {"excerpt": "read your messages.", "context": "Our staff will never: read your messages."}
    assert pairs(item, "Our staff may read your messages to investigate abuse.") == [["C-01", "C-02"]]


def test_two_figures_of_one_paragraph_are_stages():
    assert pairs(SHORT, LONG, snapshot_hash="one", context=f"{SHORT} {LONG}") == []


def test_a_stale_claim_is_left_out():
    assert pairs(SHORT, {"excerpt": LONG, "access_status": "changed"}) == []


def test_an_inference_is_not_set_against_its_premises():
    inference = {"excerpt": "Unused.", "support": "inference", "source_ids": ["S-01", "S-02"]}
    assert pairs(GONE, KEPT, inference) == [["C-01", "C-02"]]


def test_a_disagreement_that_is_restated_is_raised_once():
    assert len(pairs(GONE, KEPT, "Our backups may keep copies of your photos for up to a year.", GONE)) == 1


@pytest.mark.parametrize("passages", [[], [GONE], ["…", "123", "?"], [GONE, GONE]])
def test_a_handoff_with_nothing_to_compare_has_no_conflict(passages):
    assert pairs(*passages) == []


def test_the_model_is_asked_a_bounded_number_of_questions_a_claim_and_each_once():
    handoff = handoff_of(*(f"The march drew {count},000 people." for count in range(10, 22)))
    cache = CountingCache()
    found = find_conflicts(handoff, cache=cache)
    verdicts = [key for key, value in cache.items() if not isinstance(value, str)]
    assert 0 < len(verdicts) <= SUSPICIONS * len(handoff.claims)
    assert 0 < len(found) < len(handoff.claims)

    cache.update(dict.fromkeys(verdicts, (0, 1, 0)))
    assert find_conflicts(handoff, cache=cache) == []


@pytest.mark.parametrize(
    ("first", "second", "differ"),
    [
        ("The town has about 13,000 homes.", "The town has 12,000 homes.", True),
        ("The town has about 13,000 homes.", "The town has 12,840 homes.", False),
        ("The bridge cost $27 million.", "The bridge cost $27,850,000.", False),
        ("The bridge cost $27 million.", "The bridge cost $28 million.", True),
        ("The town has about 50 shops.", "The town has 47 shops.", False),
        ("The firm will employ 400 people.", "The firm will employ 900 people.", True),
        ("I move amendment 1 in the minister's name.", "I move amendment 2 in the minister's name.", False),
    ],
)
def test_a_rounder_figure_is_a_looser_one_and_a_label_is_no_figure(first, second, differ):
    assert bool(conflicts(first, second)) == differ


def test_a_speakers_passing_absolute_lays_down_no_rule():
    said = ("We are asking that there be no conditions.", "The towns know exactly what their conditions are.")
    assert conflicts(*said, speaker="Ines Corvo", source_type="transcript", url="upload://files/a.txt") == []
