"""Where two sources answer one question with different names, dates or figures.

The answer model points at each passage's answer, and code compares them.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from common.english.lexicon import NEGATION, is_negated
from common.english.names import names, same_name
from common.english.quantities import find_quantities
from common.english.questions import Question, parse_question
from common.english.short_answers import is_description, is_name, same_answer
from common.english.tokens import stems, words
from common.local_models import Cache, rank_pairs
from common.local_models.answers import find_answers
from research.conflicts.figures import agree
from research.conflicts.scope import are_witnesses, names_period, other_periods, other_places, same_matter
from research.conflicts.statements import Statement, Suspicion, is_year
from research.handoff import Handoff
from research.sources.kinds import NEWS, speaks_for_itself

SHORT_PASSAGE = 700
"""The longest paragraph, in characters, that the answer model is given whole."""

_READ_A_QUESTION = 12
_MAY_ANSWER = -6.0
_POINTED_ANSWER = -3.0
_ANSWERS = 0.0
_SURELY_ANSWERS = 3.0
_LONGEST = 12
_RIVAL_NAMES = 2
_TITLE_WORDS = 4


@dataclass(frozen=True)
class _Answer:
    statement: Statement
    words: str
    margin: float


def is_answered(question: Question, margins: list[float]) -> bool:
    """Whether the surest of some passages answers. A name, date or figure is seldom pointed at by chance."""
    return any(margin >= (_POINTED_ANSWER if question.is_pointed else _ANSWERS) for margin in margins)


def may_answer(question: str, text: str, margin: float, cache: Cache | None) -> bool:
    """Where the answer model doubts it, the ranking model must find the text plainly on the question."""
    return margin >= _MAY_ANSWER or (
        margin >= 2 * _MAY_ANSWER and rank_pairs([(question, text)], cache)[0] >= 0
    )


def different_answers(
    handoff: Handoff, statements: list[Statement], cache: Cache | None
) -> Iterator[Suspicion]:
    asked: dict[str, list[Statement]] = {}
    for statement in statements:
        topic = statement.claim.topic or ("" if handoff.topics else handoff.assignment_scope)
        if statement.claim.support != "inference":
            asked.setdefault(topic, []).append(statement)
    for topic, answering in asked.items():
        question = parse_question(topic, [])
        if question.has_short_answer:
            comparable = [a for a in answering if any(_may_differ(question, a, b) for b in answering)]
            answers = _answers(question, comparable, cache)
            yield from _rivals(question, answers)
            yield from _disputes(question, answers)


def _may_differ(question: Question, a: Statement, b: Statement) -> bool:
    """A party's standing rules give a figure for each of many cases, so the stricter tests are for those."""
    if a.voice == b.voice or not same_matter(a, b):
        return False
    if all(speaks_for_itself(s.source.source_type) for s in (a, b)):
        return False
    if are_witnesses(a, b):
        of_them = any(names(question.text, s.source.speaker or "") for s in (a, b))
        return not of_them and not all("i" in words(s.text) for s in (a, b))
    return True


def _answers(question: Question, statements: list[Statement], cache: Cache | None) -> list[_Answer]:
    """One for each passage that has one, the surest first."""
    passages: dict[str, list[Statement]] = {}
    for statement in statements:
        passages.setdefault(statement.source.source_id, []).append(statement)
    read = list(passages.values())[:_READ_A_QUESTION]
    texts = [_as_read(own) for own in read]
    answers = []
    for own, text, span in zip(
        read, texts, find_answers([(question.text, t) for t in texts], cache), strict=True
    ):
        said = text[span.start : span.end]
        if (
            may_answer(question.text, text, span.margin, cache)
            and 0 < len(said.split()) <= _LONGEST
            and question.admits(said)
            and said.split()[0] in own[0].source.excerpt
        ):
            answers.append(_Answer(next((s for s in own if said in s.text), own[0]), said, span.margin))
    return sorted(answers, key=lambda answer: -answer.margin)


def _as_read(statements: list[Statement]) -> str:
    source = statements[0].source
    whole = source.context and len(source.context) <= SHORT_PASSAGE and not source.reported
    return source.context or "" if whole else " ".join(statement.text for statement in statements)


def _rivals(question: Question, answers: list[_Answer]) -> Iterator[Suspicion]:
    if not is_answered(question, [answer.margin for answer in answers]):
        return
    voices: dict[tuple[str, str], list[_Answer]] = {}
    for answer in answers:
        voices.setdefault(answer.statement.voice, []).append(answer)
    # A voice that itself gives several answers shows that the question has several.
    if any(
        o.margin >= _SURELY_ANSWERS and _differ(question, own[0], o)
        for own in voices.values()
        for o in own[1:]
    ):
        return
    sides: list[list[_Answer]] = []
    for own in voices.values():
        if all(_differ(question, x, y) for side in sides for x, y in product(side[:1], own[:1])):
            sides.append(own)
    if len(sides) > _RIVAL_NAMES and not any(map(str.isdigit, sides[0][0].words)):
        return
    for side in sides[1:]:
        first, second = sides[0][0].statement, side[0].statement
        if _may_differ(question, first, second) and not _also_gives(side[0], sides[0][0], answers):
            yield Suspicion("answers", first, second)


def _disputes(question: Question, answers: list[_Answer]) -> Iterator[Suspicion]:
    """The surest answer, and a voice that denies it: "Orlo will not pay", to "Who will pay?"."""
    if not answers or answers[0].margin < _SURELY_ANSWERS or is_negated(question.text):
        return
    surest, asked = answers[0], set(stems(question.text))

    def denies(answer: _Answer) -> bool:
        after = answer.statement.text.partition(answer.words)[2].split()
        denial = NEGATION.search(said := " ".join(after[:4]))
        return bool(denial and asked.intersection(stems(said[denial.end() :])))

    for other in answers[1:] if not is_negated(surest.statement.text) else []:
        if same_answer(surest.words, other.words) and denies(other):
            first, second = surest.statement, other.statement
            if _may_differ(question, first, second) and not other_periods(first.text, second.text):
                yield Suspicion("contradiction", first, second)
                return


def _also_gives(rival: _Answer, surest: _Answer, answers: list[_Answer]) -> bool:
    """Whether the rival's report gives the surest answer too, and so means something else by its other words.

    Two people whom one report cites can still disagree.
    """
    one, other = rival.statement, surest.statement
    if one.source.source_type != NEWS or (one.voice[0] == other.voice[0] and one.voice[1] and other.voice[1]):
        return False
    return any(
        answer.statement.voice[0] == one.voice[0]
        and (answer.statement.voice[1] in ("", one.voice[1]) or not one.voice[1])
        and same_answer(answer.words, surest.words)
        for answer in answers
    )


def _differ(question: Question, x: _Answer, y: _Answer) -> bool:
    if names_period(x.words) and names_period(y.words):
        return _dates_differ(x, y) and not (_holds(question, x, y) and _holds(question, y, x))
    these, those = ([q for q in find_quantities(z.words) if not is_year(q)] for z in (x, y))
    if these and those:
        a, b = x.statement, y.statement
        # A bound or a unit may stand just outside the answer.
        these, those = (
            [q for q in z.statement.figures if any(f.words in q.words for f in own)] or own
            for z, own in ((x, these), (y, those))
        )
        alike = any(
            agree(p, a.text, q, b.text, a.figures + b.figures)
            for p, q in [*product(these, b.figures + those), *product(a.figures, those)]
        )
        elsewhere = other_periods(a.text, b.text) or other_places(a, b)
        return these[0].unit == those[0].unit and not alike and not elsewhere
    # A source that is sure of its own answer may mention the other only to dispute it.
    is_sure = min(x.margin, y.margin) >= _SURELY_ANSWERS
    needed = all if is_sure and _apart(x, y) else any
    if needed(_holds(question, *pair) for pair in ((x, y), (y, x))) or same_name(x.words, y.words):
        return False
    denied = any(is_negated(z.statement.text.partition(z.words)[0][-60:]) for z in (x, y))
    # Two descriptions may be of one thing, unless a person, a place or a name was asked for.
    named = [is_name(z.words) for z in (x, y)]
    if all(z.statement.source.source_type == NEWS for z in (x, y)) and _may_be_one(question, x, y):
        return False
    is_a_choice = (any(named) and (question.is_pointed or is_sure)) or (question.is_pointed and _apart(x, y))
    return (all(named) or is_a_choice) and not denied


def _may_be_one(question: Question, x: _Answer, y: _Answer) -> bool:
    """News puts one thing exactly or loosely: 15 June and "soon", a name and "a local lawmaker"."""
    if _takes_an_article(x) != _takes_an_article(y):
        # A venue may stand in any town, and a committee acts through its chair.
        body, other = (x, y) if _takes_an_article(x) else (y, x)
        role = other.statement.source.speaker_role or ""
        introduction = other.statement.text.partition(other.words)[0].split()[-_TITLE_WORDS:]
        if question.asks_where or set(stems(body.words)) & set(
            stems(" ".join([role, *introduction, other.words]))
        ):
            return True
    return question.asks_when or is_description(x.words) != is_description(y.words)


def _takes_an_article(answer: _Answer) -> bool:
    before = answer.statement.text.partition(answer.words)[0]
    return "the" in (*words(before)[-1:], *words(answer.words)[:1])


def _apart(x: _Answer, y: _Answer) -> bool:
    shares_a_word = not set(stems(x.words)).isdisjoint(stems(y.words))
    return not (shares_a_word or x.words in y.statement.text or y.words in x.statement.text)


def _dates_differ(x: _Answer, y: _Answer) -> bool:
    days = [{word for word in words(z.words) if word.isdigit() and len(word) < 3} for z in (x, y)]
    return bool(other_periods(x.words, y.words)) or (all(days) and days[0].isdisjoint(days[1]))


def _holds(question: Question, x: _Answer, y: _Answer) -> bool:
    """Whether one's passage has the other's answer too, or most of it."""
    wanted = set(stems(y.words)) - set(stems(question.text))
    found = wanted.intersection(stems(x.statement.source.context or x.statement.source.excerpt))
    return len(found) >= len(wanted) / 2 if not names_period(y.words) else found == wanted
