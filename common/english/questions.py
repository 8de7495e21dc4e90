"""Taking a reporter's question apart, with no model: its matter, its subject and its circumstance."""

import re
from dataclasses import dataclass

from common.english.lexicon import CALENDAR, DETERMINERS, FUNCTION_WORDS, SPEECH, phrases, word_set
from common.english.names import without_names
from common.english.quantities import find_quantities
from common.english.tokens import words

_MAX_PARTS = 5
_MAX_QUERY = 600
_WH = "what|how|when|where|which|who|whom|whose|why"
_ON_WHAT = "(?:on|under|at|for|with) what"
_HELPING = "do|does|did|is|are|was|were|can|could|will|would|should|may|must|has|have|had"
_NEXT_QUESTION = re.compile(
    rf"(?<=[?？]) +|[,;]? and (?=(?:{_WH}) )|[,;] and (?=(?:{_HELPING}|{_ON_WHAT}) )", re.I
)
_ASKS = re.compile(rf"(?:{_WH}|{_HELPING}|{_ON_WHAT}) ", re.IGNORECASE)
_CIRCUMSTANCE = re.compile(
    rf"(?:^|(?<=\w)[ ,]+)((?:after|once|when|if|before|upon) (?!(?:{_HELPING}|\w+ing) )[^?,]+)", re.IGNORECASE
)
# "…do meeting apps…", "Which towns…": the kind of subject, which no passage needs to name.
_KIND_OF_SUBJECT = re.compile(
    r"\b(do|did|will|have|which) ((?:(?:the|these|those) )?(?:[\w-]+ ){0,3}?[\w-]+[^\Wsu]s)\b['’]?",
    re.IGNORECASE,
)
_FRAME_ENDS = re.compile(r"\b(?:about|regarding|on|of) ")
_SAYS_NOTHING = re.compile(r" as of (?:the )?20\d\d\b| (?:of|for|to|by|at) they\b|\bthe (?=their )")
_POINTED = re.compile(
    r"^(?:\w+ (?=who))?(?:when|whos?|whom|whose|where)\b"
    r"|\bhow (?:long|much|many|soon|often|old|far)\b|\bwhat (?:year|date|time)\b",
    re.I,
)
_ASKS_FOR_A_NUMBER = re.compile(r"\bhow (?:many|old)\b", re.I)
_ASKS_FOR_A_NAME = re.compile(r"(?:\w+ (?=who))?(?:whos?|whom|whose|where)\b", re.I)
_ASKS_FOR_A_DATE = re.compile(r"when\b|.*\bwhat (?:year|date|time)\b", re.I)
_COUNTS = word_set("all both each every half no nobody none one dozens scores hundreds thousands millions")
_ASKS_FOR_RESPONSE = phrases(
    r"respon(?:d\w*|ses?), repl(?:y|ied|ies), react\w*, den(?:y|ied|ies), defen[csd]\w*"
)
_FISCAL_YEAR = re.compile(r"\bFY ?(?:20)?(\d\d)(?!\d)")
_INTRODUCES_A_THING = DETERMINERS | {"with", "about", "for", "of", "into", "on", "from"}
_ASKING = word_set(
    """actually answering answers approach attitude compare describe discuss discussed discussing discussion
    document documents exactly explain happen happened happens kind known long many mention opinion
    opinions please questioning questions really summarise summarize talk talked talking tell
    think thought view views"""
)
"""Words of asking, which say nothing of the matter asked about."""


@dataclass(frozen=True)
class Question:
    text: str
    """As the models read it."""
    terms: tuple[str, ...]
    """Its telling words."""
    things: tuple[str, ...]
    """Those of the main clause that plainly name a thing, and so read well in a sentence."""
    circumstance: str
    """ "after a lease ends", or nothing."""
    is_open: bool
    """It asks what is said about a matter, so no few words answer it."""

    @property
    def asks_whether(self) -> bool:
        return bool(re.match(rf"(?:{_HELPING}) ", self.text, re.IGNORECASE))

    @property
    def has_short_answer(self) -> bool:
        """A few words may answer it, as they cannot a "why", a "how" or a "what was said"."""
        explains = self.text.lower().startswith(("why", "how"))
        return self.is_pointed or not (self.is_open or self.asks_whether or explains or self.text[-1:] != "?")

    @property
    def is_pointed(self) -> bool:
        """It asks for a name, a place, a date or a figure."""
        return bool(_POINTED.search(self.text)) and not self.is_open

    @property
    def asks_when(self) -> bool:
        return bool(_ASKS_FOR_A_DATE.match(self.text))

    @property
    def asks_where(self) -> bool:
        return self.text.lower().startswith("where ")

    def admits(self, answer: str) -> bool:
        """Whether the words are of the kind asked for. The answer model will give "Thursday" for a place."""
        if _ASKS_FOR_A_NUMBER.search(self.text):
            return bool(find_quantities(answer) or re.search(r"\d", answer) or _COUNTS & set(words(answer)))
        if _ASKS_FOR_A_NAME.match(self.text):
            days = {word for word in CALENDAR if word.endswith("day")}  # April may be a person.
            return any(not word.isdigit() and word not in days for word in words(answer))
        return True


def parse_question(question: str, subjects: list[str], put_to: str = "") -> Question:
    """As put to one of the subjects, by name; or, with none, to whoever wrote or spoke the passages."""
    text = _FISCAL_YEAR.sub(r"20\1", " ".join(question.split())[:_MAX_QUERY])
    if (asked := text.partition("? ")[0]) != text and _ASKS.match(asked) and not text.endswith("?"):
        text = f"{asked}?"  # What follows says how to answer.
    named, text = text, _with_subject(text, subjects, put_to)
    text = _without_their_kind(text, put_to) if subjects and text == named else text
    text = _SAYS_NOTHING.sub("", text) if telling_words(text) else named
    frame = next((m for m in _FRAME_ENDS.finditer(text) if _only_asks(text[: m.start()])), None)
    if frame and telling_words(text[frame.end() :]):
        text = text[frame.end() :].rstrip("?.")
    main, circumstance = text, ""
    if (match := _CIRCUMSTANCE.search(text)) and telling_words(rest := text.replace(match[1], "")):
        main, circumstance = rest, match[1][0].lower() + match[1][1:].strip(" .")
    return Question(text, telling_words(text), _things(main), circumstance, is_open=bool(frame))


def derive_topics(question: str) -> list[str]:
    """The question's own parts."""
    question = " ".join(question.split())
    parts = [part.strip(" ,;") for part in _NEXT_QUESTION.split(question)]
    asked = [part for part in parts if _ASKS.match(part) and telling_words(part)]
    if len(asked) > 1 and len(parts) <= _MAX_PARTS:
        return list(dict.fromkeys(f"{part[0].upper()}{part[1:].rstrip('?.')}?" for part in asked))
    if len(question) > 200 and (last := re.findall(r"[^.!?]{15,200}\?", question)):
        question = last[-1].strip()
    return [question]


def leans_on_main_question(topic: str, question: str) -> bool:
    """Whether a sub-question is unclear alone: "How long is it kept?", or the short end of a longer one."""
    parts = derive_topics(question)
    if topic in (question, parts[0]):
        return False
    return len(telling_words(topic)) < 2 + (topic in parts) or not {"it", "them"}.isdisjoint(words(topic))


def asks_for_response(topic: str) -> bool:
    return bool(_ASKS_FOR_RESPONSE.search(topic))


def telling_words(text: str) -> tuple[str, ...]:
    told = (word for word in words(text) if word not in FUNCTION_WORDS and word not in _ASKING)
    return tuple(dict.fromkeys(word for word in told if word not in ("say", "says", "said")))


def _only_asks(opening: str) -> bool:
    """ "What did they think", "Summarize the discussion"."""
    left = [word for word in words(opening) if word not in FUNCTION_WORDS]
    return bool(left) and all(word in _ASKING or SPEECH.fullmatch(word) for word in left)


def _with_subject(text: str, subjects: list[str], put_to: str) -> str:
    """A list of subjects becomes the one that is asked. A subject named elsewhere in the question stays."""
    for number, subject in sorted(enumerate(subjects), key=lambda entry: -len(entry[1])):
        text = without_names(text, [subject], f"\0{'x' * number}\0")

    def reworded(match: re.Match[str]) -> str:
        listed = [subjects[len(mark)] for mark in re.findall(r"\0(x*)\0", match[1])]
        if not put_to:
            return "their" if match[2] else "they"
        return (put_to if put_to in listed else " and ".join(listed)) + (match[2] or "")

    return re.sub(r"(\0x*\0(?:(?:,| and| or|, and|, or) \0x*\0)*)(['’]s?(?!\w))?", reworded, text)


def _without_their_kind(text: str, put_to: str) -> str:
    """ "What do gym chains charge?" becomes "What do they charge?"."""
    kind = _KIND_OF_SUBJECT.search(text)
    if not kind or (put_to and put_to in text) or {"they", "you", "i", "we"} & set(words(text[: kind.end()])):
        return text
    rest = f"{text[: kind.start(2)]}{put_to or 'they'}{text[kind.end(2) :]}"
    plain = not set(words(kind[2])[1:]) & FUNCTION_WORDS
    return rest if plain and not re.match(r" +(?:be|get)\b", text[kind.end() :]) else text


def _things(text: str) -> tuple[str, ...]:
    things, introduced = [], False
    used, telling = words(text), telling_words(text)
    for previous, word in zip(["", *used], used, strict=False):
        is_plural = bool(re.search(r"[^su]s$", word)) and previous not in ("who", "what", "it", "which")
        if previous == "they":  # A verb, whose object follows.
            introduced = word not in FUNCTION_WORDS
        elif word not in telling:
            introduced = word in _INTRODUCES_A_THING
        elif (introduced or is_plural) and not word.endswith(("ed", "ly")) and word.isalpha():
            things.append(word)
    return tuple(dict.fromkeys(things))
