"""A sentence must fit its claim's label, and credit the subject that the claim is about."""

import re
from collections.abc import Iterator
from dataclasses import replace

from common.english.wording import mentions
from research.handoff import Claim
from writing.checks.attribution import beyond_attribution, is_attributed
from writing.checks.cases import INFERRED, Case, Fault, in_quotes
from writing.checks.quotations import QUOTATION
from writing.checks.words import is_english, phrases, stems
from writing.draft import Sentence

_INFERRING = phrases(r"""suggest\w*, impl(?:y|ies|ied|ying|ication), appear\w*, seem\w*, apparently,
    presumably, (?:taken|read|put) together, read (?:alongside|with), infer\w*, likely, probably, indicat\w+,
    points? to, (?:one|this|that|a \w+) reading, it follows, would, may, might, could, in effect,
    evidently""")
_INFERENCE_FRAME = re.compile(
    r"^.{0,250}?\b(?:suggests?|impl(?:y|ies)|indicates?|to mean|it follows|it (?:appears|seems)) that "
    r"|^(?:taken|read) together, ",
    re.IGNORECASE,
)
_LIMITS = phrases(r"""(?:not|never|\w+n't|without|neither|nor|nothing|none|nowhere)(?: [\w'’]+){0,4}? (?:say|
    stat|specif|mention|nam|address|explain|establish|clear|spell|single|refer|cover|defin|identif|list|giv|
    distinguish|confirm|indicat|speak|tell)\w*, no (?:\w+ )?(?:mention|reference|word), unclear, silent,
    stops? short, leaves? (?:\w+ )?(?:open|unsaid|out), rather than, in general,
    not (?:\w+ ){1,3}(?:specifically|in particular|by name)""")
_OF_LIMITS = stems(
    """mention name specific specifically particular explicitly expressly address establish single refer cover
    define identify list give distinguish confirm speak unclear silent stop short leave open unsaid rather
    general generally broad broadly term apply include count kind type exactly mean happen itself"""
)
_SIDE_REMARK = re.compile(
    r"[,;]? (?=(?:but|though|although|without|while|yet)\b)|[;—–] ?| (?=\()|, and (?=it|does)"
)


def less_labelling(case: Case, claims: list[Claim]) -> Case:
    """Without the words that state a limitation or frame an inference, which no passage could bear out."""
    origin = stems(" ".join(f"{passage.speaker} {passage.origin}" for passage in case.passages))
    text = _without_limitations(case.sentence, claims, origin)
    return replace(case, sentence=_without_inference_frame(text, origin) if case.inferred else text)


def _without_inference_frame(text: str, origin: frozenset[str]) -> str:
    """ "Taken together, the terms suggest that X" as "It suggests that X", which stays a hedge."""
    frame = _INFERENCE_FRAME.match(text)
    words = _INFERRING.sub("", frame[0]) if frame else ""
    if frame and not beyond_attribution(words, origin | stems("one mean")):
        return INFERRED + text[frame.end() :]
    return text


def states_limitation(text: str, claim: Claim) -> bool:
    limitation = stems(claim.limitation or "")
    particular = set(beyond_attribution(" ".join(limitation), _OF_LIMITS)) or limitation
    return bool(_LIMITS.search(text)) and bool(particular & stems(text))


def _without_limitations(text: str, claims: list[Claim], origin: frozenset[str]) -> str:
    """Less each clause that only puts a cited claim's limitation in other words."""
    limited = [claim for claim in claims if claim.limitation]
    allowed = _OF_LIMITS.union(origin, *(stems(claim.limitation or "") for claim in limited))

    def is_limitation(part: str) -> bool:
        return any(states_limitation(part, claim) for claim in limited) and not beyond_attribution(
            part, allowed
        )

    if is_limitation(text):
        return ""
    unquoted = QUOTATION.sub(lambda quotation: "_" * len(quotation[0]), text)
    for remark in _SIDE_REMARK.finditer(unquoted):
        if is_limitation(text[remark.end() :]):
            return text[: remark.start()]
    return text


def unfit_for_label(sentence: Sentence, claims: list[Claim], attributed_nearby: bool) -> Iterator[Fault]:
    if not is_english(sentence.text):
        return
    if any(claim.support == "inference" for claim in claims):
        if not _INFERRING.search(sentence.text):
            yield Fault("States an inference as fact. Say that the documents suggest it.")
    elif sentence.role == "body" and not (attributed_nearby or is_attributed(sentence.text)):
        yield Fault("Does not say who says so. Attribute it to its source.")


def wrong_subject(
    text: str, implied: str, claims: list[Claim], evidence: str, subjects: list[str]
) -> Iterator[Fault]:
    """`implied` is the subject that the reader assumes, from the row or the heading, where none is named."""
    about = [claim.subject for claim in claims if claim.subject]
    named = [subject for subject in subjects if mentions(text, subject)]
    credited = named or ([implied] if implied and about else [])
    strangers = [name for name in credited if not any(mentions(known, name) for known in [*about, evidence])]
    if strangers:
        whose = f"is about {' and '.join(dict.fromkeys(about))}" if about else "does not name them"
        yield Fault(f"Credits this to {in_quotes(strangers)}, but the evidence {whose}.", tuple(strangers))
