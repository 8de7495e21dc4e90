"""The closed classes of English words. Each list stands here once, and belongs to no beat."""

import re


def phrases(listing: str) -> re.Pattern[str]:
    """Matches any of the comma-separated patterns as whole words, in any case. A line may break after "|"."""
    options = (" ".join(option.split()) for option in re.split(r",\s", re.sub(r"\|\n *", "|", listing)))
    body = "|".join(option for option in options if option)
    body = re.sub(r"'(?!’)", "['’]", body)
    return re.compile(rf"(?<!\w)(?:{body})(?!\w)", re.IGNORECASE)


def word_set(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


FUNCTION_WORDS = word_set(
    """a about above according across after again against all also although am an and any anything are as at
    be because been before being below between both but by can cannot could did do does doing down during each
    either even ever every for from further had has have having he her here hers him his how however i if in
    into is it its itself just may me might more most much must my neither no nor not now of off on once only
    onto or other our ours out over own per regarding same shall she should so some someone something such
    than that the their theirs them then there these they this those though through to too under unless until
    up upon us very via was we were what when whenever where whether which while who whom whose why will with
    within without would yet you your yours"""
)

NEGATION = phrases(
    r"""not(?! only| just| limited to| (?:to )?exceed| (?:more|less|later) than),
    no(?!-|\. ?\d| (?:more|less|later|sooner|fewer|longer) than| matter),
    never, none, nothing, nobody, nowhere, neither, nor, cannot, \w+n't"""
)
"""A word that negates its clause. "Not only" and "no more than" do not."""

DENIAL = phrases(
    """den(?:y|ies|ied|ying|ial|ials), refus(?:e|es|ed|ing|al), disput(?:es|ed), rebut(?:s|ted)?,
    false(?:ly)?, untrue, unable, fail(?:s|ed)? to, prohibit(?:s|ed)?, forb(?:ids?|ade|idden)"""
)
"""A word that negates what follows it by its meaning."""

CONDITION = phrases("if, unless, provided that, as long as, so long as, except, in the event, assuming")

HEDGE = phrases(
    """(?-i:may)(?! not| only| never), might, could(?! not), possibl[ey], perhaps, probabl[ey], (?:un)?likely,
    sometimes, usually, generally, typically, normally, in some cases, reserves? the right"""
)

SPEECH = phrases(
    r"""says?, said, saying, tells?, told, add(?:s|ed), wr(?:ites|ote), tweet(?:s|ed), stat(?:es|ed),
    not(?:es|ed), explain(?:s|ed), continu(?:es|ed), warn(?:s|ed), argu(?:es|ed), insist(?:s|ed),
    claim(?:s|ed), alleg(?:es|ed), testifi(?:es|ed), ask(?:s|ed), repli(?:es|ed), respond(?:s|ed),
    answer(?:s|ed), recall(?:s|ed), declar(?:es|ed), announc(?:es|ed), acknowledg(?:es|ed), admit(?:s|ted),
    conced(?:es|ed), assert(?:s|ed), maintain(?:s|ed), observ(?:es|ed), remark(?:s|ed), comment(?:s|ed),
    conclud(?:es|ed), suggest(?:s|ed), report(?:s|ed), confirm(?:s|ed), counter(?:s|ed), joked, quipped,
    shouted, went on"""
)
"""A verb of saying."""

TITLES = word_set(
    """mr mrs ms miss mx dr prof professor sir dame lord lady baroness rev hon cllr councillor councilman
    councilwoman sen senator rep representative congressman congresswoman gov governor mayor judge justice
    president secretary minister chairman chairwoman chair atty gen col lt sgt capt maj adm det insp supt"""
)
"""Words that stand before a person's name and are no part of it."""

DETERMINERS = word_set("a an the this that these those his her its their our my your")


def is_negated(text: str) -> bool:
    return bool(NEGATION.search(text))
