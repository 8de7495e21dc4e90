"""What a source says of some people, one place or mice must not be reported of all."""

import re
from collections.abc import Iterable, Iterator

from common.english.clauses import phrase_at
from common.english.lexicon import phrases
from common.english.quantities import find_quantities
from common.english.tokens import flat, is_common
from writing.checks.alignment import Reading, Restated
from writing.checks.cases import Fault, in_quotes
from writing.checks.overlap import content_stem, stem_set

_GROUP = phrases(r"""users?, customers?, accounts?, subscribers?, members?, plans?, tiers?, clients?,
    residents?, citizens?, employees?, workers?, staff, patients?, participants?, adults?, people, those,
    students?, pupils?, drivers?, households?, homes, families, voters?, respondents?, teachers?, nurses?,
    schools?, hospitals?, businesses, firms, companies, tenants?, passengers?, travell?ers?, volunteers?,
    individuals?, women, men, children, infants, teenagers, smokers, workspaces?, farmers, owners?,
    applicants, borrowers, buyers, orders, subscriptions?, tickets, bookings, purchases, boys, girls,
    landlords?,
    employers?, parents?, guests?, shoppers?, visitors?, administrators?, admins?, hosts?, sellers?,
    retailers?,
    vehicles?, cars, vans, properties, buildings?, stores, flights?, claimants?, pensioners?, officers?,
    doctors?,
    mothers, babies, adolescents, athletes, survivors?, carriers, devices?, organi[sz]ations?, teams?""")
_NARROWING = re.compile(
    r"(?<![\w-])(?:free|paid|paying|premium|pro|basic|business|enterprise|corporate|"
    r"personal|trial|inactive|dormant|"
    r"new|existing|eligible|registered|verified|qualifying|older|elderly|young|younger|"
    r"pregnant|healthy|obese|"
    r"overweight|diabetic|postmenopausal|adult|male|female|rural|urban|public|private|small|"
    r"large|senior|annual|"
    r"monthly|yearly|(?:low|high|full|part|first|non|middle)-\w+|\w+-(?:tier|plan|based|"
    r"aged)|hospitali[sz]ed|premature|"
    r"(?:un)?vaccinated|primary|secondary|permanent|temporary|domestic|international|"
    r"salaried|hourly|consumer|(?:north|south|east|west)ern|coastal|diesel|electric|disabled|"
    r"(?<=\w )(?P<name>(?-i:[A-Z]\w+))|(?-i:[A-Z]{2,})|\w+(?:ian|ean|ish))(?: plan| tier)? $",
    re.IGNORECASE,
)
_NARROWED_BY = re.compile(
    r" (?:(?:located|living|based|residing|enrolled|born) )?"
    r"(?:(?:in|on)(?! the (?:district|city|area|study|trial|survey|poll)\b)|"
    r"of(?= (?:the )?[A-Z])|"
    r"outside|aged|over|under|"
    r"older than|younger than|who(?: are| were| ha(?:ve|d|s)| do)?|whose|that (?:have|are|use)|with|"
    r"earning|using)(?: (?:the|an?|our))?"
    r"(?: (?!(?:may|can|will|must|are|is|was|were|have|has|had|do|get|need|to|for|and|"
    r"but)\b)[\w$£€’'-]+){1,5}"
)
_SETTING = re.compile(
    r"(?:(?:However|But|And),? )?(?P<phrase>(?:In|For|Among|Under|Within|Outside|During|"
    r"On(?= (?:the |our |an? )?\w+ \w+,| [A-Z]\w+,))"
    r" [^,;:]{2,70}),"
)
_CIRCUMSTANCE = re.compile(
    r"\b(?:on|in|for|at|under) (?:(?!\w*(?:limit|relat|unit|connect))\w{3,}ed|high|low|"
    r"higher|lower|mild|severe|ideal) "
    r"(?!purposes|reasons)\w+s\b"
)
_KIND_OF_CASE = re.compile(
    r"\b(?:in|on|at|under) (?:(?:the )?(?:north|south|east|west)ern \w+|"
    r"(?!the |all |any |such |these |both )[\w-]+ (?:settings|conditions|environments|areas|regions|markets))"
)
_SURROUNDINGS = stem_set("settings conditions environments areas regions markets")
_EITHER = re.compile(
    r"\b(?:will|shall|then|to|we|be|is|are) (?:either |\w+ly )?(\w+) or ([\w-]+)", re.IGNORECASE
)
_NOT_A_SETTING = phrases(r"""addition, example, instance, fact, contrast, general, particular, short, summary,
    total, all, turn, order, response, statement, interview, letter, report, study, paper, survey, poll,
    analysis, part, reasons?, purposes?, clarity, doubt, information, details?, cases?, event, hand, words,
    end, meantime, (?!during)\w+ing, \w+day, years?, months?, weeks?, decades?, past, terms, policy,
    agreement, section, law, act, convenience, January, February, March, April, May, June, July, August,
    September, October, November, December""")
_COVERS_BOTH = phrases(r"may, can, not, never, no, right, if, when, you, able, used")
_NAMES_RESEARCH = phrases(
    r"""trials?, experiments?, tests?, stud(?:y|ies), research\w*, found, suggest\w*, may, can"""
)
_SAMPLE = phrases("studied, surveyed, polled, enrolled, tested, interviewed")
_SOME = phrases(
    r"""some, certain, eligible, qualifying, those, these, such, select\w*, affected, parts?, where,
    depend\w+"""
)
_NOT_PEOPLE = phrases(r"""mice, rats, mouse(?= model| stud), rodents, monkeys, macaques, zebrafish,
    fruit flies, worms, hamsters, in vitro, (?:cell|tissue) cultures?, cultured cells,
    (?:laboratory|lab|petri) (?:dish(?:es)?|tests|conditions|experiments), (?:computer )?simulations?,
    animal (?:models?|studies)""")
_NOT_PEOPLE_KEPT = phrases(r"""mice, mouse, rats?, rodents?, monkeys?, macaques?, primates?, \w*fish, flies,
    fly, worms?, hamsters?, animals?, vitro, cells?, cultur\w+, labs?, laborator\w+, dish\w*, simulat\w+,
    model\w*, preclinical, experiment\w*""")


def lost_species(clause: Restated, reading: Reading) -> Iterator[Fault]:
    if not _NOT_PEOPLE_KEPT.search(reading.told):
        yield from map(_lost, _NOT_PEOPLE.findall(clause.text)[:1])


def lost_setting(clause: Restated, reading: Reading) -> Iterator[Fault]:
    """ "In Brazil, …" """
    setting = _SETTING.match(clause.text)
    if (
        setting
        and reading.is_excerpt
        and not any(x.search(setting[0]) for x in (_NOT_A_SETTING, _NOT_PEOPLE))
    ):
        is_date = not _GROUP.search(setting["phrase"]) and re.search(r"\d", setting["phrase"])
        is_the_sample = _SAMPLE.search(setting["phrase"]) and _NAMES_RESEARCH.search(reading.case.sentence)
        yield from _first_lost([] if is_date or is_the_sample else [setting["phrase"]], reading)


def lost_kind(clause: Restated, reading: Reading) -> Iterator[Fault]:
    """ "…in rural areas." """
    if reading.is_excerpt and len(clause.shared) >= 2 and not _KIND_OF_CASE.search(reading.told):
        yield from _first_lost(_KIND_OF_CASE.findall(clause.text), reading)


def lost_circumstance(clause: Restated, reading: Reading) -> Iterator[Fault]:
    """ "…at high doses", where the sentence is only the source's own words cut down."""
    if reading.is_excerpt and len(reading.new_words) <= 1:
        yield from _first_lost(_CIRCUMSTANCE.findall(clause.text), reading)


def lost_alternative(clause: Restated, reading: Reading) -> Iterator[Fault]:
    if reading.is_excerpt and not re.search(r"\b(?:or|either)\b", reading.told):
        yield from _first_lost(_alternatives(clause, reading), reading)


def lost_group(clause: Restated, reading: Reading) -> Iterator[Fault]:
    """ "Customers" for "customers on the free plan"."""
    text, limits = clause.text, []
    for start, end in _narrowed_groups(text):
        before = text[:start]
        is_subject = len(before.split()) <= 1 and len(clause.shared) >= len(reading.stems) / 2
        bounds_all = re.search(r"\b(?:for|among|in|to|on) (?:the |our )?$", before, re.IGNORECASE)
        same_people = stem_set(" ".join(_GROUP.findall(text[start:end]))) & reading.stems
        if is_subject or same_people or (bounds_all and reading.is_excerpt):
            limits.append(text[start:end])
    yield from _first_lost(limits, reading)


def _first_lost(limits: Iterable[str], reading: Reading) -> list[Fault]:
    return [] if _SOME.search(reading.told) else [_lost(x) for x in limits if not _is_kept(x, reading)][:1]


def _lost(limit: str) -> Fault:
    return Fault(f"Drops {in_quotes([limit])}, which limits what the passage says.", (), (limit,))


def _alternatives(clause: Restated, reading: Reading) -> Iterator[str]:
    """ "We will return or destroy it" promises neither. "We may not" and "we may" cover both."""
    for either in _EITHER.finditer(clause.text):
        kept = [bool(stem_set(word) & clause.shared) for word in either.groups()]
        is_cut = any(kept) and not all(kept) and len(reading.new_words) <= 3
        if is_cut and not _COVERS_BOTH.search(clause.text[: either.end()]):
            yield f"{either[1]} or" if kept[1] else f"or {either[2]}"


def _narrowed_groups(text: str) -> Iterator[tuple[int, int]]:
    """Where the text narrows a group: "free accounts", "users in Brazil"."""
    for group in _GROUP.finditer(text):
        before = _NARROWING.search(text, max(0, group.start() - 40), group.start())
        # A contract's defined term, as in "your Services account", narrows nothing.
        if before and not (before["name"] and is_common(before["name"])):
            yield before.start(), group.end()
        if (after := _NARROWED_BY.match(text, group.end())) and stem_set(phrase_at(text, group.end())):
            yield group.start(), after.end()


def _is_kept(limit: str, reading: Reading) -> bool:
    """By a word or figure of the limit, or by any other narrowing of a group, which the model then weighs."""
    told = reading.told
    if find_quantities(limit) and not find_quantities(told) and len(reading.new_words) <= 1:
        return False
    if reading.new_words and re.match(r"(?:When|If|Where|While) ", told):
        return True
    words = stem_set(_GROUP.sub(" ", limit)) - _SURROUNDINGS or stem_set(limit)
    words -= stem_set(" ".join(reading.speakers))
    if not words or flat(limit) in flat(told):
        return True
    if any(
        word[:5] == own[:5] or (len(own) > 2 and word.startswith(own))
        for word in words
        for own in stem_set(told)
    ):
        return True
    if any(one.same_amount(other) for one in find_quantities(limit) for other in find_quantities(told)):
        return True
    # Words of the sentence's own may be the limit in other terms: "in the EU" as "Europeans".
    own = [word for word in reading.new_words if not _GROUP.fullmatch(word)]
    narrowed = {
        content_stem(word) for start, end in _narrowed_groups(told) for word in told[start:end].split()
    }
    setting = _SETTING.match(told)
    return len(own) > 3 or any(
        content_stem(word) in narrowed or word[0].isupper() or (setting and word in setting[0])
        for word in own
    )
