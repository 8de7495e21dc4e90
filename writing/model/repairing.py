"""The one repair that a model's failing sentences get, and the retelling of evidence that has changed."""

from collections.abc import Iterator, Sequence

from common.chat import BadReply
from common.local_models import Cache
from research.handoff import Claim
from writing.checks import check_draft
from writing.checks.consulting import Checker
from writing.draft import MARKER, Draft, Sentence
from writing.findings import Finding
from writing.layout import Line, replacing
from writing.model import prompts
from writing.model.briefing import Briefing, Material
from writing.model.replies import Repairs, Retelling, lines_from
from writing.patches import Patch, Region, apply_patch, section_of

MAX_REPAIRS = 40
_MOST_SENTENCES = 3
_TOKENS_A_REPAIR = 150
_SPARE_CLAIMS = 16
_TITLE_GROWTH = 4

_Failure = tuple[Sentence, Finding]


def repair(draft: Draft, briefing: Briefing, cache: Cache | None) -> Draft:
    """A repair stands only if it passes the checks. Otherwise the editor sees the sentence as first written.

    A marker, an invented id and a rejected source are never repaired: the editor should know of them.
    """
    chat = briefing.chat.for_role("checker")
    # A writer that has seen a secret may have let it into any sentence.
    may_ask = not (briefing.evidence.confidential - briefing.withheld and chat.remote)
    checker, sentences = Checker(chat, draft, may_ask=may_ask), draft.by_id()
    failing = [
        (sentence, finding)
        for finding in _unsupported(draft, briefing, checker, cache, None)
        if briefing.may_see(sentence := sentences[finding.sentence_ids[0]])
        and _is_real(finding, sentence, checker)
    ][:MAX_REPAIRS]
    replies = briefing.chat.each(lambda batch: _ask(draft, batch, briefing), _batches(failing, briefing))
    repairs = {id: lines for reply in replies for id, lines in reply.items()}
    if not repairs:
        return draft

    trial, became = _with(draft, repairs)
    findings = _unsupported(
        trial, briefing, Checker(chat, trial, may_ask=may_ask), cache, set().union(*became.values())
    )
    marked = {sentence.id for sentence in trial.sentences if MARKER in sentence.text}
    still_failing = {id for finding in findings for id in finding.sentence_ids} - marked
    return _with(draft, {id: lines for id, lines in repairs.items() if not became[id] & still_failing})[0]


def retell(draft: Draft, sentence: Sentence, claims: list[Claim], briefing: Briefing) -> list[Line]:
    """Sentences from the claims, for the place of one whose old words the model is not shown. May be none."""
    material = {"brief": briefing.assignment, **briefing.neighbours(draft, sentence)}
    material["records"] = briefing.records(claims)
    if briefing.visible(claims) != claims or not briefing.fits(prompts.RETELL, material, Retelling):
        return []
    handoff = briefing.evidence.handoff

    def check(reply: Retelling) -> list[str]:
        lines = lines_from(reply.sentences, handoff)
        if len(lines) > _MOST_SENTENCES * len(claims):
            return ["That is too many sentences."]
        cited = {key for line in lines for key in line.claim_ids}
        return [f"No sentence cites {claim.claim_id}." for claim in claims if claim.claim_id not in cited]

    try:
        reply = briefing.ask(f"rewrite {sentence.id}", prompts.RETELL, material, Retelling, check)
    except BadReply:
        return []
    return lines_from(reply.sentences, handoff)


def _unsupported(
    draft: Draft, briefing: Briefing, checker: Checker, cache: Cache | None, only: set[str] | None
) -> list[Finding]:
    handoff = briefing.evidence.handoff
    findings = check_draft(draft, handoff, briefing.brief, cache=cache, second_opinion=checker, only=only)
    return [finding for finding in findings if finding.kind == "unsupported" and finding.sentence_ids]


def _is_real(finding: Finding, sentence: Sentence, checker: Checker) -> bool:
    """Outside a headline, a doubt is a fault if the checker upholds it or the source says otherwise."""
    if sentence.id not in checker.doubted:
        return finding.can_overrule
    is_title = sentence.role in ("headline", "heading")
    return not is_title and (sentence.id in checker.upheld or finding.level == "wrong")


def _material(failing: Sequence[_Failure], briefing: Briefing, spare: Sequence[Claim] = ()) -> Material:
    cited = briefing.evidence.known([key for sentence, _ in failing for key in sentence.claim_ids])
    faults = [
        {
            "id": s.id,
            "role": s.role,
            "sentence": s.text[:1500],
            "cited": s.claim_ids,
            "problem": f.reason[:700],
        }
        for s, f in failing
    ]
    records = briefing.records([*cited, *(claim for claim in spare if claim not in cited)])
    return {"records": records, "faults": faults}


def _batches(failing: Sequence[_Failure], briefing: Briefing) -> Iterator[Sequence[_Failure]]:
    """One, unless the window is small. A sentence whose records overflow it is passed over."""
    while failing:
        most = failing[: briefing.chat.reply_room // _TOKENS_A_REPAIR or 1]
        batch = briefing.most_that_fit(prompts.REPAIR, most, lambda some: _material(some, briefing), Repairs)
        if batch:
            yield batch
        failing = failing[len(batch) or 1 :]


def _ask(draft: Draft, failing: Sequence[_Failure], briefing: Briefing) -> dict[str, list[Line]]:
    sentences = {sentence.id: sentence for sentence, _ in failing}
    near = list(sentences.values())
    material = briefing.with_draft(prompts.REPAIR, _material(failing, briefing), Repairs, draft, near)
    nearby = [key for sentence in near for other in section_of(draft, sentence) for key in other.claim_ids]

    def with_spare(claims: Sequence[Claim]) -> Material:
        return material | _material(failing, briefing, claims)

    spare = briefing.evidence.known([*nearby, *draft.cited_claim_ids()])[:_SPARE_CLAIMS]
    spare = list(briefing.most_that_fit(prompts.REPAIR, spare, with_spare, Repairs))
    try:
        reply = briefing.ask("repair", prompts.REPAIR, with_spare(spare), Repairs)
    except BadReply:
        return {}
    repairs = {}
    for offered in reply.repairs:
        if sentence := sentences.get(offered.id):
            lines = lines_from(offered.sentences, briefing.evidence.handoff, sentence.role)
            if _could_replace(lines, sentence):
                repairs[sentence.id] = lines
    return repairs


def _could_replace(lines: list[Line], sentence: Sentence) -> bool:
    """It must face the point that it replaces, and a headline or heading must stay one."""
    if sentence.role in ("headline", "heading"):
        longest = len(sentence.text.split()) + _TITLE_GROWTH
        return len(lines) == 1 and MARKER not in lines[0].text and len(lines[0].text.split()) <= longest
    faces_the_point = any(line.claim_ids or MARKER in line.text for line in lines)
    return faces_the_point and len(lines) <= (_MOST_SENTENCES if sentence.role == "body" else 1)


def _with(draft: Draft, repairs: dict[str, list[Line]]) -> tuple[Draft, dict[str, set[str]]]:
    """The repaired draft, and the ids that each repaired sentence became."""
    became = {}
    for id, lines in repairs.items():
        first_new = draft.next_id
        draft = apply_patch(draft, Patch(replacing(id, lines)), Region({id}, draft.by_id()[id].claim_ids))
        became[id] = {id, *(f"s{number}" for number in range(first_new, draft.next_id))}
    return draft, became
