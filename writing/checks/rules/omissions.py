"""Words cut from beside those that a sentence keeps.

"Hashed addresses are shared" does entail "addresses are shared", so no entailment model objects.
An editor would.
"""

import re
from collections.abc import Iterator

from common.english.clauses import phrase_at
from common.english.lexicon import NEGATION, phrases
from common.english.quantities import find_quantities
from common.english.tokens import WORD
from writing.checks.alignment import Reading, Restated
from writing.checks.cases import Fault, in_quotes
from writing.checks.overlap import content_stem, stem_set

# Each group's words stand in for one another.
_MODIFIERS = [
    phrases(group)
    for group in (
        r"""hashed, anonymi[sz]ed, anonymous, de-?identified, pseudonymi[sz]ed, pseudonymous, aggregated?,
        non-(?:personal|identif\w+), redacted, masked""",
        "unpaid",
        "junior, trainee, novice, inexperienced",
        r"early-stage, (?:late|advanced)-stage",
        "mild, minor, moderate, modest, slight, weak, small(?= (?:increase|rise|drop|effect|risk|benefit))",
        "partial, pro-?rated, limited(?! to)",
        "temporary, short-term, interim, acting",
        "simulated, modell?ed, hypothetical",
        "potential, possible, suspected, probable, apparent, alleged, attempted",
        "former",
        "optional, voluntary, non-?binding",
        "non-?essential, non-?urgent, non-?emergency, unused, unopened",
    )
]
_WATCHED_ACT = phrases(
    "knowingly, intentionally, deliberately, currently, directly, routinely, actively, always, necessarily"
)
_CIRCUMSTANCE = phrases(r"""in transit, at rest, at (?:room|low|high) \w+, in (?:the )?(?:lab|laboratory),
    (?:under|in) \w+ conditions, in the short (?:term|run), (?:in )?combin(?:ed|ation) with, in real terms,
    for (?:now|the time being), during (?:business|office|working|peak|off-peak) hours""")
_PERIOD = phrases(r"""(?:in|over|during|within) the (?:past|last|preceding|previous|prior) (?:\w+ )?(?:years?|
    months?|weeks?|days?|decade), so far, to date, at this time""")
_EXTREME = re.compile(
    r"\b(?P<extreme>\w{3,}est|worst|best|first)\b[^,;.]{0,40}? "
    r"(?P<limit>since [\w-]+|in \w+ (?:years|decades|months))"
)
_A_RIGHT = phrases(
    r"(?:you|customers?|users?|members?|\w+ers) (?:can|may|have), entitled, refund\w*, right to"
)
_WINDOW = re.compile(r" (?:window|period|to \w+|in which)\b")
_TIME_LIMIT = phrases(r"""time, window, period, deadline, limit\w*, within, soon, prompt\w*, quick\w*, early,
    brief\w*, short\w*, until, before, days?, weeks?, months?, some, certain""")
_IF = phrases("if, provided that, as long as")
_LIMIT_OF_A_CONDITION = re.compile(r"\b(?:within|before|because|due to|through|for(?! any)|by more than) .+")
_OR = re.compile(r"\b(\w+) or (?:an? |the )?([\w-]+)")
_AND = re.compile(r"\b(\w+) (?:and|plus|as well as) (?:an? |the )?(\w+)")
_COVERS_BOTH = phrases(r"may, can, not, never, no, \w+n't, right, if, when, such as, including, any, whether")


def omissions(reading: Reading) -> Iterator[Fault]:
    rules = _modifiers, _narrowed_denials, _narrowed_conditions, _circumstances, _deadlines, _spans_of_records
    for clause in reading.restated:
        for rule in rules:
            for words in rule(clause, reading):
                yield Fault(f"Drops {in_quotes([words])}, which limits what the passage says.", (), (words,))
        yield from _or_made_and(clause, reading)


def _modifiers(clause: Restated, reading: Reading) -> Iterator[str]:
    """The noun is kept, and no word of the sentence's own stands near it."""
    words = WORD.findall(reading.statement)
    for group in _MODIFIERS:
        for match in [] if group.search(reading.told) else group.finditer(clause.text):
            following = WORD.findall(phrase_at(clause.text, match.end()))
            noun = content_stem(following[0]) if following else ""
            places = [n for n, word in enumerate(words) if noun and content_stem(word) == noun]
            beside = {word for n in places for word in words[max(0, n - 3) : n + 5]}
            is_plain_elsewhere = (
                sum(content_stem(word) == noun for word in WORD.findall(reading.evidence)) > 1
            )
            reworded = beside.intersection(reading.new_words) or stem_set(match[0]) <= reading.stems
            if places and not (reworded or is_plain_elsewhere or _has_own_limit(reading)):
                yield match[0]


def _has_own_limit(reading: Reading) -> bool:
    return len(reading.new_words) > 2 or bool(
        re.search(r"\b(?:some|certain|may|might|could)\b", reading.told)
    )


def _narrowed_denials(clause: Restated, reading: Reading) -> Iterator[str]:
    """ "We do not knowingly collect it" and "we have not sold it in the past year" deny only so much."""
    denial = NEGATION.search(clause.text)
    if not (denial and NEGATION.search(reading.statement)) or len(reading.new_words) > 1:
        return
    rest = phrase_at(clause.text, denial.start())
    if len(stem_set(rest) & clause.shared) >= 2:
        limits = [*_WATCHED_ACT.findall(" ".join(rest.split()[:3])), *_PERIOD.findall(rest)]
        is_reworded = re.search(
            r"\b(?:now|yet|present|purpose|aware|knowledge|\w{5,}ly)\b", reading.statement
        )
        yield from (x for x in limits if not (is_reworded or stem_set(x) & reading.stems))


def _narrowed_conditions(clause: Restated, reading: Reading) -> Iterator[str]:
    """ "If you cancel within a week" as "if you cancel"."""
    ours, theirs = _IF.search(reading.statement), _IF.search(clause.text)
    if ours and theirs:
        kept, condition = phrase_at(reading.statement, ours.start()), phrase_at(clause.text, theirs.start())
        limit = _LIMIT_OF_A_CONDITION.search(condition)
        if limit and " or " not in condition and not stem_set(limit[0]) & reading.stems:
            is_same = stem_set(kept) and stem_set(kept) <= reading.known
            yield from [limit[0]] if is_same and stem_set(limit[0]) else []


def _circumstances(clause: Restated, reading: Reading) -> Iterator[str]:
    found = _CIRCUMSTANCE.findall(clause.text)
    is_covered = {"in transit", "at rest"} <= set(found)
    if reading.is_excerpt and len(reading.new_words) <= 1 and len(clause.shared) >= 2 and not is_covered:
        yield from (limit for limit in found if not stem_set(limit) & reading.stems)


def _deadlines(clause: Restated, reading: Reading) -> Iterator[str]:
    """A right that lasts a fortnight is not simply a right."""
    has_a_limit = find_quantities(reading.told) or _TIME_LIMIT.search(reading.told)
    if has_a_limit or reading.case.inferred or not reading.is_excerpt:
        return
    for span in find_quantities(clause.text) if _A_RIGHT.search(clause.text) else []:
        is_deadline = span.bound_words.lower() == "within" or _WINDOW.match(
            clause.text, span.start + len(span.words)
        )
        if span.unit.endswith("day") and is_deadline and len(clause.shared) >= 2:
            yield span.words


def _spans_of_records(clause: Restated, reading: Reading) -> Iterator[str]:
    """ "The lowest since 2019" is not the lowest."""
    for match in _EXTREME.finditer(clause.text):
        has_span = re.search(r"\b(?:since|years?|decades?|months?)\b", reading.told)
        if content_stem(match["extreme"]) in reading.stems and not has_span:
            yield match["limit"]


def _or_made_and(clause: Restated, reading: Reading) -> Iterator[Fault]:
    """ "A refund or a voucher" is not both."""
    both = {
        frozenset(map(content_stem, match.groups())): match[0] for match in _AND.finditer(reading.statement)
    }
    for either in _OR.finditer(clause.text):
        pair = frozenset(map(content_stem, either.groups()))
        if (
            "" not in pair
            and pair in both
            and not _COVERS_BOTH.search(_main_clause(clause.text, either.start()))
        ):
            reason = f"Says {in_quotes([both[pair]])} where the passage says {in_quotes([either[0]])}."
            yield Fault(reason, (both[pair],), (either[0],))


def _main_clause(text: str, end: int) -> str:
    """Up to `end`, less an opening condition."""
    return re.sub(r"^(?:If|When)\b[^,]+,", "", text[:end])
