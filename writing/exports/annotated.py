"""The annotated draft: every sentence beside its passages, then what was decided and what is missing."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from common.urls import is_web
from research.handoff import Claim, Handoff, Source
from writing.citations import describe, upload_name, working
from writing.draft import Draft, Sentence
from writing.exports.article import Stamp
from writing.exports.html import caveat, link, named, page, prose, text

Record = dict[str, Any]

_SUPPORT = {"direct": "The source says it", "partial": "The source says part of it", "inference": "Inferred"}
_ROLES = {"column": "table column", "row": "table row", "cell": "table cell", "body": ""}


def render_annotated(
    draft: Draft,
    handoff: Handoff,
    copies: Mapping[str, tuple[str, str]],
    pictures: Mapping[str, str],
    findings: list[Record],
    decisions: list[Record],
    approval: Stamp | None,
) -> str:
    """`copies` gives, by snapshot hash, the paths of the captured file and of its text.

    `pictures` gives, by source id, the path of a picture of its page.
    """
    sources = handoff.sources_by_claim()
    evidence = {
        claim.claim_id: _claim(claim, sources[claim.claim_id], copies, pictures) for claim in handoff.claims
    }
    flags = defaultdict(list)
    for finding in findings:
        for sentence_id in finding["sentence_ids"]:
            flags[sentence_id].append(f"Flagged, {finding['kind']}: {finding['reason']}")
    rows = "\n".join(_row(sentence, evidence, flags[sentence.id]) for sentence in draft.sentences)
    title = f"Fact check: {draft.headline or 'untitled draft'}"
    parts = [
        f"<h1>{text(title)}</h1>",
        f'<p class="about">Assignment: {text(handoff.assignment_scope)}</p>',
        '<table><thead><tr><th scope="col">The draft says</th>',
        '<th scope="col">The source says</th></tr></thead>',
        f"<tbody>\n{rows}\n</tbody></table>",
        _section("Decisions", [_decision(decision) for decision in decisions]),
        _section(
            "Records that disagree", [f"{', '.join(c.claim_ids)}: {c.reason}" for c in handoff.conflicts]
        ),
        _section("What the evidence does not establish", handoff.coverage_gaps),
        _section("Not read in full", unread_documents(handoff)),
        _section("Sources set aside", [f"{r.url}: {r.reason}" for r in handoff.rejected_sources]),
    ]
    return page(title, "\n".join(parts), approval, layout="annotated")


def unread_documents(handoff: Handoff) -> list[str]:
    """Each document that research read only in part, could not read or set aside, with the reason."""
    lines = []
    for entry in (entry for entry in handoff.coverage if entry.read != "whole"):
        address = entry.url if is_web(entry.url) else upload_name(entry.url)
        name = f"{entry.title} ({address})" if entry.title not in (None, "", address) else address
        if entry.url.startswith("withheld:"):
            name = "A confidential document" if entry.confidential else "An uploaded document"
        state = "read only in part" if entry.read == "part" else "not read"
        lines.append(f"{name}: {state}. {entry.detail or ''}".strip())
    return lines


def _row(sentence: Sentence, evidence: dict[str, str], flags: list[str]) -> str:
    words = prose(sentence.text)
    if sentence.role in ("headline", "heading"):
        words = f"<strong>{words}</strong>"
    label = " · ".join(filter(None, [sentence.id, _ROLES.get(sentence.role, sentence.role)]))
    said = f"<p>{words}</p>{_line(label)}" + "".join(_line(flag, "finding") for flag in flags)
    cited = [evidence.get(key) or _line(f"Unknown claim {key}", "finding") for key in sentence.claim_ids]
    if not cited and sentence.role in ("body", "cell"):
        cited = [_line("Cites no source.")]
    return f"<tr><td>{said}</td><td>{''.join(cited)}</td></tr>"


def _claim(
    claim: Claim, sources: list[Source], copies: Mapping[str, tuple[str, str]], pictures: Mapping[str, str]
) -> str:
    support = "Worked out from the table" if claim.computation else _SUPPORT[claim.support]
    remarks = [f"{claim.claim_id} · {support}.", claim.limitation, claim.reasoning]
    remarks += [working(claim.computation)] if claim.computation else []
    passages = (_passage(source, copies, pictures.get(source.source_id)) for source in sources)
    return "".join(passages) + _line(" ".join(filter(None, remarks)))


def _passage(source: Source, copies: Mapping[str, tuple[str, str]], picture: str | None) -> str:
    reference = describe(source)
    about = [named(reference), text(reference.place), text(reference.dates)]
    if paths := copies.get(source.snapshot_hash or ""):
        about += [link("as captured", paths[0]), link("its text", paths[1])]
    excerpt = f"<blockquote>{text(reference.excerpt or 'Withheld to protect the source.')}</blockquote>"
    if source.lead_in and reference.excerpt:
        excerpt = _line(source.lead_in) + excerpt
    if picture:
        excerpt += f'<img src="{picture}" alt="The passage on its page, with its words highlighted">'
    now = _line(f"It now reads: “{source.current_text}”", "finding") if source.current_text else ""
    return f'{excerpt}<p class="about">{" · ".join(filter(None, about))}{caveat(reference)}</p>{now}'


def _decision(decision: Record) -> str:
    """In the record's own order, since the desk decides what a decision holds."""
    fields = []
    for name, value in decision.items():
        if value and name != "key":
            shown = ", ".join(map(str, value)) if isinstance(value, list) else value
            fields.append(f"{name.replace('_', ' ').capitalize()}: {shown}")
    return " · ".join(fields)


def _section(heading: str, items: list[str]) -> str:
    lines = "\n".join(f"<li>{text(item)}</li>" for item in items)
    return f'<section class="sources"><h2>{heading}</h2><ul>\n{lines}\n</ul></section>' if items else ""


def _line(words: str, kind: str = "about") -> str:
    return f'<p class="{kind}">{text(words)}</p>'
