"""The English by which statements are compared. No word here belongs to one beat or one company."""

import re
from functools import lru_cache

import snowballstemmer


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    return str(snowballstemmer.stemmer("english").stemWord(word.lower()))


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


def _any_of(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})(?!\w)", re.IGNORECASE)


# Each act: the words that affirm it, and the words that are its opposite.
_ACTS = {
    "keep": (
        "keep kept retain retention store remain preserve hold held persist stay maintain",
        "delete deletion erase erasure destroy destruction purge wipe remove removal discard gone "
        "unrecoverable irretrievable",
    ),
    "recover": ("recover recoverable restore retrieve", ""),
    "share": (
        "share disclose disclosure divulge release reveal sell sold rent trade transfer give",
        "withhold withheld",
    ),
    "see": (
        "read access view see listen review monitor scan inspect visible shown",
        "inaccessible invisible",
    ),
    "collect": ("collect gather track log logged", ""),
    "charge": ("charge fee surcharge penalty cost pay", "free waive"),
    "refund": ("refund refundable reimburse", "nonrefundable final"),
    "grow": (
        "rise rose risen raise increase grow grew grown growth higher climb gain expand improve",
        "fall fell fallen drop decrease decline lower reduce reduction shrink shrank slump worsen",
    ),
    "approve": (
        "approve approval pass accept uphold upheld adopt win won",
        "reject fail overturn defeat lost",
    ),
    "open": ("open reopen", "close shut"),
    "enable": ("enable", "disable off"),
    "include": ("include cover", "exclude"),
    "tell": ("notify notice inform tell told warn alert", "conceal hid"),
    "harm": ("harm harmful unsafe dangerous toxic contaminated", "safe harmless"),
}
# With these, what matters is the thing handled: to keep invoices is no exception to a promise about photos.
HANDLING = frozenset({"keep", "share", "see", "collect"})
ACT_NAMES = frozenset(_ACTS)
ACTS = {
    word: (act, affirms)
    for act, poles in _ACTS.items()
    for affirms, words in zip((True, False), poles, strict=True)
    for word in _stems(words)
}

FILLER = _words(
    """a about above according across after again against all also always am an and another any anyone
    anything are around as at be because been before being below between both but by can cannot certain could
    did do does done down during each either else even ever every everyone everything few following for from
    further had has have having he her here him his how however i if in including into is it its just kind
    least less like longer made make many may me might more most much must my neither never no nobody none nor
    not nothing now of on once one only onto or other others otherwise our ours out over own per please said
    same say says several shall she should since so some still such than that the their them then there these
    they this those through time to too under unless until up upon us very via was we were what when where
    whether which while who whom whose why will with within without would yet you your yours able generally
    typically usually automatically immediately permanently completely entirely forever fully"""
)
# Acts that are things as well.
ACT_NOUNS = _stems("log fee refund notice")
# Words that stand for any kind of thing: a promise about "your data" covers "booking records".
UMBRELLAS = _words(
    "data information content personal material materials details records file files copy copies sample "
    "samples item items product products goods purchase purchases order orders customer customers user users "
    "account accounts service services system systems server servers residual third party parties"
)

NEGATION = _any_of(
    r"not(?! only| limited| (?:to )?exceed| (?:more|less|later) than)|"
    r"no(?!-| (?:more|less|later|sooner|fewer|longer) than| matter)|"
    r"never|cannot|\w+n['’]t|none|nobody|nothing|neither|nor|unable|ineligible|non(?=-)|"
    r"prohibit\w*|forbid\w*|bann?(?:ed|s)|den(?:ied|ies)|refus(?:ed|es)"
)
POSSIBILITY = _any_of(r"can(?! not| no| never| only)")
HEDGE = _any_of(
    r"(?-i:may|might|could)(?! not| only| never)|some|sometimes|certain|most|usually|"
    r"generally|typically|normally|often|reserves? the right"
)
BEYOND_RECALL = _any_of(
    r"(?:cannot|can['’]t|no longer|not|never|unable|no way)(?: \w+){0,5} "
    r"(?:recover|restor|retriev|undo|revers)\w*"
)
FINALITY = _any_of(
    r"permanent(?:ly)?|for good|forever|irreversibl[ey]|irretrievabl[ey]|unrecoverable|immediate(?:ly)?|"
    r"instantly|as soon as|completely|entirely|in full|no trace|" + BEYOND_RECALL.pattern
)
ABSOLUTE = _any_of(
    r"all|every\w*|always|never|ever|any(?:one|body|thing|where| ?time| reason| kind| circumstances)|"
    r"no(?! longer| more| later)|none|nobody|nothing|only|solely|exclusively|unlimited|100 ?%|completely|"
    r"entirely|fully|guaranteed?"
)
# A statement that makes its own exception is no absolute.
PROVISO = _any_of(
    r"except\w*|unless|other than|apart from|excluding|save (?:for|as|where)|provided that|"
    r"subject to (?:the|our|applicable|section|clause)|according to applicable|"
    r"only as|as (?:described|set (?:out|forth)|stated|explained|otherwise)|"
    r"no longer (?:\w+ ){0,4}(?:need\w*|necessary|required)|"
    r"after (?:the |any )?(?:statutory|legal|required|applicable)|"
    r"without (?:[\w'’]+ ){0,5}(?:consent|permission|authori[sz]ation|approval)"
)
# The usual reasons why a thing outlasts a promise that it is gone, and weaker signs that it does.
SURVIVAL = _any_of(
    r"back-? ?ups?|archiv\w+|residual|legal(?:ly)?|laws?|regulat\w+|statut\w+|tax|even after|indefinitely"
)
OUTLASTING = _any_of(
    r"cop(?:y|ies)|cached?|snapshots?|fraud|disputes?|litigation|further|additional|another|even|still|"
    r"continue to|thereafter|after(?:wards?)?|following|" + SURVIVAL.pattern
)
# A sentence about who answers for something, or where to read of it, says nothing of what happens.
NO_STATEMENT = _any_of(
    r"(?:you|we|customers?|users?)(?:['’]\w+)?(?: [\w'’]+){0,4} (?:responsible for|liable)|disclaims?|"
    r"(?:not|no)(?: \w+){0,2} (?:obligat\w+|obliged)|"
    r"does not apply|(?:no longer than|only (?:for )?as long as) (?:is )?(?:necessary|needed)|"
    r"(?:learn|read|find out) more|for more (?:information|details)|"
    r"requests? for comment|declined to comment|\w+\?$"
)
SALE = _any_of(r"sell\w*|sold|sales?|rent\w*")
GIFT = _any_of(r"(?<![‘“\"'])shar\w+|disclos\w+|give|provide")
ONLY = _any_of(r"(?<!not )only|solely|exclusively")
PAYMENT = _any_of(
    r"sells?|sold|(?:considered|constitutes?|be|as) an? \W?sale|"
    r"for (?:a )?(?:money|payment|fee|compensation)|"
    r"in (?:exchange|return) for|(?:monetary|valuable) consideration|pays? us|(?:are|is|get) paid|"
    r"moneti[sz]\w+|brokers?"
)
RULED_OUT = _any_of(
    r"^(?:no|nobody|none|nothing|neither)|(?:is|are|was|were) (?:\w+ly )?(?:prohibited|forbidden|banned)|"
    r"(?:not|\w+n['’]t) (?:allowed|permitted|possible)"
)
MONTH = re.compile(
    r"\b(?:January|February|March|April|(?<=\w )May|June|July|August|September|October|November|December)\b"
)
# Two wide words that documents set against each other: what you make, and what is known about you.
KIND_OF_DATA = _any_of(r"content|personal(?= data| information)")
