"""The evidence brief: the answer, the evidence in the shape that suits it, and what is missing."""

from bisect import bisect_right
from collections.abc import Collection
from dataclasses import replace

from common.brief import Brief
from common.english.wording import capitalised
from common.local_models import Cache
from writing.draft import MARKER
from writing.evidence import Evidence
from writing.framing.gaps import gap_sentences
from writing.framing.labels import (
    FAQ_GAPS_HEADING,
    FINDINGS_HEADING,
    GAPS_HEADING,
    OTHER_HEADING,
    SCOPE_HEADING,
    TIMELINE_HEADING,
    VOICES_HEADING,
    headline_for,
    subject_heading,
)
from writing.framing.quoting import DATELINE
from writing.framing.scope import scope_sentences
from writing.layout import Block, Line, count_words
from writing.local.comparison import Comparison
from writing.local.matching import claims_on, outline_points
from writing.local.redundancy import worth_telling
from writing.local.selection import Unit, by_priority, paragraphs, with_responses
from writing.local.shapes import is_comparison, leads, timeline
from writing.local.wording import Narrator

_ROOM = 1.05
_SHORTEST_SENTENCE = 8
_GAPS_A_PARAGRAPH = 4


def compose(brief: Brief, evidence: Evidence, cache: Cache | None) -> list[Block]:
    """As much of the evidence as the length allows, and at least each subject's best claim."""
    ranked = worth_telling(by_priority(evidence), evidence, cache)
    points = _outline(brief, ranked, evidence, cache)
    essential = {id(held[0]) for held in points.values() if held}
    essential |= {
        id(unit) for unit in {evidence.subject(unit[0]): unit for unit in reversed(ranked)}.values()
    }
    # A comparison opens with its table, so that no subject is singled out, an FAQ with its first question.
    has_lead = not is_comparison(evidence) and brief.form != "faq"
    opening = leads(brief, _unoutlined(ranked, points), evidence, cache) if has_lead else []
    essential |= set(map(id, opening))
    ranked.sort(key=lambda unit: id(unit) not in essential)

    comparison = Comparison(brief, evidence, cache)

    def piece(count: int) -> list[Block]:
        return _piece(
            brief, evidence, with_responses(ranked[:count], ranked, evidence), opening, points, comparison
        )

    most = min(len(ranked), len(essential) + brief.words // _SHORTEST_SENTENCE)
    counts = range(len(essential), most + 1)
    fitting = bisect_right(counts, brief.words * _ROOM, key=lambda count: count_words(piece(count)))
    return piece(counts[max(fitting - 1, 0)])


def heading(text: str) -> Block:
    return [Line(capitalised(text), role="heading")]


def closing(brief: Brief, evidence: Evidence, told: Collection[str] | None = None) -> list[Block]:
    """The gaps and the limits of the review, if there are any. `told` are the claims that the prose cites."""
    gaps = gap_sentences(brief, evidence.handoff, told or ())
    runs = [gaps[start : start + _GAPS_A_PARAGRAPH] for start in range(0, len(gaps), _GAPS_A_PARAGRAPH)]
    runs.append(scope_sentences(evidence, told, has_gaps=bool(gaps)))
    title = SCOPE_HEADING if not gaps else FAQ_GAPS_HEADING if brief.form == "faq" else GAPS_HEADING
    blocks = [[Line(text) for text in run] for run in runs if run]
    return [heading(title), *blocks] if blocks else []


def _piece(
    brief: Brief,
    evidence: Evidence,
    told: list[Unit],
    opening: list[Unit],
    points: dict[str, list[Unit]],
    comparison: Comparison,
) -> list[Block]:
    keys = {claim.claim_id for unit in told for claim in unit}
    blocks = [[Line(headline_for(brief), role="headline")], *comparison.blocks(keys)]
    narrator, compares = Narrator(evidence), is_comparison(evidence)
    if not compares:
        placed = list(opening)
        dated = timeline(brief, _unoutlined(told, points), evidence) if brief.form == "explainer" else []
        blocks += narrator.section(placed)
        entries = [(when, unit) for when, unit in dated if unit not in opening]
        blocks += [heading(TIMELINE_HEADING)] if entries else []
        for when, unit in entries:
            first, *rest = narrator.section([unit])[0]
            blocks.append([replace(first, text=f"{when.words}{DATELINE}{first.text}"), *rest])
            placed.append(unit)
        told = [unit for unit in told if not any(unit is other for other in placed)]
    for title, section in _sections(brief, evidence, told, points):
        if title or any(block[0].role == "heading" for block in blocks):
            blocks.append(heading(title or OTHER_HEADING))
        if not section:
            blocks.append([Line(MARKER, question=title)])
        if not compares:
            blocks += narrator.section(paragraphs(section, evidence, by_teller=True))
            continue
        voices: dict[str, list[Unit]] = {subject: [] for subject in evidence.subjects}
        for unit in section:
            voices.setdefault(evidence.voice(unit[0]), []).append(unit)
        for about_one in filter(None, voices.values()):
            blocks += narrator.section(paragraphs(about_one, evidence))
    return blocks + closing(brief, evidence, keys)


def _unoutlined(units: list[Unit], points: dict[str, list[Unit]]) -> list[Unit]:
    outlined = {id(unit) for held in points.values() for unit in held}
    return [unit for unit in units if id(unit) not in outlined]


def _sections(
    brief: Brief, evidence: Evidence, told: list[Unit], points: dict[str, list[Unit]]
) -> list[tuple[str, list[Unit]]]:
    """The reporter's outline, and the form's own sections for whatever the outline leaves out."""
    position = {key: index for index, key in enumerate(evidence.claims)}
    rest = {id(unit): unit for unit in sorted(told, key=lambda unit: position[unit[0].claim_id])}
    outlined = [(point, [rest.pop(id(u)) for u in held if id(u) in rest]) for point, held in points.items()]
    others = _usual_sections(brief, evidence, list(rest.values()))
    return others + outlined if len(rest) > len(told) / 2 else outlined + others


def _usual_sections(brief: Brief, evidence: Evidence, told: list[Unit]) -> list[tuple[str, list[Unit]]]:
    if not told or brief.form in ("brief", "news"):
        return [("", told)] if told else []
    by_subject = _by_subject(told, evidence) if is_comparison(evidence) else {"": told}
    by_topic: dict[str, list[Unit]] = {topic: [] for topic in evidence.handoff.topics}
    for unit in told:
        by_topic.setdefault(unit[0].topic or "", []).append(unit)
    by_topic = {topic: held for topic, held in by_topic.items() if held}
    if len(by_topic) > 1 and (brief.form == "faq" or len(by_subject) == 1):
        titles = {"": OTHER_HEADING, brief.question: FINDINGS_HEADING}
        return [
            (topic if topic and brief.form == "faq" else titles.get(topic, topic), held)
            for topic, held in by_topic.items()
        ]
    if list(by_subject) != [""]:
        return [
            (subject_heading(name, brief.form) if name else "", held) for name, held in by_subject.items()
        ]
    tellers = {evidence.teller(claim) for unit in told for claim in unit}
    return [(VOICES_HEADING if len(tellers) > 1 and brief.form != "faq" else "", told)]


def _by_subject(told: list[Unit], evidence: Evidence) -> dict[str, list[Unit]]:
    found: dict[str, list[Unit]] = {subject: [] for subject in [*evidence.subjects, ""]}
    for unit in told:
        found[evidence.subject(unit[0])].append(unit)
    return {subject: held for subject, held in found.items() if held}


def _outline(
    brief: Brief, ranked: list[Unit], evidence: Evidence, cache: Cache | None
) -> dict[str, list[Unit]]:
    """The evidence for each of the reporter's points, best first. A unit goes to one point only."""
    unit_of = {claim.claim_id: unit for unit in ranked for claim in unit}
    claims = evidence.known(list(unit_of))
    bearing = {point: claims_on(point, claims, evidence, cache) for point in outline_points(brief)}
    held: dict[str, list[Unit]] = {point: [] for point in bearing}
    taken: set[int] = set()
    turns = [(rank, len(found), point, c) for point, found in bearing.items() for rank, c in enumerate(found)]
    for *_, point, claim in sorted(turns, key=lambda turn: (turn[0] > 0, turn[1], turn[0])):
        if id(unit := unit_of[claim.claim_id]) not in taken:
            taken.add(id(unit))
            held[point].append(unit)
    # A point whose evidence all went to other points is covered, and must not be marked as lacking it.
    return {point: units for point, units in held.items() if units or not bearing[point]}
