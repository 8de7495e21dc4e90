"""When a sentence has to say who says so. Plain background need not."""

import re
from collections.abc import Iterator

from common.english.accusations import WRONGDOING, accusation
from common.english.attribution import outside_quotations
from common.english.lexicon import FUNCTION_WORDS, SPEECH, phrases
from common.english.names import mentions_in, names, surname
from common.english.tokens import is_uninflected
from common.english.wording import possessive
from writing.checks.alignment import Line, Reading
from writing.checks.cases import Fault
from writing.checks.frames import is_attributed
from writing.checks.overlap import stem_set

_A_VIEW = phrases(
    r"""(?:I|we) (?:\w+ )?(?:think|believe|feel|fear|doubt|suspect), in (?:my|our|his|her) (?:view|opinion),
    argu(?:es?|ed), believe[sd]"""
)
_VIEW_WORDS = 12
_TELLS_OF_TALK = phrases(
    r"""mention\w*, discuss\w+, debat\w+, talk(?:s|ed), opinions?, (?:a|the|his|her|their) view,
    thought, felt, (?:dis)?agreed, decided, considered, rated, raised, expressed, noted, concerns?,
    suggestions?, hop(?:es|ed)"""
)
_JUDGES = phrases(
    r"""should, ought, best, worst, disgrace\w*, outrage\w*, shameful, brazen, unfair, unacceptable, wrong,
    terrible, excellent, a (?:mistake|disaster|failure|success|waste|scandal)"""
)
_BOASTS = phrases(r"the (?:most|best|only|leading), the (?!latest|interest|request)\w{3,}est")
_LOOKS_AHEAD = phrases(r"expect\w*, forecast\w*, predict\w*, anticipat\w+, outlook, guidance, (?:I|we) think")
_WILL = phrases(r"will, won't, (?:is|are) going to")
_BACKGROUND = phrases(
    r"""was, were, had, (?:is|are) (?:an?|the|based|headquartered|located|owned|\w+ing), employs,
    (?<!be )(?<!is )(?<!are )(?<!been )\w+ed(?= (?:the|an?|its|in|to|by|from|\W?\d)), rose, fell, grew"""
)


def unattributed(reading: Reading, *, is_prose: bool, is_disputed: bool) -> Iterator[Fault]:
    """For a sentence with no attribution before it in its paragraph. A headline or a cell need not have one,
    unless it accuses."""
    sentence = reading.case.sentence
    if is_attributed(sentence) or reading.case.credited or not reading.english or not reading.basis:
        return
    line = reading.basis[0]
    charges = [found for text in (sentence, line.text) if (found := accusation(text))]
    if (
        accusation(sentence)
        and WRONGDOING.search(sentence)
        and not any(x.settled for x in charges)
        and not charges[0].alleged
    ):
        yield Fault("Makes an accusation in the paper’s own voice. Say who makes it.")
    elif is_prose and (teller := _told_of_another(reading)):
        yield Fault(f"Only {teller} says this, and the sentence states it as fact. Say whose account it is.")
    elif is_prose and (
        kind := "a disputed point" if is_disputed else _kind(outside_quotations(sentence), line)
    ):
        yield Fault(f"States {kind} as fact, and does not say who says so.")


def _told_of_another(reading: Reading) -> str:
    """The person on whose word alone the sentence tells what somebody else did."""
    line, sentence = reading.basis[0], reading.case.sentence
    subject = next((x.name for x in mentions_in(sentence) if not x.start), "")
    verb = SPEECH.search(line.text)
    if not (subject and verb and line.passage.voice == "reported" and mentions_in(f"so {line.speaker}")):
        return ""
    is_what_was_said = len(stem_set(line.text[verb.end() :]) & reading.stems) > len(reading.stems) / 2
    is_deed = re.match(rf".*?{re.escape(subject)} (?:had |has )?(?:\w+ly )?(\w+)", sentence)
    is_past = is_deed and not is_uninflected(is_deed[1]) and is_deed[1] not in FUNCTION_WORDS
    return line.speaker if is_what_was_said and is_past and not names(sentence, surname(line.speaker)) else ""


def _repeats_a_view(sentence: str, line: Line) -> bool:
    """In talk, "I think" stands before much that the sentence does not report."""
    said = stem_set(sentence)
    views = (
        stem_set(" ".join(line.text[x.end() :].split()[:_VIEW_WORDS])) for x in _A_VIEW.finditer(line.text)
    )
    return any(len(view & said) >= min(2, len(view) / 2) for view in views)


def _kind(sentence: str, line: Line) -> str:
    passage = line.passage
    if re.search(r"\b(?:[Ww]e|I|[Oo]ur)\b", sentence):
        return ""
    is_speech = passage.voice != "own" or bool(SPEECH.search(line.text))
    if _TELLS_OF_TALK.search(sentence):
        return ""
    if _repeats_a_view(sentence, line) or (is_speech and _JUDGES.search(sentence)):
        return (
            ""
            if SPEECH.search(sentence) or (passage.speaker in sentence and passage.speaker)
            else "an opinion"
        )
    if _WILL.search(sentence) and _LOOKS_AHEAD.search(line.text):
        return "a forecast"
    is_own_document = passage.voice == "own" and passage.subject and passage.subject == passage.publisher
    if is_own_document and not _BACKGROUND.search(sentence):
        return f"{possessive(passage.subject)} claim about itself"
    if (
        _BOASTS.search(sentence)
        and _BOASTS.search(line.text)
        and re.search(r"\b(?:[Ww]e|[Oo]ur)\b", line.text)
    ):
        return "a party’s claim about itself"
    return ""
