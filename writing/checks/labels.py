"""A sentence must fit what its records say of themselves: their support, subject, scope and reading."""

import re
from collections.abc import Iterator
from dataclasses import replace

from common.english.clauses import is_english
from common.english.lexicon import phrases
from common.english.names import mentions_in, surname
from common.english.quantities import find_quantities
from common.english.wording import listed, mentions
from research.handoff import Claim, Handoff
from writing import framing
from writing.checks.alignment import Reading, origin_of
from writing.checks.cases import INFERRED, Case, Check, Fault, in_quotes
from writing.checks.frames import beyond_attribution
from writing.checks.overlap import stem_set
from writing.checks.records import Records
from writing.checks.rules.quotations import QUOTATION
from writing.checks.standalone import Place
from writing.draft import Draft, Sentence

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
_OF_LIMITS = stem_set(
    """mention name specific specifically particular explicitly expressly address establish single refer cover
    define identify list give distinguish confirm speak unclear silent stop short leave open unsaid rather
    general generally broad broadly term apply include count kind type exactly mean happen itself"""
)
_SIDE_REMARK = re.compile(
    r"[,;]? (?=(?:but|though|although|without|while|yet)\b)|[;—–] ?| (?=\()|, and (?=it|does)"
)


def less_labelling(case: Case, claims: list[Claim]) -> Case:
    """Without the words that state a limitation or frame an inference, which no passage could bear out."""
    origin = origin_of(case.passages)
    text = _without_limitations(case.sentence, claims, origin)
    return replace(case, sentence=_without_inference_frame(text, origin) if case.inferred else text)


def _without_inference_frame(text: str, origin: frozenset[str]) -> str:
    """ "Taken together, the terms suggest that X" as "It suggests that X", which stays a hedge."""
    frame = _INFERENCE_FRAME.match(text)
    words = _INFERRING.sub("", frame[0]) if frame else ""
    if frame and not beyond_attribution(words, origin | stem_set("one mean")):
        return INFERRED + text[frame.end() :]
    return text


def states_limitation(text: str, claim: Claim) -> bool:
    limitation = stem_set(claim.limitation or "")
    particular = set(beyond_attribution(" ".join(limitation), _OF_LIMITS)) or limitation
    return bool(_LIMITS.search(text)) and bool(particular & stem_set(text))


def _without_limitations(text: str, claims: list[Claim], origin: frozenset[str]) -> str:
    """Less each clause that only puts a cited claim's limitation in other words."""
    limited = [claim for claim in claims if claim.limitation]
    allowed = _OF_LIMITS.union(origin, *(stem_set(claim.limitation or "") for claim in limited))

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


class Limits:
    """A partial claim's limitation must be given once in the piece."""

    def __init__(self, draft: Draft, handoff: Handoff) -> None:
        self.draft, self.handoff = draft, handoff

    def left_out(self, check: Check) -> Iterator[Fault]:
        """Charged to the first sentence of the text that cites the claim or, with none, the first cell."""
        for claim in check.claims:
            if claim.support != "partial":
                continue
            citing = [s for s in self.draft.sentences if claim.claim_id in s.claim_ids]
            first = min(citing, key=lambda s: (s.role != "body", s.role != "cell"))
            if first.id == check.sentence.id and not self._is_given(claim, citing):
                yield Fault(f"Leaves out the limit of its evidence: {claim.limitation}")

    def _is_given(self, claim: Claim, citing: list[Sentence]) -> bool:
        return any(
            states_limitation(sentence.text, claim)
            or framing.limitation_is_stated(claim, sentence, self.draft, self.handoff)
            for sentence in citing
        )


def unframed_inference(sentence: Sentence) -> Iterator[Fault]:
    if is_english(sentence.text) and not _INFERRING.search(sentence.text):
        yield Fault("States an inference as fact. Say that the documents suggest it.")


def wrong_subject(
    text: str, implied: str, claims: list[Claim], reading: Reading, subjects: list[str]
) -> Iterator[Fault]:
    """`implied` is the subject that the reader assumes, from the row or the heading, where none is named."""
    about = [claim.subject for claim in claims if claim.subject]
    known = [*about, reading.evidence, *(f"{x.speaker} {x.role} {x.origin}" for x in reading.case.passages)]
    named = [subject for subject in subjects if mentions(text, subject)]
    credited = named or ([implied] if implied and about else [])
    strangers = [name for name in credited if not any(mentions(where, name) for where in known)]
    if strangers and about:
        whose = listed(list(dict.fromkeys(about)))
        reason = f"Credits this to {in_quotes(strangers)}, but the evidence is about {whose}."
        yield Fault(reason, tuple(strangers), contradicts=True, exact=True)
    elif strangers and not all(stem_set(surname(name)) <= reading.known for name in strangers):
        yield Fault(f"The passage does not name {in_quotes(strangers)}.", tuple(strangers), exact=True)


def widened(reading: Reading, place: Place) -> Iterator[Fault]:
    """A segment's, a region's or a plan's figure may not be given as the whole's."""
    if not (reading.basis and has_an_amount(reading.statement)):
        return
    line = reading.basis[0]
    headings = [sentence for sentence in place.section if sentence.role == "heading"]
    around = stem_set(" ".join([reading.case.lead, *(s.text for s in [*headings, *place.paragraph])]))
    for part in line.passage.scope.split("; "):
        own = stem_set(
            " ".join(
                mention.name
                for mention in mentions_in(f"in {part}")
                if mention.name.isalpha() or " " in mention.name
            )
        )
        own -= stem_set(f"{line.passage.subject} {line.passage.publisher}")
        if own and not any(map(str.isdigit, part)) and own.isdisjoint(around):
            yield Fault(f"The passage is only about {part}, and the sentence does not say so.")


def has_an_amount(text: str) -> bool:
    return any(figure.unit or not 1900 <= figure.value <= 2100 for figure in find_quantities(text))


def machine_read(check: Check, records: Records) -> Iterator[Fault]:
    """Figures and names that only a scan or a recording gives, since those are what a machine misreads."""
    sources, text = records.behind(check.claims), check.sentence.text
    read = stem_set(" ".join(f"{s.excerpt} {s.context or ''}" for s in sources if s.machine_read))
    if not read:
        return
    typed = stem_set(" ".join(s.excerpt for s in sources if not s.machine_read))
    figures = [figure.words for figure in find_quantities(text)]
    marks = [x for x in figures if not stem_set(x) <= typed and (stem_set(x) & read or not typed)]
    marks += [x.name for x in mentions_in(text) if stem_set(x.name) & read - typed]
    if marks:
        is_heard = any(s.machine_read and s.anchor and s.anchor.seconds is not None for s in sources)
        how = "from a recording. Listen to it" if is_heard else "from a picture. Compare it with the page"
        reason = f"{in_quotes(marks)} {'was' if len(set(marks)) == 1 else 'were'} read by machine {how}."
        yield Fault(reason, tuple(marks), tuple(marks), exact=True, only_unconfirmed=True)
