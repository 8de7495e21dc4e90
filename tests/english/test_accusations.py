import pytest

from common.english.accusations import accusation, accused_in, declines_comment, is_denial, is_response


@pytest.mark.parametrize(
    ("sentence", "accused"),
    [
        ("Prosecutors accuse Dana Pike of spending campaign funds on holidays.", "Dana Pike"),
        ("Prosecutors allege that Martin Coyle spent $250,000 on himself.", "Martin Coyle"),
        ("Coyle was charged with theft by Adam Brill.", "Coyle"),
        ("Ida Lusk said that Mr. Coyle lied to the council.", "Coyle"),
        ("In March, Quillo broke state law.", "Quillo"),
        ("Owen Pike, an aide to Ida Lusk, took bribes.", "Owen Pike"),
        ("Omar Voss lashed out at Dana Pike, accusing the mayor of a smear.", "Dana Pike"),
        ("The allegations led to a row on Tarn TV, in which Voss accused Ida Lusk of a smear.", "Ida Lusk"),
        ("Mayor embezzles pension fund", "Mayor"),
        ("Owen Pike had extramarital affairs.", "Owen Pike"),
        ("Owen Pike was having an affair with an aide.", "Owen Pike"),
        ("Ann Lee sued Tessel over the leak.", "Tessel"),
        ("The money was stolen by Owen Pike.", "Owen Pike"),
        ("TARNWICK ― Owen Pike took bribes.", "Owen Pike"),
        ("Ida Lusk was cheated by Owen Pike.", "Owen Pike"),
        ("Ida Lusk charged that Owen Pike had lied.", "Owen Pike"),
        ("Owen Pike faces allegations of theft.", "Owen Pike"),
        ("Owen Pike shredded the evidence.", "Owen Pike"),
        ("Quillo hid the leak from its users.", "Quillo"),
        ("Ida Lusk voted on Monday to let the fishermen sue Quillo for its alleged part in it.", "Quillo"),
    ],
)
def test_who_is_accused(sentence, accused):
    assert accused_in(sentence) == [accused]


@pytest.mark.parametrize(
    "sentence",
    [
        "The Westvale lawmaker lied.",
        "Ida Lusk blamed her rival.",
        "He has made remarks about Latinos, calling Mexican workers criminals.",
        "Ida Lusk vetoed it, telling members that it would bring retaliatory lawsuits.",
        "Ida Lusk signed the bill after a long and bitter debate over concerns about discrimination.",
        "Ida Lusk refused to be intimidated.",
        "Ida Lusk wants to ban assault rifles.",
        "He replied to Ida Lusk’s allegations.",
    ],
)
def test_a_bystander_a_victim_or_an_accuser_is_not_the_accused(sentence):
    assert accused_in(sentence) == []


def test_the_accused_is_given_by_a_known_name():
    assert accused_in("Coyle lied.", ["Martin Coyle", "Ida Lusk"]) == ["Martin Coyle"]


def test_an_accusation_may_name_nobody_and_may_be_only_alleged():
    assert (accusation("He lied.").accused, accusation("He lied.").alleged) == ((), False)
    assert accusation("He allegedly lied.").alleged


@pytest.mark.parametrize(
    "sentence",
    [
        "We may share data to prevent fraud.",
        "Pike denies that she misused the funds.",
        "The audit found no wrongdoing.",
        "The town lies on the river.",
        "Quillo charged $5 a month.",
        "Whether the firm was fined",
        "Whether Quillo was fined",
        "Ida Lusk has run foreign affairs since May.",
    ],
)
def test_what_accuses_nobody(sentence):
    assert accusation(sentence) is None


def test_responses():
    assert is_denial("Pike denies the charge.")
    assert is_denial("“I had nothing to do with it,” she said.")
    assert not is_denial("Voss quoted a film to defend his wife.")
    assert is_denial("“I never took a bribe,” she said.")
    assert declines_comment("Her office did not immediately respond to a request for comment.")
    assert not is_denial("Her office declined to comment.")
    assert not is_response("Reporters were denied access to the hall.")
