"""Whether a sentence that is new in a paragraph limits what the paragraph said before."""

import re

from rapidfuzz.distance import Indel

from common.english.lexicon import NEGATION
from common.english.tokens import stems
from research.staleness.wording import Wording, Words


def _any_of(phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{phrases})\b")


_EXCEPTION = _any_of(
    "however|except|excepting|exceptions?|unless|notwithstanding|nevertheless|nonetheless"
    "|although|though|despite"
    "|regardless|^but|^yet|^still|^otherwise|^instead|^alternatively|that said"
    "|even (?:so|if|after|when|where|then)"
    "|provided that|save (?:for|that|as|where)|subject to|other than|apart from"
    "|exclud(?:es?|ed|ing)|exempt(?:ed|ions?)?"
    r"|(?:not|n't|never) (?:\w+ )?(?:apply|cover|extend|guarantee|include|affect)"
    r"|\w+n't (?:apply|cover)|appl(?:y|ies) only|only appl(?:y|ies)"
    r"|no longer|in (?:some|certain|rare|limited|exceptional) (?:cases|circumstances|situations|instances)"
    r"|reserves? the right|(?:our|its) (?:\w+ )?discretion"
    r"|(?:required|permitted|prohibited) by (?:\w+ )?law|law requires"
    "|the (?:foregoing|above)|to the extent|correction|retracted|withdrawn|superseded|overrides?"
)
_LIMIT = _any_of(
    r"may|might|can|could|only|but|if|when|where|while|until|once|after"
    r"|some|certain"
    r"|sometimes|also|still|longer|later|var(?:y|ies)|differ\w*|depend\w*|limited|must|requires?"
    r"|additional|further"
    r"|remains?|continues?|persists?|stays?|keeps?|kept|preliminary"
)
_PERIOD = _any_of(r"(?:minute|hour|day|week|month|year)s?|indefinitely|forever|permanently")
_LICENCE = _any_of(r"(?<!you )(?:may|might)|we (?:can|could)|remains?|persists?|continues?|kept|keeps?")
_REFERS_BACK = re.compile(r"(?:this|that|these|those|such|it|they|doing so)\b")
_SIGNPOST = _any_of(
    r"contact|(?:write|talk|speak) to|e ?mail us|reach (?:out|us)|questions?|(?:learn|read|find out) more"
    r"|more (?:information|details)|(?:please )?(?:see|visit) (?:our|the)|thanks?"
)


def qualifies(added: Words, cited: Words) -> bool:
    """English only. It errs towards yes, since a person then reads both sentences."""
    text = " ".join(added)
    if _EXCEPTION.search(text):
        return True
    is_related = bool(_REFERS_BACK.match(text) or set(stems(text)) & set(stems(" ".join(cited))))
    if (
        _PERIOD.search(text)
        and (is_related or _PERIOD.search(" ".join(cited)))
        and not _SIGNPOST.search(text)
    ):
        return True
    if _SIGNPOST.search(text):
        return is_related and bool(_LICENCE.search(text))
    return bool(_LICENCE.search(text) or (is_related and (_LIMIT.search(text) or NEGATION.search(text))))


def limits_of(words: Words) -> list[str]:
    """The words and figures through which a sentence limits anything."""
    text = " ".join(words)
    figures = [word for word in words if word[-1].isdigit()]
    return [
        *_EXCEPTION.findall(text),
        *_LIMIT.findall(text),
        *NEGATION.findall(text),
        *_PERIOD.findall(text),
        *figures,
    ]


def is_exception(words: Words) -> bool:
    return bool(_EXCEPTION.search(" ".join(words)))


def is_retouched(words: Words, old: Wording) -> bool:
    """Whether a sentence was there before in nearly these words, setting the same limits."""
    return any(
        Indel.normalized_similarity(words, earlier.words) >= 0.7
        and limits_of(words) == limits_of(earlier.words)
        for earlier in old.sentences
    )
