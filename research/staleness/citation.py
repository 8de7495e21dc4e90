"""What is known of a passage as it was cited."""

from itertools import islice

from research.reading.numbering import without_number
from research.reading.outline import SEPARATOR
from research.staleness.wording import Wording, Words, words_of

_SHIFTING_STEPS = ("page", "pages", "row", "item", "paragraph")


class Citation:
    def __init__(self, excerpt: str, paragraphs: list[str], locator: str) -> None:
        """`paragraphs` is the context. One that does not hold the excerpt is ignored."""
        self.excerpt = excerpt.strip()
        self.is_located = bool(locator)
        self.headings = headings_of(locator)
        alone, context = Wording(excerpt), Wording(*paragraphs)
        self.sentence_count = len(alone.sentences)
        # "(30) days" may open a list item or go on from "thirty": the excerpt alone does not show which.
        self.spellings = list(dict.fromkeys([alone.words, words_of(excerpt)]))
        found = [(words, at) for words in self.spellings for at in islice(context.find(words), 20)]
        self.context = context if found else None

        def likelihood(occurrence: tuple[Words, int]) -> tuple[int, bool, bool]:
            """The paragraph is likelier than its lead-in, and a whole sentence than part of one."""
            words, at = occurrence
            end = at + len(words)
            return (
                context.paragraph_at(at),
                context.sentence_at(at).start == at,
                context.sentence_at(end - 1).end == end,
            )

        self.words, self.start = max(found, key=likelihood, default=(alone.words, 0))
        self.end = self.start + len(self.words)


def headings_of(locator: str) -> tuple[Words, ...]:
    """A locator without its numbers, pages and rows, all of which shift."""
    steps = [without_number(step) for step in locator.split(SEPARATOR)]
    named = [step for step in steps if any(map(str.isalpha, step)) and step.split()[0] not in _SHIFTING_STEPS]
    return tuple(words for step in named if (words := words_of(step)))
