"""What the sentence check is given, and what it answers."""

from dataclasses import dataclass, field
from textwrap import shorten
from typing import Literal

from research.handoff import Claim
from writing.draft import Sentence

INFERRED = "It seems that "
_SHOWN_CHARACTERS = 90


@dataclass(frozen=True)
class Pair:
    claim: str
    evidence: str
    speaker: str = ""
    """Who "we" or "I" is in the evidence."""
    context: str = ""
    """The paragraph around the evidence."""


@dataclass(frozen=True)
class Verdict:
    verdict: Literal["supported", "unsupported", "contradicted"]
    reason: str
    draft_marks: list[str] = field(default_factory=list)
    source_marks: list[str] = field(default_factory=list)
    exact: bool = False
    """Code found a fault in a figure, quotation, name or date. Any other failure is only a doubt."""
    only_unconfirmed: bool = False
    """No rule found a fault. The passages just do not say it."""


@dataclass(frozen=True)
class Passage:
    text: str
    speaker: str = ""
    """Who "we" or "I" is."""
    context: str = ""
    origin: str = ""
    """The document's title, kind, publisher and date: words that an attribution may use."""
    voice: Literal["own", "turn", "reported"] = "own"
    """The document's own words, a turn of speech, or the document's report of what `speaker` said."""
    role: str = ""
    uncertain: bool = False
    """The document does not settle who speaks."""
    publisher: str = ""
    subject: str = ""
    """Whom the passage is about."""
    kind: str = "passage"
    """What an editor would call the document: "indictment"."""
    scope: str = ""
    published: str = ""
    """An ISO date."""
    lead_in: str = ""
    """The list's lead-in, the table's header or the question. The context begins with it."""


@dataclass(frozen=True)
class Case:
    """A sentence with every passage that it cites."""

    sentence: str
    passages: tuple[Passage, ...]
    lead: str = ""
    """The row label and column header that a table cell is read with."""
    inferred: bool = False
    """An editor weighs an inference, so its passages are not expected to say it outright."""
    conclusion: str = ""
    """The inferred claims that the sentence cites. It may go no further than they do."""
    credited: str = ""
    """Whose words the sentence says these are."""


@dataclass(frozen=True)
class Fault:
    reason: str
    draft_marks: tuple[str, ...] = ()
    source_marks: tuple[str, ...] = ()
    contradicts: bool = False
    exact: bool = False
    """In a figure, quotation, name, date or id, which no model may clear."""
    only_unconfirmed: bool = False
    """Nothing is known to be amiss, but nothing bears the sentence out."""


@dataclass
class Check:
    """One sentence of a draft on its way through the checks."""

    sentence: Sentence
    claims: list[Claim]
    faults: list[Fault] = field(default_factory=list)
    doubts: list[Fault] = field(default_factory=list)
    """Those of `faults` that are judgements of meaning, which a checker model may clear."""
    can_overrule: bool = True
    case: Case | None = None
    """Set when the sentence has to be compared with its passages."""
    is_framing: bool = False
    weighed: list[Fault] = field(default_factory=list)
    """Why the sentence is an inference, for an editor to weigh."""
    gap: str = ""


def dropped(words: str) -> Fault:
    """A qualifier that the sentence lost. `explain` lists these together."""
    return Fault("", source_marks=(words,))


def explain(faults: list[Fault]) -> tuple[str, list[str], list[str]]:
    """One reason for all the faults, then the marks on the sentence and on the passage."""
    lost = [mark for fault in faults if not fault.reason for mark in fault.source_marks]
    reasons = [f"Drops {in_quotes(lost)}."] if lost else []
    reasons += [fault.reason for fault in faults if fault.reason]
    return (
        " ".join(dict.fromkeys(reasons)),
        list(dict.fromkeys(mark for fault in faults for mark in fault.draft_marks)),
        list(dict.fromkeys(mark for fault in faults for mark in fault.source_marks)),
    )


def in_quotes(phrases: list[str]) -> str:
    """As a list in prose, each long phrase cut short."""
    quoted = [f'"{shorten(phrase, _SHOWN_CHARACTERS, placeholder="…")}"' for phrase in dict.fromkeys(phrases)]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), quoted[-1]]))
