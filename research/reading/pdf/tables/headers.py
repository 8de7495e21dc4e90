"""Which columns each label of a header names, where no rules divide them."""

from common.english.lexicon import FUNCTION_WORDS
from research.reading.pdf.geometry import Phrase, Row, Sheet
from research.reading.pdf.tables.cells import Span, divided, is_year, nearest_column


def names_of_columns(rows: list[Row], columns: list[Span], sheet: Sheet) -> list[list[str]]:
    """Each column's labels, from the highest level down."""
    labels: list[list[Phrase]] = [[] for _ in columns]
    for row in reversed(rows):
        phrases = [part for phrase in row.phrases for part in divided(phrase, columns, by_space_only=True)]
        is_lowest = not any(labels[1:])
        is_at_side = phrases[0].left < columns[0][1] and phrases[0].right < columns[1][0]
        if is_at_side or (is_lowest and len(phrases) == len(columns)):
            labels[0].insert(0, phrases.pop(0))
        if is_lowest and len(phrases) == len(columns) - 1:
            reaches = [[at] for at in range(1, len(columns))]
        else:
            level = _Level(phrases, row, columns, labels, sheet)
            reaches = [level.reach_of(phrase) for phrase in phrases]
        for phrase, reach in reversed(list(zip(phrases, reaches, strict=True))):
            for at in reach:
                labels[at].insert(0, phrase)
    return [[phrase.text for phrase in column] for column in labels]


class _Level:
    """One line of a header, above those whose labels are known."""

    def __init__(
        self, phrases: list[Phrase], row: Row, columns: list[Span], below: list[list[Phrase]], sheet: Sheet
    ) -> None:
        self.phrases, self.size, self.columns, self.below = phrases, row.size, columns, below
        self.names = [" ".join(phrase.text for phrase in column) for column in below]
        self.others = range(1, len(columns))
        self.underlines = [rule for rule in sheet.across if 0 < rule.top - row.y < 0.9 * row.size]

    def reach_of(self, phrase: Phrase) -> list[int]:
        met = self.met_by(phrase) or [nearest_column(phrase, self.columns)]
        if underlined := self.underlined(phrase):
            return underlined
        if not any(self.names[1:]) or (len(met) == 1 and self.wraps(phrase, met[0])):
            return met
        return self.repeated(phrase) or self.years(phrase) or self.centred(phrase, met) or met

    def met_by(self, phrase: Phrase) -> list[int]:
        return [at for at in self.others if phrase.overlap(*self.columns[at]) > 0]

    def underlined(self, phrase: Phrase) -> list[int]:
        middle = _middle(phrase.left, phrase.right)
        for rule in self.underlines:
            is_own = sum(other.overlap(rule.left, rule.right) > 0 for other in self.phrases) == 1
            if is_own and abs(_middle(rule.left, rule.right) - middle) < 0.15 * rule.width:
                return [
                    at for at in self.others if rule.left - 2 < _middle(*self.columns[at]) < rule.right + 2
                ]
        return []

    def wraps(self, phrase: Phrase, column: int) -> bool:
        """Whether it is the first line of the label below it, and so names that column alone."""
        if not self.below[column]:
            return True
        under = self.below[column][0]
        if under.words[0].y - phrase.words[0].y > 1.45 * self.size:
            return False
        last = phrase.words[-1].text
        if under.text[0].islower() or last[-1] in "-/\ufffe" or last in FUNCTION_WORDS:
            return True
        is_flush = abs(phrase.right - under.right) < 0.2 * self.size
        is_level = (
            abs(_middle(phrase.left, phrase.right) - _middle(under.left, under.right)) < 0.3 * self.size
        )
        is_unique = self.names.count(self.names[column]) == 1
        return not is_year(under.text) and (is_flush or (is_level and is_unique))

    def repeated(self, phrase: Phrase) -> list[int]:
        """Labels that repeat in groups below have one label above for each group."""
        names, count = self.names[1:], len(self.phrases)
        period = len(names) // count
        if count < 2 or period < 2 or not names[0] or names != names[:period] * count:
            return []
        at = next(index for index, other in enumerate(self.phrases) if other is phrase)
        return list(self.others[at * period : (at + 1) * period])

    def years(self, phrase: Phrase) -> list[int]:
        """A period's name holds for the years that are nearer to it than to another's."""
        own = [
            at
            for at in self.others
            if max(self.phrases, key=lambda p: p.overlap(*self.columns[at])) is phrase
        ]
        names = {self.names[at] for at in own}
        return own if len(names) == len(own) and all(is_year(name) for name in names) else []

    def centred(self, phrase: Phrase, met: list[int]) -> list[int]:
        """The widest run of columns that it is centred over, and that no other label of its level touches."""
        taken = {at for other in self.phrases if other is not phrase for at in self.met_by(other)} - {*met}
        middle = _middle(phrase.left, phrase.right)
        runs = [
            range(first, last + 1)
            for first in range(1, met[0] + 1)
            for last in range(met[-1], len(self.columns))
            if abs(_middle(self.columns[first][0], self.columns[last][1]) - middle) < 2 * self.size
        ]
        runs = [
            run for run in runs if taken.isdisjoint(run) and len({self.names[at] for at in run}) == len(run)
        ]
        return list(max(runs, key=len, default=[]))


def _middle(left: float, right: float) -> float:
    return (left + right) / 2
