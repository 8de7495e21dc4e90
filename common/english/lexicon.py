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
    """a about above according across after again against all also although am among an and any anything are
    as at be because been before being below between both but by can cannot could did do does doing down
    during each either even ever every for from further had has have having he her here hers him his how
    however i if in into is it its itself just may me might more most much must my neither no nor not now of
    off on once only onto or other our ours out over own per regarding same shall she should so some someone
    something such than that the their theirs them then there these they this those though through to too
    under unless until up upon us very via was we were what when whenever where whether which while who whom
    whose why will with within without would yet you your yours"""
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

ABSOLUTE = phrases(
    r"""all, every\w*, always, never, nobody, only, forever, than, because, best, worst, the (?:most|least),
    the \w{2,}est(?<!the rest)(?<!request)(?<!interest)(?<!latest)(?<!protest)(?<!contest)"""
)
"""A word that claims more than a plain statement does."""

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

SHORT_TITLES = word_set(
    """mr mrs ms mx messrs dr prof rev hon rt cllr ald sen sens rep reps gov pres sec supt atty gen col lt sgt
    capt cmdr maj adm det insp cpl pvt ofc amb msgr fr"""
)
"""Titles that are written with a full stop, which ends no sentence."""

COURTESIES = word_set("mr mrs ms mx miss dr prof professor sir dame hon honourable honorable rt rev")
"""Titles that tell nothing of a person's role."""

ROLES = word_set(
    """accountant activist administrator adviser advisor aide ambassador analyst architect assistant attorney
    auditor author barrister bishop candidate captain ceo cfo chair chairman chairperson chairwoman chancellor
    chief clerk coach colonel commander commissioner congressman congresswoman consultant coo coordinator
    coroner correspondent councillor councilman councilwoman counsel defendant delegate democrat deputy
    detective director doctor economist editor employee engineer executive expert fellow founder general
    governor head headteacher historian host inspector interviewee interviewer investigator journalist judge
    justice lawmaker lawyer leader lecturer lieutenant lobbyist manager mayor member minister moderator
    narrator nominee nurse officer official ombudsman operator opponent owner partner pastor plaintiff
    premier presenter president principal professor prosecutor reporter representative republican researcher
    resident scientist secretary senator sergeant sheriff solicitor speaker spokesman spokesperson spokeswoman
    strategist superintendent supervisor teacher treasurer trustee whip witness"""
)
"""Nouns for what a person is or does."""

BODIES = word_set(
    """agency association authority bank board city college commission committee company corp corporation
    council county court department foundation government group holdings house inc institute llc ltd ministry
    news office party plc police post school service services state times trust union university"""
)
"""Nouns that end the name of an organisation."""

TITLES = SHORT_TITLES | COURTESIES | ROLES | word_set("lord lady baroness")
"""Words that may stand before a person's name and are no part of it."""

CALENDAR = word_set(
    """january february march april may june july august september october november december monday tuesday
    wednesday thursday friday saturday sunday"""
)

DETERMINERS = word_set("a an the this that these those his her its their our my your")


def is_negated(text: str) -> bool:
    return bool(NEGATION.search(text))
