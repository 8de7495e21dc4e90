"""Taking a reporter's question apart, with no model: what it is about, and under what circumstance."""

import re
from dataclasses import dataclass

from common.english.lexicon import FUNCTION_WORDS
from common.english.names import without_names
from common.english.tokens import words

FIGURES = "What figures or time limits are given?"
EXCEPTIONS = "What exceptions are made?"
FACETS = (FIGURES, EXCEPTIONS)

_MAX_PARTS = 5
_MAX_QUERY = 600
_ASKS = "what|how|when|where|which|who|why|do|does|did|is|are|can|will|may|has|have"
_NEXT_QUESTION = re.compile(rf"(?<=[?？]) +|[,;]? and (?=(?:{_ASKS}) )", re.IGNORECASE)
_CIRCUMSTANCE = re.compile(
    r"(?<=\w)[ ,]+((?:after|once|when|if|before|while|following|upon|without) [^?,]+)", re.IGNORECASE
)
_FRONTED = re.compile(rf"((?:after|once|when|if|before) (?!(?:{_ASKS}) )[^?,]+), *(.+)", re.IGNORECASE)
# "…do meeting apps…", "Which towns…": the kind of subject, which no passage needs to name.
_KIND_OF_SUBJECT = re.compile(
    r"\b(do|did|can|will|may|have|which) ((?:(?:the|these|those) )?(?:[\w-]+ ){0,3}?[\w-]+[^\Wsu]s)\b['’]?",
    re.IGNORECASE,
)
_INTRODUCES_A_THING = frozenset({"with", "about", "for", "of", "into", "on", "the", "a", "an", "their"})
# Words of asking, which say nothing of the matter asked about.
_ASKING = """
    actually approach companies company compare deal describe differ document documents exactly explain get
    gets handle handled handles happen happened happens kind known like long many really said say says state
    stated states tell treat treated treats
    allow allowed commit force give given gives hand let make offer pledge promise promises take
"""
_PEOPLE = frozenset({"users", "customers", "members", "subscribers"})
_BROAD = """
    content customer data information member people personal policy service services subscriber use used user
"""
BROAD_WORDS = _PEOPLE | frozenset(_BROAD.split())
"""Words that fit nearly any passage, so that sharing them with a question proves nothing."""
_EMPTY = frozenset(_ASKING.split()) | FUNCTION_WORDS


@dataclass(frozen=True)
class Question:
    text: str
    """Less the subjects' names, which every passage of theirs would match."""
    matter: tuple[str, ...]
    """The telling words of the main clause."""
    circumstance: str
    """ "after a lease ends", or nothing."""
    circumstance_words: tuple[str, ...]
    things: frozenset[str]
    """The words of `matter` that plainly name a thing, and so read well in a sentence."""

    @property
    def asks_whether(self) -> bool:
        """A yes or a no answers it, so the general rule matters more than its figures."""
        return not self.circumstance and bool(
            re.match(r"(?:do|does|did|is|are|can|will|must) ", self.text, re.I)
        )

    @property
    def asks_for_figure(self) -> bool:
        return bool(re.search(r"^when\b|\bhow (?:long|much|many|soon|often)\b", self.text, re.IGNORECASE))

    @property
    def terms(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.matter + self.circumstance_words))

    def as_asked(self, word: str) -> str:
        """As a sentence would name it: "a refund", or in quotation marks if it may be no noun."""
        found = re.search(rf"\b(an? )?{re.escape(word)}( (?:out|up|off)\b)?", self.text, re.IGNORECASE)
        article, particle = found.groups("") if found else ("", "")
        return f"{article.lower()}{word}" if word in self.things else f"“{word}{particle}”"


def parse_question(question: str, subjects: list[str]) -> Question:
    text = _without_subjects(" ".join(question.split())[:_MAX_QUERY], subjects)
    text = _without_their_kind(text) if subjects else text
    main, circumstance = text, ""
    if fronted := _FRONTED.match(text):
        circumstance, main = fronted[1][0].lower() + fronted[1][1:], fronted[2]
    elif (match := _CIRCUMSTANCE.search(text)) and _telling(text[: match.start()]):
        main, circumstance = text[: match.start()] + text[match.end() :], match[1].strip(" .")
    return Question(text, _telling(main), circumstance, _telling(circumstance), _things(main))


def derive_topics(question: str) -> list[str]:
    """The question's own parts, and then what a reporter asks of any rule: its figures and exceptions."""
    question = " ".join(question.split())
    parts = [part.strip(" ,;") for part in _NEXT_QUESTION.split(question)]
    asked = [part for part in parts if re.match(rf"(?:{_ASKS}) ", part, re.IGNORECASE) and _telling(part)]
    if len(asked) > 1 and len(parts) <= _MAX_PARTS:
        return [*dict.fromkeys(f"{part[0].upper()}{part[1:].rstrip('?.')}?" for part in asked), *FACETS]
    if len(question) > 200 and (last := re.findall(r"[^.!?]{15,200}\?", question)):
        question = last[-1].strip()
    return [question, *FACETS]


def leans_on_main_question(topic: str) -> bool:
    """Whether a sub-question is unclear alone: "How long is it kept?"."""
    return len(set(_telling(topic)) - BROAD_WORDS) < 2 or bool(re.search(r"\b(?:it|them)\b", topic))


def _without_subjects(text: str, subjects: list[str]) -> str:
    marked = text
    for subject in sorted(subjects, key=len, reverse=True):
        marked = without_names(marked, [subject], "\0")
    marked = re.sub(r"\0['’]s", "their", marked)
    return re.sub(r"\0(?:(?:,| and| or|, and|, or) \0)*", "they", marked)


def _without_their_kind(text: str) -> str:
    """ "What do gym chains charge?" becomes "What do they charge?"."""
    kind = _KIND_OF_SUBJECT.search(text)
    if not kind or {"they", "you", "i", "we"} & set(words(text[: kind.end()])):
        return text
    rest = f"{text[: kind.start(2)]}they{text[kind.end(2) :]}"
    plain = not set(words(kind[2])[1:]) & FUNCTION_WORDS and words(kind[2])[-1] not in _PEOPLE
    return rest if plain and _telling(rest) and not re.match(r" +(?:be|get)\b", text[kind.end() :]) else text


def _telling(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word for word in words(text) if word not in _EMPTY))


def _things(text: str) -> frozenset[str]:
    things, introduced = set(), False
    used = words(text)
    for previous, word in zip(["", *used], used, strict=False):
        is_plural = bool(re.search(r"[^su]s$", word)) and previous not in ("who", "what", "it", "which")
        if previous == "they":  # A verb, whose object follows.
            introduced = word not in FUNCTION_WORDS
        elif word in _EMPTY:
            introduced = word in _INTRODUCES_A_THING
        elif (introduced or is_plural) and not word.endswith(("ed", "ly")):
            things.add(word)
    return frozenset(things)
