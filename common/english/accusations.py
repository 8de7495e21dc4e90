"""Whether a text lays wrongdoing at somebody's door, and whose; and whether it is the answer of the accused.

The wrongs are those that libel knows on any beat: crime, dishonesty, abuse, professional failure and
private disgrace. An accusation in other words is missed, so nothing may be passed merely because none was
found.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from common.english.lexicon import FUNCTION_WORDS, NEGATION, ROLES, SPEECH, phrases
from common.english.names import Mention, looks_personal, mentions_in, names
from common.english.tokens import is_uninflected

WRONGDOING = phrases(
    r"""embezzl\w+, (?:de)?fraud\w*, brib\w+, kickbacks?, corrupt(?:ion|ly)?, launder\w+, extort\w+,
    blackmail\w*, stole, stolen, steal(?:s|ing)?, theft, robb(?:ed|ery), loot(?:s|ed|ing), siphon\w+,
    pocket(?:ed|ing), swindl\w+, scam(?:s|med|ming)?, cheat(?:s|ed|ing)?, forg(?:ed|ery)(?! ahead| an? ),
    falsif\w+, fabricat(?:es|ed|ing), faked?, rigg(?:ed|ing), plagiari[sz]\w+, perjur\w+, lied, liars?,
    (?:lies|lying)(?! in| on| at| with(?:in)?| ahead| behind| between| outside| beyond), (?<=to )lie(?! \w),
    misle(?:d|ads?|ading(?:ly)?), deceiv\w+, decepti\w+, dishonest\w*, cover(?:ed|s|ing)?[- ]up, conceal\w+,
    misconduct, wrongdoing, malpractice, negligen\w+, reckless\w*, incompeten\w+, unethical\w*, improper\w*,
    misus(?:e|es|ed|ing), misappropriat\w+, misspen\w+, mismanag\w+, misrepresent\w+, mistreat\w+,
    illegal\w*, unlawful\w*, illicit\w*, criminals?, crimes?, felon\w*, violat(?:e|es|ed|ing|ions?),
    breach(?:ed|es|ing)(?= \w), flout\w+, (?:break(?:s|ing)?|broken?) (?:[\w-]+ ){0,3}(?:laws?|rules?),
    evad(?:ed|es|ing), evasion, abus(?:e|es|ed|ing|ive), harass\w+,
    assault(?:s|ed|ing)?(?![- ](?:style|rifle|weapon)), rap(?:e|ed|ist), molest\w+, murder\w*,
    manslaughter, tortur\w+, bull(?:ied|ying), groped, discriminat(?:es|ed|ing|ion), racis[tm],
    retaliat(?:e[ds]|ion), intimidat\w+, smuggl\w+, traffick\w+, conspir\w+, collu(?:de[ds]?|ding|sion),
    obstruct\w+, tamper\w+, spie[ds], spying, overcharg\w+, underpaid, pollut(?:ed|es), poison(?:ed|ing),
    endanger(?:s|ed), (?:destroy|shred|suppress|withh[eo]ld)\w* (?:[\w-]+ ){0,2}evidence,
    hid(?:es|ing)?(?= (?:\w+ ){1,4}from), secretly, covertly, extra-?marital, adulter(?:y|ous|ers?),
    infidelit(?:y|ies), unfaithful(?= to),
    (?:ha[ds]|have|having) (?:an? )?(?:\w+ )?affairs?(?= with|[.,]|$), hush money, nepotism, cronyism,
    (?:drunk(?:en)?|drink)[- ]driv\w+,
    (?:drunk|intoxicated)(?= (?:on duty|at work|on the job|at the wheel)), bigot\w*, anti-?semit\w+,
    sexis[tm], misogyn\w+, homophob\w+, pa?edophil\w+, philander\w+"""
)
_CHARGE = phrases(
    r"""accus(?:e|es|ed|ing|ations?), alleg(?:e|es|ed|ing|edly|ations?), indict\w+, arrest(?:s|ed)?,
    charged(?= (?:[\w.’'-]+ ){0,4}with), charges(?= against), convict(?:ed|ion(?! that)), sue[sd], suing,
    blame[sd], suspected of, guilty, fined, censured"""
)
_ONLY_ALLEGED = phrases(
    r"""accus\w+, alleg\w+, indict\w+, charge[sd], suspect\w*, suspicion, sue[sd], lawsuit, complaint,
    reportedly, purported\w*, claim(?:s|ed|ing)?"""
)
_SETTLED = phrases(
    r"convict\w+, (?<!not )guilty, sentenced, jailed, admit(?:s|ted), confess\w+, ruled, fined"
)
_DENIES = phrases(
    r"""den(?:y|ies|ied|ying|ial)(?! (?:\w+ )?(?:access|entry|permission|bail|an? )), not guilty, innocen\w+,
    (?:reject|dispute|dismiss|contest|rebut|refute)\w* (?:[\w-]+ ){0,3}(?:allegations?|accusations?|charges?|
    claims?|findings?|suggestions?|that), baseless, unfounded, groundless, meritless, untrue, witch[- ]hunt,
    without (?:merit|foundation|basis), politically motivated, nothing (?:wrong|improper|illegal|to do with),
    no (?:wrongdoing|merit|truth|basis), (?:is|are|was|were) (?:\w+ly )?(?:false|not true),
    (?:defend(?:s|ed)|stands? by|stood by) (?:the|his|her|its|their|\w+sel(?:f|ves)), apologi[sz]e[sd]"""
)
_NO_COMMENT = phrases(
    r"""(?:declin|refus)\w+ (?:\w+ ){0,3}(?:comment|respond|answer|be interviewed), no comment,
    (?:not|\w+n't|never) (?:\w+ ){0,2}(?:respond\w*|repl(?:y|ied)|comment|be reached|available for comment|
    return\w* (?:\w+ )?(?:calls?|messages?|emails?|requests?))"""
)
_TAKES_AN_OBJECT = re.compile(
    r"(?i)accus|indict|arrest|charge|convict|su[ei]|blame|fined|censured|allegation"
)
_PASSIVE = phrases(r"(?:is|are|was|were|been|being|be|stands?|faces?|found|plead\w+)(?: \w+)?(?= ?$)")
_NO_DOER = re.compile(r"\b(?:in|at|on|near|from|about|an?) (?:the )?$", re.IGNORECASE)
_DATELINE = re.compile(r"^[A-Z]{3}[^—–―]{0,40}?(?: ?[—–―] ?| --? )")
_A_PEOPLE = re.compile(r"\w+(?:(?:ic|i)ans?|inos|panics|ites|crats|ists)")
_AN_OBJECT = re.compile(r" (?:him|her|them|his|its|their|the|before)\b")
_NEW_CLAUSE = re.compile(
    rf"{SPEECH.pattern}|\b(?:telling|what s?he call(?:s|ed)|(?:charged|knows?) that)\b|[.!?](?= (?-i:[A-Z]))",
    re.I,
)
_FACES = re.compile(r"\b(?:fac(?:e[ds]?|ing)|(?:over|amid|after)) (?:\w+ )?$")
_A_DEED = re.compile(r"(?i)\w+(?:ed|ly|ole|oke|[^s]es)\b|ha[ds] |breaks|steals|cheats|misleads")
_SUFFERED = re.compile(r"\b(?:is|are|was|were|been|being|be|feels?|felt) (?:\w+ly )?$")
_WORDS_FROM_ITS_OWNER = 7
_LEFT_OPEN = re.compile(r"\b[Ww]hether [^,]*$")
_WHAT_FOR = re.compile(r" (?:for|over|after) ")
_DISOWNED = phrases(r"if, unless, whether, prevent\w*, detect\w*, against, combat\w*, protect\w*, suspect")


@dataclass(frozen=True)
class Accusation:
    words: str
    """Those that make it one, as written."""
    accused: tuple[str, ...]
    """Empty where the text has only a pronoun or a description."""
    alleged: bool
    """It is worded as an allegation or a charge, and not as what happened."""
    settled: bool = False
    """A court has found it, or the accused admits it."""


def accusation(sentence: str, parties: Sequence[str] = ()) -> Accusation | None:
    """Not a denial, a rule or a precaution: "we may act to prevent fraud" accuses nobody.

    The accused are given by the name in `parties` where one fits.
    """
    # A verb says who is accused, and "the allegations" does not.
    charges = sorted(_CHARGE.finditer(sentence), key=lambda match: "ation" in match[0])
    for match in [*charges, *WRONGDOING.finditer(sentence)]:
        before = re.split(r"[;:]|,? but ", sentence[: match.start()])[-1]
        near = " ".join(before.split()[-6:])
        if NEGATION.search(near) or _DENIES.search(before):
            continue
        if match.re is WRONGDOING and _DISOWNED.search(before):
            continue
        accused = tuple(dict.fromkeys(_as_known(name, parties) for name in _accused(sentence, match)))
        # "Whether Acme was fined for spying" leaves the fine open, and not the spying.
        says_what_for = accused and _WHAT_FOR.search(sentence, match.end())
        if _LEFT_OPEN.search(before) and not says_what_for:
            continue
        return Accusation(
            match[0], accused, bool(_ONLY_ALLEGED.search(sentence)), bool(_SETTLED.search(sentence))
        )
    return None


def accused_in(sentence: str, parties: Sequence[str] = ()) -> list[str]:
    found = accusation(sentence, parties)
    return list(found.accused) if found else []


def is_denial(sentence: str) -> bool:
    """Whether it denies, disputes or defends: "Pike denies the charge", "I never took a bribe"."""
    wrong = WRONGDOING.search(sentence)
    negated = wrong and NEGATION.search(" ".join(sentence[: wrong.start()].split()[-6:]))
    return bool(_DENIES.search(sentence) or negated) and not declines_comment(sentence)


def declines_comment(sentence: str) -> bool:
    """Whether it records that somebody was asked and gave no answer."""
    return bool(_NO_COMMENT.search(sentence))


def is_response(sentence: str) -> bool:
    return is_denial(sentence) or declines_comment(sentence)


def _accused(sentence: str, match: re.Match[str]) -> list[str]:
    before, after = _DATELINE.sub("", sentence[: match.start()]), sentence[match.end() :]
    if match.re is _CHARGE and not _PASSIVE.search(before):
        target = re.split(r" (?:of|with|for|over|by|in|on) ", f"{after} ", maxsplit=1)[0]
        is_adjective = match[0] == "alleged" and re.search(r"(?:\b(?:[Tt]he|[Aa]n)|['’]s) $", before)
        following = [] if is_adjective else _parties(f"so {target}")
        if following and (
            _TAKES_AN_OBJECT.match(match[0]) or SPEECH.fullmatch(re.sub("(?:e|es|ing)$", "es", match[0]))
        ):
            return [following[0].name]
        if match[0] == "accusing" and len(earlier := mentions_in(before)) > 1 and before.endswith(", "):
            return [earlier[-1].name]  # "Voss attacked Pike, accusing the mayor of…"
        if _AN_OBJECT.match(after):
            return []  # Whoever stands before it makes the charge.
        if "ation" in match[0] and not _FACES.search(before):
            return []
    is_wrong = match.re is WRONGDOING
    is_victim = is_wrong and match[0].endswith(("ed", "stolen")) and match[0] != "bribed"
    if not (is_victim and _SUFFERED.search(before)) and (doer := _doer(before, match[0])):
        return [doer]
    by = re.search(r"\b(?:by|against) (.+)", after)
    is_by = by and is_wrong and by[0].startswith("by")
    return [x.name for x in _parties(f"so {by[1]}")[:1]] if by and is_by else []


def _doer(before: str, wrong: str) -> str:
    """The subject of a verb's clause. A noun or an adjective belongs only to a name close before it."""
    # Whoever tells of the wrong stands before the verb of saying, and is not the one accused.
    ends = [x.end() for x in _NEW_CLAUSE.finditer(before) if before[x.end() :].strip()]
    ends = [end for end in ends if not any(x.start < end <= x.end for x in mentions_in(before))]
    clause = before[ends[-1] :] if ends else before
    clause = f"so {clause}" if ends and before[ends[-1] - 1].isalpha() else clause.lstrip()
    clause = re.sub(r", [^,]+,|, .+ (?=whose )", " ", clause)
    found = _parties(clause)
    if not _A_DEED.match(wrong) or re.search(
        r"(?:\b(?:its|his|her|their|the|an?|with|those)|['’]s) $", before
    ):
        near = [x for x in found if len(clause[x.end :].split()) <= _WORDS_FROM_ITS_OWNER]
        found = near if near == found else near[-1:]
    first = clause.partition(" ")[0]
    # A headline may call somebody by a role alone.
    return found[0].name if found else first * (first.lower() in ROLES)


def _parties(text: str) -> list[Mention]:
    """Not a place, a people, or a name that only describes: "the Texas lawmaker"."""

    def describes(name: Mention) -> bool:
        following = re.match(r" ([a-z]+)\b", text[name.end :])
        return bool(
            following
            and re.search(r"\b[Tt]he $", text[: name.start])
            and following[1] not in FUNCTION_WORDS
            and is_uninflected(following[1])
            and not following[1].endswith("ly")
        )

    return [
        x
        for x in mentions_in(text)
        if not (_NO_DOER.search(text, 0, x.start) or describes(x))
        and (x.title or looks_personal(x.name) or not _is_a_people(x.name, text[x.end :]))
    ]


def _is_a_people(name: str, after: str) -> bool:
    """ "Latinos", or the "American" of "American power", but not "Julian lied"."""
    following = "".join(after.split()[:1])
    is_adjective = following.isalpha() and following not in FUNCTION_WORDS and not _A_DEED.match(following)
    return bool(_A_PEOPLE.fullmatch(name)) and (name.endswith("s") or is_adjective)


def _as_known(name: str, parties: Sequence[str]) -> str:
    known = [party for party in parties if names(party, name) or names(name, party)]
    return known[0] if len(known) == 1 else name
