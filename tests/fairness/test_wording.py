from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from editorial.fairness import allegations, no_comment
from research.handoff import Handoff
from writing.draft import Draft, Sentence

MONDAY, TUESDAY, WEDNESDAY = (datetime(2030, 3, day, 17, tzinfo=UTC) for day in (4, 5, 6))
NO_EVIDENCE = Handoff(assignment_scope="?", claims=[], sources=[], coverage_gaps=[], rejected_sources=[])


def cases(*texts):
    sentences = [Sentence(id=f"s{n}", text=text, block="b1") for n, text in enumerate(texts, 1)]
    draft = Draft(sentences=sentences, next_id=len(texts) + 1)
    found = allegations.cases(draft, NO_EVIDENCE, allegations.detected(draft, NO_EVIDENCE))
    return {case.party: (len(case.sentences), len(case.told)) for case in found if case.party}


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Dana Pike is accused of fraud.", "Ms. Pike lied, auditors say."], {"Dana Pike": (2, 0)}),
        (["Dana Pike is the mayor.", "She took bribes, auditors say."], {"Dana Pike": (1, 0)}),
        (["Dana Pike is accused of fraud.", "She denies it."], {"Dana Pike": (1, 1)}),
        (["Dana Pike is accused of fraud.", "Omar Voss denies it."], {"Dana Pike": (1, 0)}),
        (["Omar Voss accused Dana Pike of fraud, which she denies."], {"Dana Pike": (1, 1)}),
        (["Dana Pike, the mayor of Tarnwick, was charged on Tuesday with fraud."], {"Dana Pike": (1, 0)}),
        (["Prosecutors allege that Martin Coyle spent it on himself."], {"Martin Coyle": (1, 0)}),
        (["The lawsuit says Brindle Marine overcharged the city."], {"Brindle Marine": (1, 0)}),
        (["Regulators sued Halden over the spill."], {"Halden": (1, 0)}),
        (["Omar Voss blamed his rival."], {}),
        (["A former clerk at Halden was arrested."], {}),
        (["Dana Pike was convicted of fraud."], {}),
        (["What is Dana Pike accused of?"], {}),
        (["Quillo may close accounts that are used for illegal purposes."], {}),
    ],
)
def test_who_is_accused_and_whether_they_answer(texts, expected):
    assert cases(*texts) == expected


@pytest.mark.parametrize(
    ("words", "outcome", "now", "fault"),
    [
        ("did not respond by Tuesday", "", WEDNESDAY, ""),
        ("did not respond by 5 p.m. on March 5 to an email sent on Monday", "", WEDNESDAY, ""),
        ("did not respond by Wednesday", "", WEDNESDAY, "The deadline was Tuesday"),
        ("did not respond by noon on Tuesday", "", WEDNESDAY, "not noon"),
        ("did not respond to an email sent on 3 March", "", WEDNESDAY, "was made on Monday"),
        ("did not respond by Tuesday", "", MONDAY, "has not passed"),
        ("did not immediately respond to a request for comment", "", MONDAY, ""),
        ("did not respond by Tuesday", "answered", WEDNESDAY, "answered on"),
        ("did not respond", "declined", WEDNESDAY, "declined to comment"),
        ("did not respond", "unreachable", WEDNESDAY, "never reached"),
        ("could not be reached for comment", "unreachable", MONDAY, ""),
        ("declined to comment on Tuesday", "declined", WEDNESDAY, ""),
        ("declined to comment", "", WEDNESDAY, "no reply has come"),
        ("did not return calls", "", WEDNESDAY, "by phone"),
        ("did not respond to repeated requests for comment", "", WEDNESDAY, "Only 1 request"),
    ],
)
def test_no_comment_is_checked_against_the_record(settings, words, outcome, now, fault):
    settings.TIME_ZONE = "UTC"
    outcomes = [SimpleNamespace(kind=outcome, at=TUESDAY)] * bool(outcome)
    asked = SimpleNamespace(
        how="email",
        sent_at=MONDAY,
        deadline=TUESDAY,
        outcome=outcome,
        outcomes=SimpleNamespace(all=outcomes.copy),
    )
    found = no_comment.fault_in(f"Ms. Pike {words}.", "Dana Pike", [asked], now)
    assert fault in found and bool(found) == bool(fault)
    assert no_comment.says_only_that(f"Ms. Pike {words}.", "Dana Pike")


def test_the_record_bears_out_nothing_else_in_the_sentence():
    assert not no_comment.says_only_that("Ms. Pike, who has fled abroad, did not respond.", "Dana Pike")
