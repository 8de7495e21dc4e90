import textwrap

import pytest

from research.reading import read_document

TURNS = [
    ("Alder", "Did the fund run short last year?"),
    ("Brandt", "No."),
    ("Alder", "Go on"),
    (
        "Brandt",
        "I saw the accounts in March, and I gave them to the auditors, who found nothing wrong in them.",
    ),
]


def read(text, name="record.txt"):
    return read_document(text.encode(), url=f"upload://files/{name}").passages


def spoken(text, name="record.txt"):
    return [(passage.speaker, passage.text) for passage in read(text, name)]


@pytest.mark.parametrize("between", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "label",
    [
        "{name}: ",
        "Jo {name}: ",
        "MS. {NAME}: ",
        "Senator {name}. ",
        "Mr. {NAME}. ",
        "Jo {name}  0:03\n",
        "[00:01:02] Jo {name}: ",
        "Jo {name} (12:03): ",
        "Hon. Jo {name} (Tarnwick, Ind.): ",
        "Jo {name} AM:\n",
    ],
)
def test_each_way_of_labelling_a_turn_gives_its_speaker(label, between):
    turns = [(name, words + "." * (words == "Go on" and label.endswith(". "))) for name, words in TURNS]
    found = spoken(between.join(label.format(name=name, NAME=name.upper()) + words for name, words in turns))
    assert [words for _, words in found] == [words for _, words in turns]
    assert all(name.lower() in speaker.lower() for (speaker, _), (name, _) in zip(found, turns, strict=True))


def test_a_long_turn_keeps_its_speaker_and_an_ordinary_label_is_nobody():
    found = spoken(
        "Jo Alder: What went wrong?\n\nTom Brandt: Two things, I think.\n\nFirst: the money came late.\n\n"
        "The Second Thing\n\nAnswer: we had no staff to spend it, and the council would not lend us any.\n\n"
        "Jo Alder: Thank you."
    )
    assert [speaker for speaker, _ in found] == ["Jo Alder", *["Tom Brandt"] * 4, "Jo Alder"]


def test_a_wrapped_line_that_begins_with_a_name_opens_no_turn():
    said = "I wrote about the late payments more than once last year to Mr. Brandt. He never replied."
    lines = textwrap.wrap(f"Senator Holm. {said}", 74)
    assert lines[1].startswith("Mr. Brandt.")
    assert spoken("\n".join([*lines, "Mr. Brandt. Did I not?", "Senator Holm. No."]))[0] == (
        "Senator Holm",
        said,
    )


@pytest.mark.parametrize(
    "text",
    [
        "Purpose: We bill you.\n\nLegal basis: Contract.\n\nPurpose: We mail you.\n\nLegal basis: Consent.",
        "Question: Can I cancel?\n\nAnswer: Yes.\n\nQuestion: When?\n\nAnswer: At any time.",
        "Q: Can I cancel?\n\nA: Yes.\n\nQ: When?\n\nA: At any time.",
        "From: Jo Alder\nTo: Tom Brandt\nSubject: The fund\n\nCan I see the accounts?",
        "We use these firms.\n\nZorvex Analytics: counts visits.\n\nQuillo Cloud: hosts files.\n\nWe vet."
        "\n\nThey sign our terms.",
    ],
)
def test_labels_outside_a_conversation_are_nobody(text):
    assert {speaker for speaker, _ in spoken(text)} == {""}


def test_an_examination_names_counsel_and_the_witness():
    passages = read(
        "DANA OKAFOR, having been duly sworn, testified as follows:\nBY MR. LIND:\nQ. Did you report it?\n"
        "MS. VOSS: Objection.\nTHE WITNESS: I tried.\nQ. Did they let you?\nA. No."
    )
    assert [p.speaker for p in passages[2:]] == [
        "MR. LIND",
        "MS. VOSS",
        "DANA OKAFOR",
        "MR. LIND",
        "DANA OKAFOR",
    ]
    assert passages[-1].lead_in == "MR. LIND: Did they let you?"


def test_a_role_comes_from_where_a_person_is_introduced():
    passages = read(
        "The Chair (Hon. Ana Roth (Eastmere, Ind.)): I welcome Ines Corvo, who is chief executive of "
        "Tarn Water, and Tom Ashby, the chief inspector. Who begins?\n"
        "Ines Corvo: I will.\nTom Ashby: And I follow.\n"
        "The Chair: Good.\nLee Park: I am the clerk of the harbour board, and I object."
    )
    assert [(p.speaker, p.role) for p in passages] == [
        ("Hon. Ana Roth", "the Chair"),
        ("Ines Corvo", "chief executive of Tarn Water"),
        ("Tom Ashby", "the chief inspector"),
        ("Hon. Ana Roth", "the Chair"),
        ("Lee Park", "the clerk of the harbour board"),
    ]


def test_a_cue_holds_several_voices_and_an_unlabelled_one_is_nobodys():
    cues = "WEBVTT\n\n00:01.000 --> 00:05.000\n<v Host>Did you?</v> <v Mayor>No.</v>\n\n"
    cues += "00:06.000 --> 00:08.000\nHe did."
    assert spoken(cues, "a.vtt") == [("Host", "Did you?"), ("Mayor", "No."), ("", "He did.")]


@pytest.mark.parametrize(
    ("last", "speaker", "uncertain"),
    [
        ("“It was brazen,” he added.", "Adam Brill", False),
        ("“It was brazen,” Mr. Brill said. “It still is.”", "Adam Brill", False),
        ("“It was lawful,” said Lee Park, a spokesman for the city.", "Lee Park", False),
        ("The mayor expects to be cleared, her lawyer said.", "Dana Pike’s lawyer", False),
        ("“I did nothing wrong,” the mayor said.", "Dana Pike", False),
        ("“I did nothing wrong,” she said.", "Dana Pike", False),
        ("“Somebody has to pay for it.”", "Adam Brill", True),
    ],
)
def test_a_quotation_in_news_belongs_to_whoever_said_it(last, speaker, uncertain):
    passages = read(
        "Dana Pike, the mayor of Tarnwick, was charged on Tuesday. “I am going nowhere,” she said.\n\n"
        f"Adam Brill, the prosecutor, said that he had the receipts.\n\n{last}"
    )
    assert {(voice.speaker, voice.uncertain) for voice in passages[-1].voices} == {(speaker, uncertain)}
    assert passages[0].voice_in(0, 20) is None


STORY = (
    "Dana Pike, the mayor of Tarnwick, was charged on Tuesday. “I am going nowhere,” she said.\n\n"
    "Adam Brill, the prosecutor, said that he had the receipts.\n\n"
)


@pytest.mark.parametrize(
    ("last", "speaker", "role", "uncertain"),
    [
        (
            "Her lawyer, Lee Park, said she would fight. “She is innocent,” he added.",
            "Lee Park",
            "lawyer",
            False,
        ),
        ("Pike responded in a statement:\n\n“I took nothing.", "Dana Pike", "the mayor of Tarnwick", False),
        ("Brill quoted Pike as saying, “I took it.”", "Dana Pike", "the mayor of Tarnwick", False),
        ("“I took it,” Brill recalled Pike saying.", "Dana Pike", "the mayor of Tarnwick", True),
        ("The cost is what Omar Voss highlighted. He said it was too high.", "Omar Voss", "", False),
        ("The case went to Omar Voss. He said it was weak.", "Adam Brill", "the prosecutor", True),
        (
            "Pike spokeswoman Ana Roth hit back with “a pack of lies and smears.”",
            "Ana Roth",
            "Pike spokeswoman",
            True,
        ),
        ("“No comment,” said city press secretary Ana Roth.", "Ana Roth", "city press secretary", False),
        ("Sens. Ana Roth and Lee Park met. “It is sad,” Roth said.", "Ana Roth", "Sen.", False),
        ("“No,” said the leader of the council, Ana Roth.", "Ana Roth", "the leader of the council", False),
        (
            "The lawyer for Ms. Pike, Lee Park, said that she paid.",
            "Lee Park",
            "the lawyer for Ms. Pike",
            False,
        ),
        ("A spokesman for her said she had told the truth.", "a spokesman for Dana Pike", "", False),
        ("Judge Roth? “Fair,” he said.", "Adam Brill", "the prosecutor", True),
        (
            "Ana Roth attacked Mr. Brill, saying his case was weak. Ms. Roth left. “Go,” she said.",
            "Ana Roth",
            "",
            False,
        ),
        ("Secretary of State Ana Roth said that it was sad.", "Ana Roth", "Secretary of State", False),
        ("“It is sad,” said one Democrat.", "one Democrat", "", False),
        (
            "She beat a Tarn Valley councilman who said, “I was robbed.”",
            "a Tarn Valley councilman",
            "",
            False,
        ),
        (
            "We called a spokesman for Tarn Water. “No,” a spokesman said.",
            "a spokesman for Tarn Water",
            "",
            False,
        ),
        (
            "Brill hit out at Dana Pike, accusing her of “a raid on the public purse.”",
            "Adam Brill",
            "the prosecutor",
            False,
        ),
    ],
)
def test_no_words_are_put_in_the_wrong_mouth(last, speaker, role, uncertain):
    voice = read(STORY + last)[-1].voices[-1]
    assert (voice.speaker, voice.role, voice.uncertain) == (speaker, role, uncertain)


@pytest.mark.parametrize(
    "last",
    [
        "Last year, the paper endorsed Pike as the “only choice for the town hall.”",
        "The council voted out a Tarn Valley councilman who said that he was robbed.",
        "Brill once starred in the film “The Harbour Master’s Daughter.”",
    ],
)
def test_a_title_or_another_s_words_are_not_the_named_person_s(last):
    assert read(STORY + last)[-1].voices == []


@pytest.mark.parametrize("label", ["{name}: ", "MS. {NAME}: ", "Jo {name} [00:01:02]: ", "Senator {name}. "])
def test_captions_give_each_voice(label):
    lines = [label.format(name=name, NAME=name.upper()) + words for name, words in TURNS[:2]]
    for cues in [lines] + [[" ".join(lines)]] * label.endswith(": "):
        text = "".join(f"{n}\n00:00:0{n},000 --> 00:00:09,000\n{cue}\n\n" for n, cue in enumerate(cues, 1))
        found = [(speaker.split()[-1].title(), words) for speaker, words in spoken(text, "a.srt")]
        assert found == TURNS[:2]


def test_a_name_and_a_time_may_share_a_line_with_the_words():
    text = "\n\n".join(f"**Jo {name}** 0:03\n{words}" for name, words in TURNS)
    assert spoken(text, "a.md") == [(f"Jo {name}", words) for name, words in TURNS]


@pytest.mark.parametrize(
    ("title", "witness"), [("", "The witness"), ("Interview with Ana Roth\n\n", "Ana Roth")]
)
@pytest.mark.parametrize("mark", [". ", ": ", "  "])
def test_questions_and_answers_are_turns_where_the_answers_are_a_person_s(title, witness, mark):
    text = title + "Q|Did you report it?\nA|No.\nQ|Why not?\nA|I was told not to.".replace("|", mark)
    assert spoken(text)[-1] == (witness, "I was told not to.")


def test_a_headline_is_no_part_of_a_name():
    passages = read("Omar Voss Rebukes Dana Pike for Spending Too Much\n\n“I paid,” Ms. Pike said.")
    assert passages[-1].voices[0].speaker == "Pike"


def test_a_seat_does_not_displace_an_office():
    passages = read(
        "Ana Roth (Minister of Ports): I agree.\nLee Park: Why?\nAna Roth (Eastmere, Ind.): I said so."
    )
    assert passages[-1].role == "Minister of Ports"
