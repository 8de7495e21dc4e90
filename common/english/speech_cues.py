"""The signs that a sentence reports speech: its quotation marks and its verbs."""

import re

from common.english.lexicon import DETERMINERS, SPEECH, phrases
from common.english.names import NAME
from common.english.tokens import words

QUOTATION = re.compile(r"“[^“”]*(?:”|$)|\"(?:“[^“”\"]*”|[^\"”])*(?:[\"”]|$)|(?<![\w’'])‘(?:[^‘’]|’(?=\w))*’")
_NO_SUBJECT = DETERMINERS | {"is", "are", "was", "were", "be", "been", "being", "as", "to", "not", "of"}
PLAIN_VERBS = frozenset({"said", "says", "say", "saying", "told", "wrote", "writes", "testified"})
_CHARACTERISES = phrases(
    r"accus(?:es|ed|ing), call(?:s|ed|ing), describ(?:es|ed|ing), dismiss(?:es|ed|ing), stating, telling"
)
QUOTED_AS = re.compile(rf"\b(?:quot|recall|remember|hear)\w* ({NAME}) (?:as )?$")
_SHORTEST_REMARK = 20


def is_speech(verb: re.Match[str], own: str) -> bool:
    """ "Reports" and "stated" are as often a noun and a participle."""
    word, before = verb[0], words(own[max(0, verb.start() - 20) : verb.start()])[-1:]
    if (word == "saying" and QUOTED_AS.search(own[: verb.start()])) or own[: verb.end()].endswith(
        "for her said"
    ):
        return True
    if not word.islower() or (before and before[0] in _NO_SUBJECT and own[verb.start() - 2].isalpha()):
        return False
    beside = own[max(0, verb.start() - 45) : verb.end() + 3]
    return word in PLAIN_VERBS or "\0" in beside or own[verb.end() :].startswith((" that ", ".", ","))


def quotes_somebody(sentence: str) -> bool:
    """A few words in quotation marks are a term, and words with capitals are a title."""
    return any(
        len(found[0]) >= _SHORTEST_REMARK and any(w.islower() and len(w) > 3 for w in found[0].split())
        for found in QUOTATION.finditer(sentence)
    )


def leads_to_quotation(own: str) -> bool:
    """Whether the sentence's own subject reports or characterises what is quoted."""
    before = own.partition("\0")[0]
    verbs = [*SPEECH.finditer(before), *_CHARACTERISES.finditer(before)]
    return len(verbs) == 1 and not {"who", "which", "that", "after", "when", "while", "was", "been"} & set(
        words(before[: verbs[0].start()])
    )
