"""The rules on sentences as reporters write them. No model is loaded."""

import pytest

from common.english.attribution import speakers_of
from common.local_models import Entailment
from tests.checks.pieces import draft, line
from writing.checks import Pair, entailment
from writing.checks.alignment import Reading
from writing.checks.cases import Case, Passage, explain
from writing.checks.sourcing import unattributed
from writing.checks.standalone import statements
from writing.checks.verify import apply_rules, as_case


def reason(claim, evidence):
    outcome = apply_rules(as_case(Pair(claim, evidence)))
    return "" if isinstance(outcome, Reading) else explain(outcome)[0]


def reason_if_the_model_says(monkeypatch, claim, evidence, **scores):
    score = Entailment(neutral=0, **scores)
    monkeypatch.setattr(entailment, "entail", lambda pairs, *_: [score] * len(pairs))
    return explain(entailment.doubts([Reading(as_case(Pair(claim, evidence)))], None)[0])[0]


@pytest.mark.parametrize(("written", "weekday"), [("friday", "Friday"), ("Thurs", "Thursday")])
def test_a_weekday_is_known_however_the_source_writes_it(written, weekday):
    evidence = f"The ferry stops running on {written} at noon."
    assert reason(f"The ferry stops on {weekday}.", evidence) == ""
    assert "Monday" in reason("The ferry stops on Monday.", evidence)


@pytest.mark.parametrize(
    ("claim", "evidence", "says"),
    [
        (
            "A recall requires only a simple majority.",
            "A recall may require only a simple majority.",
            '"may"',
        ),
        (
            "The rule would let ferries sail with certain pumps broken.",
            "The rule would also apply to fewer older ferries, and let a ferry sail with certain broken "
            "pumps only if spare parts, tools and trained engineers are listed in the operator’s existing "
            "approved harbour equipment register, crew manual, winter timetable, insurance and repair log.",
            "Drops the condition",
        ),
    ],
)
def test_a_lost_qualifier_is_named(claim, evidence, says):
    assert says in reason(claim, evidence)


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        (
            "Damp homes bring illness, such as asthma.",
            "Damp homes bring illness—asthma is often cited—and debt.",
        ),
        ("Pike posted a picture of the pier.", "After threatening to close the pier, he posted a picture."),
        ("Comments are due by May 4.", "Comments on the proposed rule are due by May 4."),
        (
            "Two sailors died in the 2029 fire at Tarn harbour.",
            "The panel is interested only in letters on the 2029 fire at Tarn harbour, "
            "in which two sailors died.",
        ),
        (
            "Ida Lusk was harbour master in 2029.",
            "Pike suggested that Ida Lusk’s long summer holidays while harbour master in 2029 were unwise.",
        ),
        (
            "The goal is “more hope than plan”.",
            "The goal is more hope than plan, and that if anything is why we are consulting.",
        ),
    ],
)
def test_a_qualifier_of_something_else_is_not_demanded(claim, evidence):
    assert reason(claim, evidence) == ""


def test_what_somebody_has_yet_to_say_is_not_taken_as_said():
    case = Case("Acme has yet to say that it will close.", (Passage("It will close.", "Acme"),))
    assert Reading(case).statement == case.sentence


def test_the_model_cannot_pass_a_wrong_that_no_passage_alleges(monkeypatch):
    claim = "Ida Lusk accused Owen Pike of misleading the council."
    for evidence, says in [
        ("Ida Lusk said that Owen Pike’s answer differed from the minister’s.", '("misleading")'),
        ("Ida Lusk said that Owen Pike lied to the council.", ""),
    ]:
        found = reason_if_the_model_says(monkeypatch, claim, evidence, entailed=1, contradicted=0)
        assert says in found and bool(found) == bool(says)


@pytest.mark.parametrize(
    ("claim", "says"), [("The pier opened in spring.", "otherwise"), ("The pier has lamps.", "the opposite")]
)
def test_only_a_denial_of_the_same_thing_is_called_the_opposite(monkeypatch, claim, says):
    evidence = "The pier opened in autumn, and has no lamps."
    assert says in reason_if_the_model_says(monkeypatch, claim, evidence, entailed=0, contradicted=1)


@pytest.mark.parametrize(
    ("sentence", "is_flagged"),
    [("Owen Pike wiped the harbour’s files.", True), ("Owen Pike wiped the files, Lusk said.", False)],
)
def test_one_persons_account_of_another_needs_attribution(sentence, is_flagged):
    said = Passage("Lusk said that Owen Pike had wiped the harbour’s files.", "Ida Lusk", voice="reported")
    faults = unattributed(Reading(Case(sentence, (said,))), is_prose=True, is_disputed=False)
    assert ["Only Ida Lusk says this" in fault.reason for fault in faults] == [True] * is_flagged


def test_a_description_is_not_called_another_person():
    found = reason(
        "“The pier is unsafe,” the Westvale senator said.", "“The pier is unsafe,” Owen Pike said."
    )
    assert "does not say that this is the Westvale senator" in found


def test_a_couples_surname_is_not_given_to_one_of_them():
    paragraphs = [["Mira and Owen Lusk bought the pier."], ["“We will mend it,” Lusk said."]]
    assert speakers_of(paragraphs)[1][0].name == "Lusk"


@pytest.mark.parametrize(
    ("sentence", "read_as"),
    [
        ("Tarn had 50 that month.", "Tarn had 50 in March 2030."),
        ("That was up from 70 in 2029.", "Westvale had 90 checks in March 2030, up from 70 in 2029."),
    ],
)
def test_a_sentence_takes_its_period_or_subject_from_the_one_before(sentence, read_as):
    lines = [line(text, block="b1") for text in ("Westvale had 90 checks in March 2030.", sentence)]
    assert statements(draft(*lines), [])[1] == read_as
