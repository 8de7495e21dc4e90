"""Partial claims' limitations. One sentence can give them for several passages, and cites each of those."""

import re
from collections import Counter
from typing import NamedTuple

from common.english.wording import capitalised, run_on, stopped
from research.handoff import Claim, Handoff
from writing.draft import Draft, Sentence
from writing.evidence import Evidence
from writing.layout import Line
from writing.patches import section_of

IN_PART = "(in part)"
MOST_SILENCES = 2

_PASSAGE = re.compile(r"(?:The|This) (?:passage|source|excerpt|document|policy|text) (?=\w+s\b)")
_SILENCE = re.compile(r"does not (mention|say) ([^.;]+)")


class Silence(NamedTuple):
    """What a passage does not mention, or does not say."""

    verb: str
    matter: str


class _Form(NamedTuple):
    """Ways to begin, by how many of the passages are silent. Each ends in the shape that its verb takes."""

    one: str
    both: str
    every: str
    some: str
    and_some: str
    one_of_two: str


_FORMS = (
    _Form(
        "That passage does not |{}",
        "Neither passage |{}s",
        "None of these passages |{}s",
        "Not all of these passages |{}",
        "not all |{}",
        "One of the two passages does not |{}",
    ),
    _Form(
        "The passage stops short of |{}ing",
        "Both passages stop short of |{}ing",
        "These passages stop short of |{}ing",
        "Some of these passages stop short of |{}ing",
        "some stop short of |{}ing",
        "One of them stops short of |{}ing",
    ),
    _Form(
        "Nothing in that passage |{}s",
        "Nothing in either passage |{}s",
        "Nothing in those passages |{}s",
        "Not every passage here |{}s",
        "not every one |{}s",
        "One of those passages does not |{}",
    ),
    _Form(
        "That wording does not |{}",
        "The two passages do not |{}",
        "The wording cited here does not |{}",
        "Some of the wording cited here does not |{}",
        "some of it does not |{}",
        "Part of that wording does not |{}",
    ),
)


def silences(claim: Claim) -> list[Silence]:
    """The limitation taken apart, if all it says is "The passage does not mention… and does not say…"."""
    opener = _PASSAGE.match(limitation := _tidy(claim))
    parts = re.split(r",? and (?=does not )", limitation[opener.end() : -1]) if opener else []
    found = [Silence(*match.groups()) for part in parts if (match := _SILENCE.fullmatch(part))]
    return found if len(found) == len(parts) <= MOST_SILENCES else []


def limitation_wordings(claims: list[Claim], among: int = 0) -> list[str]:
    """Ways to give the claims' limitations, the plainest first; none if one sentence cannot hold them.

    `among` is the number of passages that the reader has just been given, where some have no limitation.
    """
    passages = max(among, len(claims))
    if not all(map(silences, claims)):
        same = len({claim.limitation for claim in claims}) == 1 and claims[0].limitation
        return _as_recorded(_tidy(claims[0]), len(claims), passages) if same else []
    counts = Counter(silence for claim in claims for silence in silences(claim))
    if not 0 < len(counts) <= MOST_SILENCES:
        return []
    ordered = sorted(counts, key=lambda silence: (counts[silence] < passages, silence))
    of_all = [counts[silence] == passages for silence in ordered]
    return [_worded(form, ordered, of_all, passages) for form in _FORMS]


def _worded(form: _Form, ordered: list[Silence], of_all: list[bool], passages: int) -> str:
    some, and_some = (form.one_of_two, "one does not |{}") if passages == 2 else (form.some, form.and_some)
    opening = form[min(passages, 3) - 1] if of_all[0] else some
    text = ""
    for index, (verb, matter) in enumerate(ordered):
        subject, _, inflection = (and_some if index and not of_all[index] else opening).partition("|")
        joint = subject if not index else " or " if of_all[index] else f", and {subject}"
        text += f"{joint}{inflection.format(verb)} {matter}"
    return f"{text}."


def _as_recorded(limitation: str, passages: int, among: int) -> list[str]:
    if (opener := _PASSAGE.match(limitation)) and 1 < passages < among:
        rest = limitation[opener.end() :]
        return [f"More than one of these passages {rest}", f"Here, too, more than one passage {rest}"]
    if opener := _PASSAGE.match(limitation):
        each, rest = "That passage" if passages == 1 else "Each passage", limitation[opener.end() :]
        return [f"{each} {rest}", f"Here, too, the wording {rest}", f"{each} likewise {rest}"]
    lead = "One caveat applies" if passages == 1 else "One caveat applies to these passages"
    leads = (lead, "The same caveat applies here", "Here, too, there is a caveat")
    return [f"{lead}: {run_on(limitation)}" for lead in leads]


def _tidy(claim: Claim) -> str:
    return capitalised(stopped(" ".join((claim.limitation or "").split())))


def _every_wording(claims: list[Claim]) -> list[list[str]]:
    return (
        [limitation_wordings(claims, among) for among in (0, len(claims) + 1, len(claims) + 2)]
        if claims
        else []
    )


def is_limitation(sentence: Sentence | Line, evidence: Evidence) -> bool:
    """Whether the sentence is nothing but the limitations of the claims that it cites."""
    claims = evidence.known(sentence.claim_ids)
    known = len(claims) == len(sentence.claim_ids)
    return known and any(sentence.text in wordings for wordings in _every_wording(claims))


def passages_before(limitation: Sentence, draft: Draft, evidence: Evidence) -> list[Sentence]:
    """What "these passages" means: those from the first that it cites."""
    section = section_of(draft, limitation)
    earlier = [s for s in section[: section.index(limitation)] if s.role == "body" and s.claim_ids]
    earlier = [sentence for sentence in earlier if not is_limitation(sentence, evidence)]
    covered = [index for index, s in enumerate(earlier) if set(s.claim_ids) & set(limitation.claim_ids)]
    return earlier[covered[0] :] if covered else []


def reworded(limitation: Sentence, before: Evidence, claims: list[Claim], among: int) -> Line:
    """A limitation sentence in the form that it had, for the passages that it now covers."""
    was = _every_wording(before.known(limitation.claim_ids))
    form = next((wordings.index(limitation.text) for wordings in was if limitation.text in wordings), 0)
    spoke_of_some = limitation.text not in was[0]
    wordings = limitation_wordings(claims, max(among, len(claims) + spoke_of_some))
    return Line(wordings[form % len(wordings)], [claim.claim_id for claim in claims])


def limitation_is_stated(claim: Claim, sentence: Sentence, draft: Draft, handoff: Handoff) -> bool:
    """In code's wording, once anywhere in the draft. A cell must also be marked as partial."""
    near = draft.sentences if sentence.role != "cell" or sentence.text.endswith(IN_PART) else []
    evidence, own = Evidence(handoff), limitation_wordings([claim])
    return any(
        is_limitation(other, evidence) or any(wording in other.text for wording in own)
        for other in [sentence, *near]
        if claim.claim_id in other.claim_ids
    )


def without_limitation(sentence: Sentence, handoff: Handoff) -> str:
    text = sentence.text.removesuffix(IN_PART) if sentence.role == "cell" else sentence.text
    for claim in handoff.claims:
        for wording in limitation_wordings([claim]) if claim.claim_id in sentence.claim_ids else []:
            text = text.replace(wording, "")
    return text.strip()


def is_orphan(limitation: Sentence, draft: Draft) -> bool:
    prose = (s for s in draft.sentences if s.role == "body" and s.id != limitation.id)
    return not any(key in sentence.claim_ids for sentence in prose for key in limitation.claim_ids)
