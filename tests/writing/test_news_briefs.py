"""Briefs on speech, news and records, from handoffs about a fictional town."""

from datetime import UTC, date, datetime

import pytest

from common.brief import Brief
from research.handoff import (
    Claim,
    Computation,
    Coverage,
    FurtherMatches,
    Handoff,
    Party,
    Source,
    TableCell,
)
from writing.citations import Citations, describe
from writing.framing import is_framing, quoted_by_code
from writing.writer import write_draft

QUESTION = "Who knew about the leak?"
HEARING = {"url": "upload:///hearing.txt", "source_type": "hearing transcript", "title": None}
BUGLE = {
    "url": "https://bugle.example/leak",
    "source_type": "news report",
    "publisher": "The Bugle",
    "published": date(2029, 6, 30),
}


def said(excerpt, claim=None, **source):
    return excerpt, claim or {}, source


def handoff_of(*passages, **fields):
    claims, sources = [], []
    for number, (excerpt, claim, source) in enumerate(passages, 1):
        usual = {"url": "upload:///audit.txt", "source_type": "document", "title": "Audit of the harbour"}
        sources.append(
            Source(
                source_id=f"S-{number:02}",
                locator=f"paragraph {number}",
                excerpt=excerpt,
                access_status="available",
                retrieved_at=datetime(2031, 1, 5, tzinfo=UTC),
                **usual | source,
            )
        )
        claims.append(
            Claim(
                claim_id=f"C-{number:02}",
                confidence="high",
                source_ids=[sources[-1].source_id],
                allowed_use="With attribution.",
                **{"claim_text": f"According to a document: “{excerpt}”", "support": "direct"} | claim,
            )
        )
    empty = {"coverage_gaps": [], "rejected_sources": []}
    return Handoff(assignment_scope=QUESTION, claims=claims, sources=sources, **empty | fields)


def written(handoff, question=QUESTION, **brief):
    brief = Brief(question=question, **brief)
    [draft] = write_draft(brief, handoff, chat=None)
    assert all(is_framing(s, draft, handoff, brief) for s in draft.sentences if not s.claim_ids)
    return draft


def texts(draft):
    return [sentence.text for sentence in draft.sentences[1:]]


WORDINGS = [
    (
        said("The pipe leaked for a year."),
        "The audit of the harbour says: “The pipe leaked for a year.”",
    ),
    (
        said("The pipe leaked for a year.", title="Mayor charged"),
        "The document ‘Mayor charged’ says: “The pipe leaked for a year.”",
    ),
    (
        said("The pipe leaked for a year.", title=None),
        "The file audit.txt says: “The pipe leaked for a year.”",
    ),
    (
        said("We keep logs.", {"subject": "Orlo"}, publisher="Orlo", source_type="terms of service",
             published=date(2019, 5, 3)),
        "Orlo’s May 2019 terms of service say: “We keep logs.”",
    ),
    (
        said("We told them in March.", speaker="Ines Corvo", speaker_role="the plant’s director", **HEARING),
        "Ines Corvo, the plant’s director, said, according to the hearing transcript: "
        "“We told them in March.”",
    ),
    (
        said("We knew.", speaker="Hon. Dana Pike", speaker_role="Prime Minister", **HEARING),
        "Prime Minister Dana Pike said, according to the hearing transcript: “We knew.”",
    ),
    (
        said("Nobody told us of the leak.", speaker="Tom Ashby", lead_in="Chair: Who told you of the leak?",
             **HEARING),
        "Tom Ashby said, according to the hearing transcript: “Nobody told us of the leak.”",
    ),
    (
        said("No.", speaker="Tom Ashby", lead_in="Chair: Were you told?", **HEARING),
        "Asked by the chair, “Were you told?” Tom Ashby said, according to the hearing transcript: “No.”",
    ),
    (
        said("“Nobody told us anything,” he added.", speaker="Tom Ashby", reported=True, **BUGLE),
        "Tom Ashby said, as The Bugle reported on 30 June 2029: “Nobody told us anything.”",
    ),
    (
        said("He said the plant had “hidden it”.", speaker="Tom Ashby", reported=True, **BUGLE),
        "The Bugle, citing Tom Ashby, reported on 30 June 2029: “He said the plant had ‘hidden it’.”",
    ),
    (
        said("“We hid it,” he never said.", speaker="Tom Ashby", reported=True,
             speaker_uncertain=True, **BUGLE),
        "The Bugle, apparently citing Tom Ashby, reported on 30 June 2029: “‘We hid it,’ he never said.”",
    ),
    (
        said("Sales grew 16%.", scope="the Garden segment; in constant dollars"),
        "Referring to the Garden segment (in constant dollars), the audit of the harbour says: "
        "“Sales grew 16%.”",
    ),
    (
        said("repair the pipe", lead_in="The board decided not to:"),
        "The audit of the harbour says: “The board decided not to: … repair the pipe.”",
    ),
    (
        said("Replace the pipe | Up to $6,715", lead_in="Action | Cost for each ferry:"),
        "The audit of the harbour lists “Replace the pipe” with “Up to $6,715” under ‘Cost for each ferry’.",
    ),
]  # fmt: skip


@pytest.mark.parametrize(("passage", "sentence"), WORDINGS)
def test_a_passage_comes_with_whose_words_they_are_and_what_they_are_about(passage, sentence):
    handoff = handoff_of(passage)
    draft = written(handoff)
    assert draft.sentences[1].text == sentence
    assert quoted_by_code(draft.sentences[1], handoff)


@pytest.mark.parametrize(("old", "new"), [("Ashby", "Corvo"), ("2029", "2030"), ("Nobody", "Somebody")])
def test_an_altered_sentence_is_no_longer_code_s(old, new):
    handoff = handoff_of(said("“Nobody told us,” he added.", speaker="Tom Ashby", reported=True, **BUGLE))
    sentence = written(handoff).sentences[1]
    assert not quoted_by_code(sentence.model_copy(update={"text": sentence.text.replace(old, new)}), handoff)


def test_a_hearing_leads_with_the_answer_and_gives_each_role_once():
    handoff = handoff_of(
        said("The board and I knew about the leak.", speaker="Ines Corvo", **HEARING),
        said("I first heard of it from a neighbour.", speaker="Tom Ashby", **HEARING),
        said("The letter went by post.", speaker="Ines Corvo", **HEARING),
        parties=[Party(party_id="P-1", name="Ines Corvo", role="the plant’s director")],
    )
    lead, heading, ashby, corvo = texts(written(handoff))
    assert lead.startswith("Ines Corvo, the plant’s director,") and heading == "Who says what"
    assert "Tom Ashby" in ashby and "Ines Corvo" in corvo and "director" not in corvo


def test_dated_events_make_a_timeline():
    events = ["The plant shut on May 2, 2030.", "A pipe burst in March 2029.", "In 2021 the pipe was laid."]
    handoff = handoff_of(said("The leak cost the town its water."), *map(said, events))
    draft = written(handoff, "What happened at the plant?")
    assert [text.partition(" — ")[0] for text in texts(draft)[1:]] == [
        "Timeline",
        "2021",
        "March 2029",
        "2 May 2030",
    ]
    assert all(quoted_by_code(s, handoff) for s in draft.sentences if s.claim_ids)


def test_an_accusation_is_never_printed_without_its_response_however_short_the_piece():
    filler = [
        said(f"The harbour’s {thing} was inspected and found sound.") for thing in ("wall", "crane", "gate")
    ]
    handoff = handoff_of(
        said("Dana Pike hid the leak.", {"accuses": ["Dana Pike"]}),
        *filler,
        said("Pike denies hiding anything.", {"responds_to": ["C-01"]}),
    )
    draft = written(handoff, words=20)
    assert [sentence.claim_ids for sentence in draft.blocks()[1]] == [["C-01"], ["C-05"]]
    assert texts(draft)[-1] == "At least 5 passages matched the question, and not all are reported here."


def test_statements_that_differ_in_one_word_or_in_their_scope_are_both_told():
    long = "The new filters that the board bought for the plant last spring have {} the number of leaks."
    handoff = handoff_of(
        said(long.format("raised")),
        said(long.format("reduced")),
        said("Sales grew by 16%.", scope="the Garden segment"),
        said("Sales grew by 16%.", scope="the Marine segment"),
    )
    assert len(written(handoff).cited_claim_ids()) == 4


def test_a_remark_that_two_outlets_report_is_told_once():
    remark = "“Nobody at the plant told us anything about the leak,”"
    spoken = {"speaker": "Tom Ashby", "reported": True}
    handoff = handoff_of(
        said(f"{remark} Ashby told The Clarion.", **spoken, **BUGLE),
        said(f"{remark} Mr Ashby said at a rally.", **spoken, **BUGLE | {"url": "https://clarion.example/"}),
    )
    assert written(handoff).cited_claim_ids() == ["C-01"]


def test_the_lead_is_the_passage_that_answers_when_it_is_read_alone():
    handoff = handoff_of(
        said("That came up again in the spring."), said("The plant’s manager knew about the leak.")
    )
    assert written(handoff).sentences[1].claim_ids == ["C-02"]


@pytest.mark.parametrize(("verb", "is_quoted"), [("agreed to take", False), ("refused to take", True)])
def test_a_long_lead_in_comes_with_a_whole_sentence_only_if_it_governs_it(verb, is_quoted):
    lead_in = f"At its meeting in the town hall last spring, the board {verb} the following steps:"
    item = "The harbour will replace the old pipe and will test the water in the basin every week."
    assert (verb in texts(written(handoff_of(said(item, lead_in=lead_in))))[0]) == is_quoted


def test_two_documents_of_one_name_are_told_apart():
    memos = [
        said(
            f"The repair will cost {sum}.",
            url=f"upload:///memo{n}.txt",
            title="Memo",
            published=date(2030, 1, n),
        )
        for n, sum in ((1, "$5,000"), (9, "$9,000"))
    ]
    told = {s.claim_ids[0]: s.text for s in written(handoff_of(*memos)).sentences if s.claim_ids}
    assert "1 January 2030" in told["C-01"] and "9 January 2030" in told["C-02"]


def test_the_closing_says_only_what_applies():
    passage = said("The pipe leaked for a year.")
    assert len(texts(written(handoff_of(passage)))) == 1
    handoff = handoff_of(
        passage,
        further_matches=[FurtherMatches(topic=QUESTION, shown=1, more=19, rows=True)],
        coverage=[Coverage(url="upload:///logs.pdf", title="Plant logs", read="part")],
    )
    assert texts(written(handoff))[1:] == [
        "About the documents",
        "At least 20 rows matched the question, and not all are reported here.",
        "‘Plant logs’ was read only in part.",
    ]


def test_a_computed_figure_is_said_to_be_calculated():
    cells = [TableCell(row="Brindle", column="amount", value=value) for value in ("1000", "1010")]
    claim = {
        "claim_text": "The 2 payments to Brindle total 2,010.",
        "computation": Computation(operation="total", cells=cells, result="2,010"),
    }
    draft = written(handoff_of(said("Brindle | 1000", claim, url="upload:///paid.csv", title=None)))
    assert texts(draft) == [
        "The 2 payments to Brindle total 2,010, according to a calculation from the file paid.csv."
    ]


ASHBY = {"speaker": "Tom Ashby", "reported": True, **BUGLE}
AS_REPORTED = "as The Bugle reported on 30 June 2029"
MORE_WORDINGS = [
    (
        said("“Nobody told us,” Ashby told the council on Monday.", speaker_role="Sen.", **ASHBY),
        f"Sen. Tom Ashby told the council, {AS_REPORTED}: “Nobody told us.”",
    ),
    (
        said("“Nobody told us. We asked twice.", lead_in="Ashby replied in a statement:", **ASHBY),
        f"Tom Ashby said, {AS_REPORTED}: “Nobody told us. We asked twice.”",
    ),
    (
        said("“We hid it.”", lead_in="Ashby denied saying:", **ASHBY),
        "The Bugle, citing Tom Ashby, reported on 30 June 2029: “Ashby denied saying: … ‘We hid it.’”",
    ),
    (
        said("“We hid it,” he said at a party, according to a guest.", **ASHBY),
        "The Bugle, citing Tom Ashby, reported on 30 June 2029: "
        "“‘We hid it,’ he said at a party, according to a guest.”",
    ),
    (
        said("We asked twice.", lead_in="Ashby replied:", speaker="Tom Ashby", **BUGLE),
        f"Tom Ashby said, {AS_REPORTED}: “We asked twice.”",
    ),
    (
        said("We hid it.", lead_in="Ashby denied saying:", speaker="Tom Ashby", **BUGLE),
        "The Bugle, citing Tom Ashby, reported on 30 June 2029: “Ashby denied saying: … We hid it.”",
    ),
    (
        said("“Nobody told us,” Ashby said on the same site.", **ASHBY),
        f"Tom Ashby said, {AS_REPORTED}: “Nobody told us.”",
    ),
    (
        said("“Nobody told us,” Ashby said in an article published Sunday.", **ASHBY),
        f"Tom Ashby said in an article published Sunday, {AS_REPORTED}: “Nobody told us.”",
    ),
    (
        said("⁶ Sales will grow.", scope="the FULL-YEAR 2031 guidance"),
        "Referring to the full-year 2031 guidance, the audit of the harbour says: “Sales will grow.”",
    ),
    (
        said("We paid.", publisher="Orlo", source_type="filing"),
        "A filing from Orlo says: “We paid.”",
    ),
    (
        said("Tom R. Ashby said the pipe had leaked.", **ASHBY),
        "The Bugle reported on 30 June 2029: “Tom R. Ashby said the pipe had leaked.”",
    ),
    (
        said("We knew.", speaker="Mr. Tom Ashby", speaker_role="Eastmere, Ind.", **HEARING),
        "Tom Ashby (Eastmere, Ind.) said, according to the hearing transcript: “We knew.”",
    ),
    (
        said("TARNWICK, May 3, 2030 – Orlo found a leak.", {"subject": "Orlo"}, publisher="Orlo",
             source_type="filing", published=date(2030, 5, 3)),
        "Orlo’s May 2030 filing says: “Orlo found a leak.”",
    ),
]  # fmt: skip


@pytest.mark.parametrize(("passage", "sentence"), MORE_WORDINGS)
def test_a_speaker_is_named_once_and_keeps_what_governs_their_words(passage, sentence):
    test_a_passage_comes_with_whose_words_they_are_and_what_they_are_about(passage, sentence)


def test_a_footnote_gives_a_title_before_the_name_and_does_not_repeat_the_quotation():
    handoff = handoff_of(said("“Nobody told us,” he added.", speaker_role="Sen.", **ASHBY))
    [[reference]] = [note.references for note in Citations(written(handoff), handoff, "footnotes").notes]
    assert (reference.credit, reference.excerpt) == ("Sen. Tom Ashby, reported in", "")


def test_the_lead_answers_each_part_of_the_question():
    who, cost = "Who knew about the leak?", "What did it cost?"
    handoff = handoff_of(
        said("The plant’s manager knew about the leak.", {"topic": who}),
        said("That came up again in the spring.", {"topic": who}),
        said("The leak cost the town $40,000.", {"topic": cost}),
        topics=[who, cost],
    )
    draft = written(handoff, "Who knew about the leak, and what did it cost?")
    assert [sentence.claim_ids for sentence in draft.sentences[1:3]] == [["C-01"], ["C-03"]]


def test_a_sentence_that_leans_on_the_one_before_is_not_the_lead():
    handoff = handoff_of(said("But the manager knew about that."), said("The mayor knew about the leak."))
    assert written(handoff).sentences[1].claim_ids == ["C-02"]


def test_a_speaker_whom_a_passage_has_introduced_is_not_introduced_again():
    handoff = handoff_of(
        said("Sen. Tom Ashby knew about the leak.", **BUGLE),
        said("Ashby said the crane was new.", speaker_role="Sen.", **ASHBY),
    )
    assert "“Ashby said the crane was new,” The Bugle reported." in texts(written(handoff))


def test_a_footnote_does_not_repeat_a_title_that_the_locator_cuts_short():
    [source] = handoff_of(said("It leaked.", **BUGLE)).sources
    assert describe(source.model_copy(update={"locator": "Audit of the… › page 2"})).place == "page 2"


def test_what_leads_up_to_a_question_is_not_the_lead():
    preamble = "Somebody knew about the leak."
    handoff = handoff_of(
        said(preamble, speaker="Tom Ashby", context=f"{preamble} Who was it?", **HEARING),
        said("The board was told in March.", speaker="Ines Corvo", **HEARING),
    )
    assert written(handoff).sentences[1].claim_ids == ["C-02"]


def test_a_passage_that_was_taken_for_two_subjects_is_told_once():
    handoff = handoff_of(
        *[said("Voss accused Pike of hiding it.", {"subject": name}, **BUGLE) for name in ("Voss", "Pike")]
    )
    handoff.sources[1] = handoff.sources[1].model_copy(update={"locator": "paragraph 1"})
    assert written(handoff).cited_claim_ids() == ["C-01"]


@pytest.mark.parametrize(
    "spare",
    [
        "Audit of the harbour",
        "His part in it is well known.",
        "Sure that Democrats knew, he hid it.",
        "The manager knew about the leak in March.",
    ],
)
def test_a_headline_a_dangling_sentence_and_a_summary_are_left_out(spare):
    full = "The manager of the plant knew about the leak in March, and wrote to the board."
    assert written(handoff_of(said(spare), said(full))).cited_claim_ids() == ["C-02"]
    assert written(handoff_of(said(spare))).cited_claim_ids() == ["C-01"]


def test_a_long_title_is_given_in_full_once():
    title = "Harbour board kept quiet about a leak for two years"
    handoff = handoff_of(
        said("The manager knew about the leak.", title=title),
        said("The pipe was old.", title=title),
        said("The crane is new.", url="upload:///other.txt"),
    )
    text = " ".join(texts(written(handoff)))
    assert text.count(title) == 1 and "‘Harbour board kept quiet…’" in text


COURIER = BUGLE | {"url": "https://courier.example/leak", "publisher": "The Courier"}


def test_a_settled_question_is_not_padded_with_asides_and_repeats():
    question = "Who found the leak?"
    passages = [
        ("The harbour has been busy all summer.", BUGLE),
        ("Tom Ashby found the leak.", BUGLE),
        ("The leak was found by Mr. Ashby during his rounds of the quay.", BUGLE),
        ("It was Tom Ashby who found the leak at dawn.", COURIER),
    ]
    handoff = handoff_of(*(said(text, {"topic": question}, **outlet) for text, outlet in passages))
    told = [sentence.text for sentence in written(handoff, question).sentences if sentence.claim_ids]
    assert len(told) == 2 and all("Ashby" in text for text in told)
    assert any("Courier" in text for text in told)


def test_the_charge_against_somebody_leads_and_not_the_one_that_they_make():
    question = "What is Tom Ashby accused of?"
    handoff = handoff_of(
        said("Tom Ashby accused Mara Voss of fraud.", {"topic": question, "accuses": ["Mara Voss"]}, **BUGLE),
        said(
            "A lawsuit alleges that Ashby took bribes.", {"topic": question, "accuses": ["Ashby"]}, **COURIER
        ),
    )
    assert "bribes" in texts(written(handoff, question))[0]


def test_small_talk_is_left_out_and_a_short_denial_is_not():
    spoken = HEARING | {"source_type": "transcript", "speaker": "Ines Corvo"}
    turns = ["The board knew about the leak in May.", "It is a strange situation.", "I was not told."]
    handoff = handoff_of(*(said(turn, {"topic": QUESTION}, **spoken) for turn in turns))
    text = " ".join(texts(written(handoff)))
    assert "strange" not in text and "not told" in text


def test_a_place_that_two_outlets_give_is_not_followed_by_stray_ones():
    question = "Where did Tom Ashby speak?"
    passages = [
        ("Tom Ashby spoke in Leeds.", BUGLE),
        ("Tom Ashby gave his speech in Leeds on Monday.", COURIER),
        ("Tom Ashby spoke of his childhood in Bristol.", COURIER),
    ]
    handoff = handoff_of(*(said(text, {"topic": question}, **outlet) for text, outlet in passages))
    text = " ".join(texts(written(handoff, question)))
    assert text.count("Leeds") == 2 and "Bristol" not in text


def test_a_count_is_not_told_as_a_timeline_nor_a_document_called_by_its_serial_number():
    handoff = handoff_of(
        *(
            said(f"On {day} May 2029 the harbour had {day}0 {kind}.", title="0001-29-0007")
            for day, kind in ((3, "staff"), (5, "pilots"), (7, "trainees"), (9, "guards"))
        )
    )
    text = " ".join(texts(written(handoff, "How many people does the harbour employ?")))
    assert "trainees" in text and " — " not in text and "0001" not in text
