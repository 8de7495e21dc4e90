"""Statements about what a source leaves unsaid. No model judges these well, so code looks for the thing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from common.english.accusations import accusation
from common.english.attribution import outside_quotations
from common.english.lexicon import NEGATION
from common.english.quantities import find_quantities
from writing.checks.alignment import Reading
from writing.checks.cases import Fault, in_quotes
from writing.checks.frames import DOCUMENT, beyond_attribution
from writing.checks.overlap import stem_set, words_outside
from writing.checks.rules.vocabulary import SILENCE

_TELL = (
    r"(?:say|stat(?:e|(?=ing))|specif(?:y|ie)|mention|nam(?:e|(?=ing))|address|explain|establish|spell|"
    r"single|refer|defin(?:e|(?=ing))|identif(?:y|ie)|list|"
    r"distinguish|indicat(?:e|(?=ing))|discuss|make clear)"
    r"(?:e?s|ing)?"
)
_SILENT = re.compile(
    rf"(?:(?:\b(?:do(?:es)? not|do(?:es)?n['’]t|never|without|stops? short of)(?: \w+ly)?"
    rf"|\b(?P<none>Neither|None of|Nothing in|No)(?P<of>(?: [\w’']+){{1,4}}?)) {_TELL}(?: out| to)?"
    r"|\b(?:do(?:es)? not|do(?:es)?n['’]t) (?:give|set)(?= an? (?:\w+ )?(?:deadline|date|figure|reason|time))"
    r"|\b(?:gives?|sets?|names?|specif(?:y|ies)) no|\bmakes? no (?:mention of|reference to)"
    r"|\b(?:is|are) silent (?:on|about)|\bsays? nothing (?:about|on|of)|\bleaves? (?:open|unsaid|unclear)"
    r"|\b(?:is|remains) (?:unclear|not clear)(?= wh| how| if))\b",
    re.IGNORECASE,
)
_JOINT = re.compile(r"[,;]? (?:but|though|although|while|yet|and)(?= )|[;—–]|,(?= without)| (?=without|\()")
_RESUMES = re.compile(r"[;—–]|, (?=(?:but|though|although|while|yet|and|which|because|since)\b)")
_PRESUPPOSES = re.compile(
    r"^ that\b|\b(?:which|who|why|its|their)\b|\b(?:the|how) \w+ (?:that|it|they|he|she)\b"
)
_ONE_PASSAGE = re.compile(
    r"\b(?:passage|clause|section|sentence|paragraph|provision|wording|there)s?\b", re.I
)
_A_TIME = re.compile(r"\b(?:deadline|time ?(?:limit|frame|table|line)|how (?:long|soon|quickly))\b")
_AN_AMOUNT = re.compile(r"\b(?:figure|amount|number|price|how (?:much|many))\b")
_MANNER = stem_set("specifically particular explicitly expressly name directly exactly either cover include")


@dataclass(frozen=True)
class Silence:
    words: str
    matter: str
    """What is said to be left unsaid."""
    of_a_passage: bool
    """As against a whole document, which only an editor can vouch for."""


def parted(sentence: str, origin: frozenset[str]) -> tuple[str, list[Silence]]:
    """What the sentence says besides, and what it says that its sources leave unsaid."""
    own = outside_quotations(sentence, "_")
    match = _SILENT.search(own)
    if not match:
        return sentence, []
    joints = list(_JOINT.finditer(own, 0, match.start() + len("without")))
    start, opening = (joints[-1].start(), joints[-1].end()) if joints else (0, 0)
    subject = match["of"] or own[opening : match.start()]
    resumes = _RESUMES.search(own, match.end())
    following = _SILENT.search(own, match.end(), resumes.start() if resumes else len(own))
    joined = list(_JOINT.finditer(own, match.end(), following.start())) if following else []
    end = joined[-1].start() if joined else resumes.start() if resumes else len(own)
    matter = sentence[match.end() : end].rstrip(". )")
    names_a_source = DOCUMENT.search(subject) or _ONE_PASSAGE.search(subject)
    strangers = beyond_attribution(subject, origin)
    has_a_figure = any(figure.unit not in ("day", "business day") for figure in find_quantities(matter))
    if len(strangers) > bool(names_a_source) or accusation(matter) or has_a_figure:
        return sentence, []
    if _PRESUPPOSES.search(matter) and not re.match(r" (?:whether|if)\b", matter):
        return sentence, []
    rest = sentence[:start] + sentence[end:]
    if not start:
        rest = re.sub(r"^\W*(?:(?:but|though|although|while|yet|and) )?", "", rest)
    # "…, without saying whether" speaks of the passage that the sentence has just reported.
    of_a_passage = bool(
        start or _ONE_PASSAGE.search(own[:end]) or (not names_a_source and not stem_set(subject))
    )
    rest, more = parted(rest, origin)
    return rest, [Silence(sentence[match.start() : end].strip(". "), matter.strip(), of_a_passage), *more]


def is_reported(silence: Silence, reading: Reading) -> bool:
    """Whether the passage itself says that something was left unsaid. That is then checked like any fact."""
    return any(SILENCE.search(line.text) and line.stems & stem_set(silence.matter) for line in reading.lines)


def broken_silences(silence: Silence, reading: Reading) -> Iterator[Fault]:
    """The passage does have the thing."""
    lines = [line for line in reading.lines if line.cited or not silence.of_a_passage]
    for matter in re.split(r",? (?:n?or) (?=whether|how|what|when)", silence.matter):
        is_time, is_amount = _A_TIME.search(matter), _AN_AMOUNT.search(matter)
        wanted = stem_set(_A_TIME.sub("", _AN_AMOUNT.sub("", matter))) - _MANNER - reading.origin
        for line in lines:
            figures = [x.words for x in find_quantities(line.text) if x.unit.endswith("day") == bool(is_time)]
            if not wanted <= line.stems or ((is_time or is_amount) and not figures):
                continue
            if (is_time or is_amount) and NEGATION.search(matter) is None and not find_quantities(matter):
                reason = f"Says {in_quotes([silence.words])}, but the passage gives {in_quotes(figures[:1])}."
                yield Fault(reason, (silence.words,), tuple(figures[:1]), contradicts=True)
                return
            if wanted and not (is_time or is_amount):
                found = words_outside(line.text, line.stems - wanted)
                reason = (
                    f"Says {in_quotes([silence.words])}, but the passage does speak of {in_quotes(found)}."
                )
                yield Fault(reason, (silence.words,), tuple(found), contradicts=True)
                return
