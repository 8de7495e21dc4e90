"""The workspace as a folder of Markdown files, to be read without Proofdesk."""

import re
from collections.abc import Iterable, Sequence

from common.english.tokens import words
from common.urls import is_web
from research.documents import DocumentStore
from research.handoff import Claim, Source
from research.workspace.state import Page, Workspace

_WITHHELD = "Withheld: this comes from a confidential document."
_KEPT = "Kept on the desk, as the assignment has a confidential source."


def workspace_files(
    ws: Workspace, store: DocumentStore, *, with_confidential: bool, withhold: str = ""
) -> dict[str, str]:
    """Text by path. `withhold` is a text to take out of what research wrote.

    Without `with_confidential`, such a document shows by its public name alone. The log and the notices stay
    out too, as they repeat people's notes and what a document says of itself.
    """
    if not with_confidential:
        ws = ws.model_copy(update={"notices": [_KEPT] * bool(ws.notices)})
    pages = {f"pages/{p.id}.md": p for p in ws.pages if with_confidential or not p.confidential}
    notes = {f"notes/{n:02}-{_slug(subject)}.md": subject for n, subject in enumerate(_subjects(ws), 1)}
    written = {
        "index.md": _index(ws, notes, pages),
        "checklist.md": _checklist(ws),
        "log.md": _log(ws) if with_confidential else _document("Progress log", _KEPT),
        "searches.md": _searches(ws),
        "rejected.md": _rejected(ws, with_confidential),
        **{path: _notes(ws, subject, with_confidential) for path, subject in notes.items()},
    }
    if withhold:
        written = {path: text.replace(_plain(withhold), "(withheld)") for path, text in written.items()}
    return written | {path: _page(page, store) for path, page in pages.items()}


def _index(ws: Workspace, notes: dict[str, str], pages: dict[str, Page]) -> str:
    answered, partial, cells = ws.coverage()
    rounds = [
        (r.number, r.sources_gained, r.claims_gained, f"{r.answered} and {r.partial} of {r.cells}", r.tokens)
        for r in ws.rounds
    ]
    return _document(
        ws.brief.question,
        f"Sources read: {ws.sources_read}. Claims: {len(ws.claims)}. Of {cells} checklist cells, {answered} "
        f"are answered and {partial} partly. {_plain(ws.stop_reason)}",
        _list(map(_plain, ws.notices)),
        "[Checklist and gaps](checklist.md) · [Progress log](log.md) · [Searches](searches.md) · "
        "[Rejected sources](rejected.md)",
        "## Rounds",
        _table(["Round", "Sources gained", "Claims gained", "Answered and partly", "Tokens"], rounds),
        "## Notes",
        _list(f"[{_plain(subject) or 'General'}]({path})" for path, subject in notes.items()),
        "## Pages as read",
        _list(f"[{_plain(page.name)}]({path}), {page.source_type}" for path, page in pages.items()),
    )


def _checklist(ws: Workspace) -> str:
    cells = [(cell.subject, cell.topic, cell.status, ", ".join(cell.claim_ids)) for cell in ws.checklist]
    gaps = [
        _list([_plain(gap.gap)])
        + "".join(f"\n  - Searched: {_plain(query)}" for query in gap.queries)
        + "".join(f"\n  - Rejected: {_plain(url)}" for url in gap.rejected_urls)
        for gap in ws.gaps
    ]
    return _document(
        "Checklist", _table(["Subject", "Question", "Status", "Claims"], cells), "## Gaps", *gaps
    )


def _log(ws: Workspace) -> str:
    entries = [(entry.round, entry.subject, entry.kind, entry.text) for entry in ws.log]
    return _document("Progress log", _table(["Round", "Subject", "Kind", "Entry"], entries))


def _searches(ws: Workspace) -> str:
    rows = [
        (
            s.round,
            s.subject,
            s.service,
            s.query,
            f"Failed: {s.error}" if s.error else s.results,
            " ".join(s.urls),
        )
        for s in ws.searches
    ]
    return _document("Searches", _table(["Round", "Subject", "Where", "Query", "Results", "Addresses"], rows))


def _rejected(ws: Workspace, with_confidential: bool) -> str:
    # An upload that could not be read may have been a confidential one.
    rows = [
        (r.url, r.reason, r.reversed_because if with_confidential else r.reversed_because and _KEPT)
        if with_confidential or (is_web(r.url) and not r.confidential)
        else ("A supplied document", r.code.replace("_", " "), "")
        for r in ws.rejections
    ]
    return _document("Rejected sources", _table(["Source", "Reason", "Reversed because"], rows))


def _notes(ws: Workspace, subject: str, with_confidential: bool) -> str:
    claims = [claim for claim in ws.claims if (claim.subject or "") == subject]
    notes = [_note(claim, ws.sources_of(claim), with_confidential) for claim in claims]
    return _document(
        subject or "General", *notes or ["No evidence was found. The checklist says what was tried."]
    )


def _note(claim: Claim, sources: list[Source], with_confidential: bool) -> str:
    heading = f"## {claim.claim_id} ({claim.support})"
    if not with_confidential and any(source.confidential for source in sources):
        return f"{heading}\n\n{_WITHHELD}"
    said = [_plain(text) for text in (claim.claim_text, claim.limitation, claim.reasoning) if text]
    cited = [
        f"> {_plain(s.excerpt)}\n\n{s.source_id}: {_plain(s.url)}, {_plain(s.locator)} ({s.access_status})"
        for s in sources
    ]
    return "\n\n".join([heading, *said, *cited])


def _page(page: Page, store: DocumentStore) -> str:
    facts = [
        page.url,
        page.source_type,
        f"Captured {page.retrieved_at:%Y-%m-%d}",
        f"SHA-256 {page.snapshot_hash}",
    ]
    facts += [f"Dated {page.published}"] if page.published else []
    facts += [f"An archive’s copy: {page.archive_url}"] if page.archive_url else []
    passages = store.document(page.snapshot_hash).passages
    text = [
        f"**{_plain(passage.locator) or passage.id}** {_plain(passage.full_text)}" for passage in passages
    ]
    return _document(page.name, _list(map(_plain, facts + page.notices)), *text)


def _subjects(ws: Workspace) -> list[str]:
    return list(dict.fromkeys([*ws.rows, *(claim.subject or "" for claim in ws.claims)]))


def _document(title: str, *blocks: str) -> str:
    return "\n\n".join([f"# {_plain(title)}", *filter(None, blocks)]) + "\n"


def _list(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _table(header: list[str], rows: Sequence[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return (
        "\n".join(f"| {' | '.join(_plain(str(cell)) for cell in line)} |" for line in lines)
        if rows
        else "None."
    )


def _plain(text: str) -> str:
    """A page's words stay words: no link, image or tag of theirs comes alive in a Markdown viewer."""
    return re.sub(r"[\\`*\[\]<>|]", r"\\\g<0>", " ".join(text.split()))


def _slug(subject: str) -> str:
    return "-".join(words(subject))[:40] or "general"
