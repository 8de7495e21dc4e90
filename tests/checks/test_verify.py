import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.checks.pieces import COPIES, Memory
from writing.checks import Pair, verify_pairs
from writing.checks.verify import apply_rules, as_case

LAW = "We delete files within thirty (30) days, unless the law requires us to keep them."


def verify(claim, evidence, **more):
    return verify_pairs([Pair(claim, evidence, "Acme", **more)])[0]


def test_the_reason_is_plain_and_both_sides_are_marked():
    verdict = verify("Acme keeps copies for 90 days because of the law.", COPIES)
    assert verdict.reason == 'Drops "may" and "up to". Adds "because", which the passage does not say.'
    assert (verdict.source_marks, verdict.draft_marks[-1]) == (["may", "up to"], "because")


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("Acme says it can hold copies for as long as three months.", COPIES),
        ("Copies might be kept for a maximum of 90 days, according to Acme.", COPIES),
        ("Acme deletes files within 30 days, except where it must legally keep them.", LAW),
        ("Acme erases logs on request.", "We will erase logs if you ask us to."),
        ("Users can close an account at any time.", "You can close your Services account at any time."),
        (
            "Ann and Tom agreed on a plan to meet at the library on Friday.",
            "Ann: We could meet at the library. Tom: Good idea, is Friday fine? Ann: Yes, see you there.",
        ),
        ("British activists painted the road.", "Activists in London, England, painted the road."),
        ("Acme offers a trial of 14 days.", "We offer a fourteen-day trial."),
        ("Acme encrypts files.", "We encrypt files, and we may scan links."),
        ("Nearly half of voters agreed.", "Of the voters, 48% agreed."),
        ("Acme users must be at least 16.", "You cannot use Acme if you are under 16."),
        ("Hosts can download recordings.", "Hosts, but not other guests, can download recordings."),
        ("Roughly one in three members left.", "About a third had left, of all the members."),
        ("Ann Lee is seeking a third term.", "Ann Lee, who is seeking a third term, said taxes would fall."),
        ("Ann Lee was sued by Tom Fry.", "Tom Fry sued Ann Lee."),
        ("The U.S. plant opened in August 2016.", "The plant in the United States opened on 2016-08-24."),
    ],
)
def test_faithful_rewordings_pass(claim, evidence):
    verdict = verify(claim, evidence)
    assert verdict.verdict == "supported", verdict.reason


@pytest.mark.parametrize(
    ("claim", "evidence", "reason"),
    [
        ("Acme deletes files within 30 days.", LAW, "Drops the exception"),
        ("Acme erases logs.", "We will erase logs if you ask us to.", "Drops the condition"),
        ("Acme may scan links, and it will read mail.", "We may scan links, and we may read mail.", '"may"'),
        (
            "Acme may close your account.",
            "If your account is idle for twelve (12) consecutive months, we may close it.",
            "Drops the condition",
        ),
        (
            "Acme processes audio on the device and does not upload it.",
            "Audio is processed on your device and is not uploaded unless you turn on cloud notes.",
            "Drops the exception",
        ),
        ("Acme reports abuse to the police.", "We may report abuse to the police.", '"may"'),
        ("Acme lets customers export notes.", "Customers in Brazil can export notes.", "which limits"),
        ("The drug slows ageing.", "The drug slowed ageing in mice.", '"mice"'),
        ("The clerk stole the fund.", "The clerk allegedly stole the fund.", "only alleges"),
        ("Repairs take six weeks.", "Repairs take four to six weeks.", "one end of the range"),
        ("Acme permanently deletes files.", "We delete files.", '"permanently"'),
        ("Acme has the strictest rules.", "We have strict rules.", 'strictest"'),
        ("Acme is faster than rivals.", "Acme is fast.", 'Adds "than"'),
        ("Sales fell because prices rose.", "Sales fell. Prices rose.", 'Adds "because"'),
        ("Tea lowers blood pressure.", "Tea was associated with lower blood pressure.", "makes it a cause"),
        ("The toll cut traffic.", "Traffic fell after the toll began.", "order of events"),
        (
            "Acme does not keep drawings.",
            "The policy does not say whether drawings are kept.",
            "passage",
        ),
        ("Acme does not encrypt backups.", "We encrypt messages in transit.", "passage"),
        ("Acme shares data with Globex.", "We share data with partners.", 'does not name "Globex"'),
        ("The head is Ann Moss.", "The head is Ann Lee.", 'does not name "Ann Moss"'),
        ("Acme calls the rule “very strict”.", "Our rule is strict.", "word for word"),
        ("Acme says it will “keep copies for up to 90 days.”", COPIES, '"may"'),
        ("Acme says: “We delete files within thirty (30) days …”", LAW, "Drops the exception"),
        ("Acme says: “We delete files within thirty (30) days.”", LAW, "Drops the exception"),
        (f"Acme, which regulators have censured, says: “{LAW}”", LAW, 'accusation ("censured")'),
        (f"Acme misleadingly says: “{LAW}”", LAW, "misleadingly"),
        (f"Acme never says: “{COPIES}”", COPIES, "never"),
        ("Acme encrypts files, and it pays hackers a bounty.", "We encrypt files.", "not bear"),
    ],
)
def test_overstatements_are_caught(claim, evidence, reason):
    verdict = verify(claim, evidence)
    assert verdict.verdict != "supported"
    assert reason in verdict.reason


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("Acme may keep copies for up to 60 days.", COPIES),
        ("Acme may keep copies for at least 90 days.", COPIES),
        ("Acme sells notes.", "We do not sell notes."),
        ("Acme says: “We do … sell notes.”", "We do not sell notes."),
        ("Ann Lee sued Tom Fry.", "Tom Fry sued Ann Lee."),
        ("It opened in March.", "It opened in June."),
    ],
)
def test_contradictions(claim, evidence):
    assert verify(claim, evidence).verdict == "contradicted"


@pytest.mark.parametrize(
    "claim",
    [
        COPIES,
        f"Acme’s privacy policy says: “{COPIES}”",
        "“We may keep copies for up to 90 days,” the terms add.",
        "In its policy, Acme says it may “keep copies for up to 90 days.”",
        "According to Acme, the company may keep copies for up to 90\xa0days.",
    ],
)
def test_a_whole_sentence_with_its_attribution_needs_no_model(claim, model_calls):
    assert verify(claim, f"We value you. {COPIES}").verdict == "supported"
    assert model_calls == []


def test_the_context_qualifies_an_excerpt():
    item = "share notes with advertisers"
    assert (
        verify(f"Acme says it will “{item}”.", item, context=f"We will never: {item}").verdict != "supported"
    )
    cut = verify("Acme keeps copies.", "keep copies", context="We may keep copies if you ask.")
    assert cut.source_marks == ["may", "if you ask"]


def test_a_long_page_is_read_where_it_matters(model_calls):
    filler = " ".join(f"Stall {number} offers cheese and apples." for number in range(2000))
    page = f"{filler} The bridge was designed by Mira Holt. {filler}"
    assert verify("Mira Holt designed the bridge.", page).verdict == "supported"
    assert all(len(" ".join(pair).split()) < 200 for pair in model_calls)


def test_other_languages_are_held_to_their_quotations_and_digits():
    german = "Wir speichern Ihre Daten für 1.000 Tage und geben sie nicht weiter."
    assert verify(f"Acme says: “{german}”", german).verdict == "supported"
    assert verify("Acme says: “我们会保留副本”", "我们会保留副本。").verdict == "supported"
    assert verify("Acme keeps data for 90 days.", german).reason == 'The figure "90" is not in the passage.'


@pytest.mark.parametrize(
    ("claim", "evidence"), [("", COPIES), ("Acme keeps copies.", " "), ("word " * 2000, COPIES)]
)
def test_what_cannot_be_checked_is_never_supported(claim, evidence):
    assert verify(claim, evidence).verdict == "unsupported"


def test_a_verdict_is_remembered(model_calls):
    pairs, cache = [Pair("Acme can hold copies for up to 90 days.", COPIES, "Acme")], Memory()
    assert verify_pairs(pairs, cache=cache) == verify_pairs(pairs, cache=cache)
    assert len(model_calls) == 1


scraps = st.lists(
    st.sampled_from(
        [*LAW.split(), "may", "Acme", "says", "“", "”", '"', ":", "\n", "…", "(", "İ", "\ud800", "but", ";"]
    )
).map(" ".join)


@given(scraps, scraps, scraps)
def test_the_rules_take_any_text(claim, evidence, around):
    assert apply_rules(as_case(Pair(claim, evidence, "Acme", f"{around} {evidence} {around}"))) is not None


def test_the_outer_end_of_a_range_is_no_wrong_figure():
    evidence = "Repairs take between four and six weeks."
    assert not verify("Repairs take at least four weeks.", evidence).reason.startswith("Says")
    assert verify("Repairs take at least six weeks.", evidence).reason.startswith('Says "at least six weeks"')
