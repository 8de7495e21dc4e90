"""The outline: a model proposes it, and code makes it sound and shares out the length."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from common.local_models import Cache
from research.handoff import Claim
from writing.framing.labels import headline_for, subject_heading
from writing.layout import Block, Line
from writing.local.matching import claims_on, outline_points
from writing.local.selection import by_priority
from writing.model import prompts
from writing.model.briefing import Briefing, Material
from writing.model.replies import Outline, Worded, lines_from
from writing.patches import plain_text

WORDS_A_CLAIM = 35
TOLERANCE = 0.15
UNHEADED = ("brief", "news")
_FEWEST_WORDS_A_CLAIM = 18
_SUMMARY_LENGTHS = (80, 30, 16)
_MOST_SECTIONS = 40
_MOST_GAPS = 8


@dataclass
class Written:
    """What a model wrote, before code adds what it must."""

    headline: Line
    sections: list[tuple[str, list[Block]]]
    """Each with its heading, which may be empty."""
    notes: list[str]
    cells: dict[tuple[str, str], Line] | None = None
    """By row and column. None if the table is still to be worded."""


@dataclass
class Section:
    heading: str
    point: str
    claims: list[Claim]
    missing: list[str] = field(default_factory=list)
    """Questions for research."""


def plan(briefing: Briefing, words: int, cache: Cache | None) -> tuple[Line, list[Section]]:
    """The headline, and the sections that `words` words have room for, the opening first."""
    evidence, brief = briefing.evidence, briefing.brief
    ranked = briefing.visible([claim for unit in by_priority(evidence) for claim in unit])
    outline = _ask(briefing, ranked, max(words // WORDS_A_CLAIM, 1))
    usable = {claim.claim_id: claim for claim in briefing.visible(evidence.usable)}
    sections = [
        Section(
            "" if brief.form in UNHEADED else plain_text(planned.heading),
            plain_text(planned.point)[:300],
            [usable[key] for key in dict.fromkeys(planned.claim_ids) if key in usable],
            [question for question in map(plain_text, planned.missing[:3]) if question],
        )
        for planned in outline.sections[:_MOST_SECTIONS]
    ]
    if not sections or sections[0].heading:
        sections.insert(0, Section("", "The opening: the best short answer to the question.", ranked[:1]))
    served = {
        planned.outline_point
        for planned in outline.sections[:_MOST_SECTIONS]
        if planned.claim_ids or planned.missing
    }
    for number, point in enumerate(outline_points(brief), 1):
        if number not in served:
            bearing = claims_on(point, evidence.usable, evidence, cache)[:3]
            sections.append(Section(point, point, briefing.visible(bearing), [] if bearing else [point]))
    sections += _for_forgotten_subjects(sections, ranked, briefing)
    _trim(sections, ranked, words // _FEWEST_WORDS_A_CLAIM, briefing)
    for section in sections:
        opponents = (key for claim in section.claims for key in evidence.opponents.get(claim.claim_id, []))
        section.claims = briefing.visible(evidence.known([*(c.claim_id for c in section.claims), *opponents]))

    headline = headline_from(outline.headline, outline.headline_claim_ids, briefing)
    return headline, [sections[0], *(s for s in sections[1:] if s.claims or s.missing)]


def headline_from(text: str, claim_ids: list[str], briefing: Briefing) -> Line:
    lines = lines_from(
        [Worded(text=text, claim_ids=claim_ids, question="")], briefing.evidence.handoff, "headline"
    )
    return lines[0] if lines else Line(headline_for(briefing.brief), role="headline")


def most_words(claim: Claim) -> int:
    """What a claim can fill when it is attributed and put in plain words."""
    return min(len(f"{claim.claim_text} {claim.limitation or ''}".split()), 80) * 3 // 2 + 15


def _ask(briefing: Briefing, ranked: list[Claim], room: int) -> Outline:
    """Claims are shortened to fit the window, and only then left out, the least important first."""
    assignment = dict(briefing.assignment)
    if points := outline_points(briefing.brief):
        assignment["outline"] = points

    def material(claims: Sequence[Claim], length: int) -> Material:
        gaps = briefing.evidence.handoff.coverage_gaps[: _MOST_GAPS if length == _SUMMARY_LENGTHS[0] else 0]
        return {
            "brief": assignment,
            "room": room,
            "records": briefing.summaries(claims, length),
            "gaps": gaps,
        }

    offered = ranked[: max(4 * room, 40)]
    fitting = (n for n in _SUMMARY_LENGTHS if briefing.fits(prompts.OUTLINE, material(offered, n), Outline))
    length = next(fitting, _SUMMARY_LENGTHS[-1])
    shown = briefing.most_that_fit(prompts.OUTLINE, offered, lambda claims: material(claims, length), Outline)
    return briefing.ask("outline", prompts.OUTLINE, material(shown, length), Outline)


def _for_forgotten_subjects(
    sections: list[Section], ranked: list[Claim], briefing: Briefing
) -> list[Section]:
    evidence, form = briefing.evidence, briefing.brief.form
    told = {evidence.subject(claim) for section in sections for claim in section.claims}
    forgotten: dict[str, list[Claim]] = {}
    for claim in ranked:
        if (subject := evidence.subject(claim)) not in told:
            forgotten.setdefault(subject, []).append(claim)
    return [
        Section(
            "" if form in UNHEADED else subject_heading(subject, form),
            f"{subject} {briefing.brief.question}".strip(),
            claims[:3],
        )
        for subject, claims in forgotten.items()
    ]


def _trim(sections: list[Section], ranked: list[Claim], room: int, briefing: Briefing) -> None:
    """Drops the least important claims from too full a plan, but never a subject's last in a section."""
    subject = briefing.evidence.subject
    excess = sum(len(section.claims) for section in sections) - room
    for claim in reversed(ranked):
        for section in sections:
            if excess <= 0:
                return
            if claim in section.claims and sum(subject(c) == subject(claim) for c in section.claims) > 1:
                section.claims.remove(claim)
                excess -= 1
