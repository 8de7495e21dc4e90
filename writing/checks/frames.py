"""Parts a sentence into who is speaking and what is said."""

import re

from common.english.lexicon import phrases
from writing.checks.overlap import stem_set, words_outside

_VERBS = r"""says?, said, states?, stated, adds?, added, notes?, noted, explains?, explained, writes?, wrote,
    reads, reports?, reported, continues?, continued, warns?, warned, (?:tells?|told) (?:its )?\w+,
    puts? it(?: this way)?, go(?:es)? on(?: to say)?, specify, specifies, acknowledges?, concedes?, cautions?,
    observes?, declares?, describes?, makes? clear, points? out, sets? out, spells? out, has this to say,
    have this to say"""
_DOCUMENTS = r"""policy, policies, terms, documents?, documentation, notice, statement, agreement, page,
    passage, section, clause, provision, article, report, study, paper, guide, faq, contract, addendum,
    filing, release, transcript, memo, letter, wording, text, source, website, site, post, interview,
    authors?, researchers"""
_NEUTRAL = stem_set(
    """company firm service provider vendor organisation app privacy help support centre center legal data
    processing use user customer conditions press news blog word language line sentence part paragraph heading
    elsewhere separately further later earlier another second separate different related meanwhile addition
    additionally similarly likewise contrast comparison instead finally first next again point subject matter
    question topic way follow following current published public official written relevant say tell put go
    make clear set spell explicit direct plain simply reader concerning regarding according dated updated"""
) | stem_set(f"{_VERBS} {_DOCUMENTS}".replace("\\w", ""))

_LOADED = phrases(
    r"""not, no, never, nothing, nowhere, neither, \w+n't, only, all, every, most, because, once, will, may,
    can, must, yet to, ^and"""
)
_VERB = phrases(_VERBS).pattern
DOCUMENT = phrases(_DOCUMENTS)
_ATTRIBUTED = phrases(
    rf"""says?, said, according to,
    (?:{_VERB}|claims?|shows?|finds?)(?= (?:that|it|its|they|the|an?|in)\b|[:,.]| [“"]),
    (?:the|its|their|an?|that|this|same|\w+'s?) (?:[\w-]+ ){{0,3}}(?:{DOCUMENT.pattern}), promis\w+,
    claimed, told,
    pledg\w+, commits?, reserves?, found, conclud\w+, announc\w+, argu\w+, asserts?, maintains?, confirm\w*,
    defines?, estimat\w+, alleg\w+, admits?, insists?, advises?, recommends?, showed, own (?:account|words),
    describes?, acknowledges?, tells?, specifies, warns?, accus\w+, den(?:y|ies|ied), expects?, anticipates?,
    predict\w+, forecasts?, believ\w+, thinks?, call(?:s|ed), propos\w+, plans, report(?:s|ed), testified,
    vow\w+, suggest\w+"""
)
# "Acme reports abuse" reports no speech.
_BEFORE_SPEECH = r"(?: that\b|[:,]|(?<=say)|(?<=says)|(?<=said)|(?= (?:it|its|they|you|we)\b| [“\"]))"
_FRAMES = [
    re.compile(pattern, re.IGNORECASE | re.DOTALL)
    for pattern in (
        r"(?P<frame>[^“”\"]{1,250}?[:,]) (?P<said>[“\"].+[”\"]\.?)",
        r"(?P<said>[“\"].+[”\"]),? (?P<frame>[^“”\"]{1,200})",
        rf"(?P<frame>.{{1,200}}?{_VERB}(?:,? (?:also|too|elsewhere),?)?{_BEFORE_SPEECH}) (?P<said>.+)",
        r"(?P<frame>(?:\w+, )?(?:according to|under|per|in|by|from) [^,:]{1,150}[,:]) (?P<said>.+)",
        rf"(?P<said>.+[,”\"]) (?P<frame>(?:according to|under|per) [^,]{{1,150}}|"
        rf"[^,]{{0,100}}{_VERB}[^,]{{0,80}})",
    )
]
_ASIDE = re.compile(rf", (?P<frame>according to [^,]{{1,80}}|[^,]{{1,80}}{_VERB}),(?= )", re.IGNORECASE)


def is_attributed(sentence: str) -> bool:
    return bool(_ATTRIBUTED.search(sentence))


def beyond_attribution(text: str, origin: frozenset[str]) -> list[str]:
    """The words of the text that do more than name a document and its speaker, whose stems are `origin`."""
    return words_outside(text, _NEUTRAL | origin)


def what_is_said(sentence: str, origin: frozenset[str]) -> str:
    """The sentence less its attribution, unless that says anything else or names a stranger."""

    def is_plain(frame: str) -> bool:
        return not beyond_attribution(frame, origin) and not _LOADED.search(frame)

    if re.fullmatch(r"“[^“”]+”\.?|\"[^\"]+\"\.?", sentence):
        return sentence
    for pattern in _FRAMES:
        if (match := pattern.fullmatch(sentence)) and is_plain(match["frame"]) and stem_set(match["said"]):
            return what_is_said(match["said"].strip(), origin)
    return _ASIDE.sub(lambda aside: "" if is_plain(aside["frame"]) else aside[0], sentence)
