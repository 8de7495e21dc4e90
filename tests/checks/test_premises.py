"""What the entailment model is given to read."""

from writing.checks.alignment import Reading
from writing.checks.cases import Case, Passage
from writing.checks.premises import first_lines, question, wider_lines
from writing.checks.rules import faults_of_meaning

CHAT = "Ida: Hello. The hall is booked. Owen: Good. I will bring chairs. Ida: Thanks. Owen: Bye."


def reading_of(sentence, *excerpts, chat=CHAT):
    return Reading(Case(sentence, tuple(Passage(text, context=chat) for text in excerpts)))


def test_two_excerpts_of_one_paragraph_are_read_in_its_order():
    reading = reading_of("Owen will bring chairs to the hall.", "The hall is booked.", "I will bring chairs.")
    assert question(reading, wider_lines(reading, first_lines(reading)))[0] == CHAT


def test_a_line_from_the_middle_of_a_turn_keeps_its_speaker():
    too_long_to_read_whole = CHAT + "".join(f" Ida: Song {n} is next. Owen: Play {n}." for n in range(40))
    excerpts = "The hall is booked.", "I will bring chairs."
    reading = reading_of("Owen will bring chairs to the hall.", *excerpts, chat=too_long_to_read_whole)
    assert question(reading, first_lines(reading))[0] == "Ida: The hall is booked. Owen: I will bring chairs."


def test_a_question_is_not_put_in_the_mouth_of_whoever_answers_it():
    asked = "Ida Lusk: Do you agree?"
    answer = Passage("Yes, I agree.", "Owen Pike", f"{asked} Yes, I agree.", voice="turn", lead_in=asked)
    reading = Reading(Case("Owen Pike agreed.", (answer,)))
    assert question(reading, first_lines(reading))[0] == f"{asked} Owen Pike: Yes, I agree."


def test_a_request_is_no_hedge():
    chat = "Ida: Owen, could you take care of the chairs? Owen: Sure. Ida: Thanks."
    assert not faults_of_meaning(Reading(Case("Owen will take care of the chairs.", (Passage(chat),))))
