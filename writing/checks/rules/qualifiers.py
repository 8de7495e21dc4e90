"""Hedges, conditions and exceptions must survive, in any wording.

A qualifier counts only where the sentence restates the words that it governs.
"""

import re
from collections.abc import Iterator

from common.english.clauses import clauses, phrase_at
from common.english.lexicon import phrases
from common.english.quantities import find_quantities
from common.english.tokens import tokens
from writing.checks.alignment import Reading, Restated
from writing.checks.cases import Fault, dropped, in_quotes
from writing.checks.overlap import content_stem, stem_set, words_outside
from writing.checks.rules import vocabulary

_HEAD_WORDS = 3
_INTERJECTION = re.compile(r"^,[^,]{1,80},")
_BACKGROUND = re.compile(r"\b(?:before|after) \w+ing\b[^,;]*", re.IGNORECASE)
_SHORT_CONDITION = re.compile(r"\w+ (?:reasonably )?(?:possible|feasible|practica\w+|appropriate)\b")
_CONDITIONAL_LEAVE = re.compile(r"(?<![Ww]e )\bmay (?!be\b)(?:only\b|(?:\w+ ){1,4}only (?!an? |the |\W?\d))")
_NAMES_A_TOPIC = re.compile(r"\b(?:on|about|to) (?:the|this|that|its|their) $")
_CONTRAST = re.compile(r"but not (?:in|for|on|among|those|other)\b")
_LINKS = phrases("if, when, whenever, once, after, upon, following, while, who, whose")
_END_OF_NOUN = re.compile(r"[,;.]| (?:of(?! the| our| your)|to|in|that|as|for)\b")
_SIDE_REMARK = re.compile(
    r"(?:\(|\b(?:which|that|who|as|if|when|where|because|including|unless|"
    r"any \w+(?: \w+)?) )(?:[\w’']+ ){0,3}$"
)


def lost_hedges(clause: Restated, reading: Reading) -> Iterator[Fault]:
    counterpart = _counterpart(clause, reading)
    for hedge in vocabulary.HEDGES:
        for match in hedge.said.finditer(clause.text):
            wording = reading.told if hedge.reach else counterpart
            kept = _keeps(hedge.kept, wording, clause.text.replace(match[0], "_"), modal=not hedge.reach)
            if (
                not kept
                and not _is_conditional_leave(match, counterpart)
                and _governs(match, hedge.reach, clause, reading)
            ):
                yield dropped(match[0])


def _is_conditional_leave(match: re.Match[str], sentence: str) -> bool:
    """ "Children may join only with a parent" gives leave. It doubts nothing, so its condition is enough."""
    has_condition = re.search(r"\b(?:only|if|unless|must|requires?|needs?)\b", sentence)
    return bool(has_condition and _CONDITIONAL_LEAVE.search(match.string, 0, match.end() + 60))


def _keeps(wording: re.Pattern[str], sentence: str, rest_of_source: str, *, modal: bool = False) -> bool:
    """Whether the sentence has such wording, not counting any that it copies from another part of the source.

    With `modal`, a copied "may" does count: it is enough for "suggests that it may".
    """
    elsewhere = _uninflected(rest_of_source)
    for match in wording.finditer(sentence):
        next_word = "".join(sentence[match.end() :].split()[:1])
        # "Certain systems" is copied from "certain faulty systems".
        is_copied = " " in match[0] and all(f" {x} " in elsewhere for x in _uninflected(match[0]).split())
        if not (is_copied or _uninflected(f"{match[0]} {next_word}") in elsewhere) or (
            modal and vocabulary.POSSIBILITY.fullmatch(match[0])
        ):
            return True
    return False


def _uninflected(text: str) -> str:
    return f" {' '.join(content_stem(word) or word for word in tokens(text))} "


def _counterpart(clause: Restated, reading: Reading) -> str:
    """The part of the sentence that answers to this clause, so that one "may" cannot stand in for two."""
    parts = clauses(reading.statement)
    best = max(parts, key=lambda part: len(stem_set(part) & clause.shared), default="")
    stands_alone = best is parts[0] or re.search(r"\b(?:will|does|is|are|must|but)\b|^\w+s\b", best)
    if (
        len(parts) > 1
        and len(stem_set(best) & clause.shared) >= 2
        and stands_alone
        and not reading.case.inferred
    ):
        return best
    return reading.told


def _governs(match: re.Match[str], reach: int, clause: Restated, reading: Reading) -> bool:
    before, after = clause.text[: match.start()], clause.text[match.end() :]
    asserted = clause.shared & stem_set(_BACKGROUND.sub(" ", reading.statement))
    if reach:
        counted = " ".join(_END_OF_NOUN.split(after, maxsplit=1)[0].split()[:reach]) or after[:30]
        stands_alone = not stem_set(before) and bool(reading.new_words) and len(asserted) > 1
        return stands_alone or bool(stem_set(counted) & asserted)
    if _NAMES_A_TOPIC.search(before) and match[0].endswith("ed"):
        # "Comments on the proposed rule" are not themselves proposed.
        return bool(stem_set(" ".join(after.split()[:2])) & asserted)
    if match[0].endswith(" of") and not find_quantities(reading.statement):
        return False  # "An average of" qualifies its figure alone.
    if _is_aside(match, clause) or _is_in_an_exception(before, reading) or (clause.shared and not asserted):
        return False
    # To name the same people is not to report what they may do.
    following = words_outside(_INTERJECTION.sub("", after), frozenset())
    following = [word for word in following if not word[0].isupper()] or following
    governed = [content_stem(word) for word in following] or list(stem_set(before))
    if asserted.intersection(governed[:_HEAD_WORDS]):
        return True
    # The sentence may have its own word for what is governed.
    is_main = len(stem_set(before)) <= 4 and bool(asserted or len(reading.lines) == 1)
    draws_on_another = (reading.stems & reading.known) - stem_set(clause.text) - reading.origin
    shares_its_end = len(asserted.intersection(governed) - stem_set(before)) > bool(draws_on_another)
    return bool(reading.new_words and (shares_its_end or (is_main and not draws_on_another)))


def _is_in_an_exception(before: str, reading: Reading) -> bool:
    """ "Except that you may sue" is kept by any wording of the exception."""
    in_one = re.search(r"\b(?:except|unless)\b[^,;]*$", before)
    return bool(in_one and re.search(r"(?i)\b(?:except|unless|apart|aside|other than|bar)", reading.told))


def _is_aside(match: re.Match[str], clause: Restated) -> bool:
    """Whether the word stands in a side remark ("which may include…") that the sentence hardly touches."""
    before = clause.text[: match.start()]
    opener = _SIDE_REMARK.search(before[-80:])
    if not opener or not stem_set(before.removesuffix(opener[0])) & clause.shared:
        return False
    remark = stem_set(phrase_at(clause.text, match.end())) - stem_set(before)
    return len(remark & clause.shared) < max(1, len(remark) / 3)


def allegation_as_fact(clause: Restated, reading: Reading) -> Iterator[Fault]:
    alleged = vocabulary.ALLEGATION.search(clause.text)
    is_sourced = reading.case.credited or vocabulary.SOURCING_KEPT.search(reading.case.sentence)
    if alleged and not is_sourced and _governs(alleged, 0, clause, reading):
        kind = reading.basis[0].passage.kind
        yield Fault(f"The {'passage' if kind == 'document' else kind} only alleges this.", (), (alleged[0],))


def lost_conditions(clause: Restated, reading: Reading) -> Iterator[Fault]:
    for match in vocabulary.CONDITION.finditer(clause.text):
        short = _SHORT_CONDITION.match(clause.text, match.start())
        condition = short[0] if short else phrase_at(clause.text, match.start())
        # "…and, where feasible, X" is a condition of X alone.
        is_of_the_rest = clause.text[: match.start()].endswith(("and, ", "or, "))
        rest = stem_set(clause.text[match.end() :]) - stem_set(clause.text[: match.start()])
        if is_of_the_rest and len(rest & clause.shared) < len(rest) / 3:
            continue
        limited = stem_set(clause.text[: match.start()])
        if match[0].startswith("only") and limited and len(clause.shared) > 2 and not limited & clause.shared:
            continue  # The sentence reports something that the phrase mentions, and not what it limits.
        if not _survives(condition, vocabulary.CONDITION_KEPT, clause, reading) and not _is_aside(
            match, clause
        ):
            yield Fault(f"Drops the condition {in_quotes([condition])}.", (), (condition,))


def lost_exceptions(clause: Restated, reading: Reading) -> Iterator[Fault]:
    for match in vocabulary.EXCEPTION.finditer(clause.text):
        exception = phrase_at(clause.text, match.start())
        # "In girls but not in boys" is kept by saying "in girls".
        only_group = stem_set(" ".join(clause.text[: match.start()].split()[-1:]))
        if only_group & reading.stems and _CONTRAST.match(exception):
            continue
        # "Usually" makes room for an exception, unless the passage has both.
        is_loosened = vocabulary.USUALLY.search(reading.told) and not vocabulary.USUALLY.search(clause.text)
        if not (is_loosened or _survives(exception, vocabulary.EXCEPTION_KEPT, clause, reading)):
            yield Fault(f"Drops the exception {in_quotes([exception])}.", (), (exception,))


def _survives(phrase: str, wording: re.Pattern[str], clause: Restated, reading: Reading) -> bool:
    """By a word that does the same work, or by a fair part of the words that only this phrase has."""
    rest = clause.text.replace(phrase, "_")
    distinct = stem_set(phrase) - stem_set(rest) - stem_set(reading.case.credited)
    # A free rewording may need only one of them.
    enough = min(1, len(distinct)) if len(reading.new_words) > 1 else len(distinct) / 3
    echoed = bool(stem_set(phrase)) and len(distinct & stem_set(reading.told)) >= enough
    # A "but" that only joins this clause to another excepts nothing from it.
    is_second_clause = len(reading.restated) > 1 and _counterpart(clause, reading) != reading.told
    told = reading.told.replace(" but ", " ") if is_second_clause else reading.told
    # A "once" that answers to the source's "after" cannot also answer to its "if".
    has_one_to_spare = len(wording.findall(told)) > min(1, len(_LINKS.findall(rest)))
    return echoed or (_keeps(wording, told, rest) and (has_one_to_spare or not _LINKS.search(told)))
