"""Whole assignments through the real pipeline on SQLite, with the models loaded and no verdict cached."""

import logging
import random
import resource
import time
from contextlib import ExitStack, contextmanager
from statistics import median
from unittest import mock

from django.test import override_settings

from common.brief import Brief
from common.local_models import load_models, networks
from common.models import CachedVerdict
from editorial.access import Right
from editorial.actions.assignments import file_assignment, request_recheck
from editorial.actions.edits import edit_sentence
from editorial.filing.orders import Attachment, Order
from editorial.management.base import prepare_desk
from editorial.pipeline import run_next, run_to_rest
from editorial.revisions import add_revision, changing, fresh_piece
from research.reading import read_document
from tests.benchmarks.harness import DATA, table
from tests.operations import made_up
from tests.operations.faults.world import answer
from tests.support.chat_server import ChatServer
from tests.support.site_server import Page, SiteServer
from writing import patches

SUBJECTS = ["Zoom", "Krisp", "Evernote", "Jitsi", "Slack", "GoToMeeting", "Basecamp", "Sana", "Rev"]
BRIEF = Brief(
    question="What do meeting apps do with stored audio after a user closes an account?",
    subjects=SUBJECTS,
    words=1400,
)
PRODUCTS = ["Mail", "Phone", "Boards", "Events", "Rooms", "Forms", "Clips", "Tasks", "Sheets"]


def documents_of(subject):
    """The newest of each kind."""
    paths = sorted((DATA / "policies/meeting-apps").glob(f"*{subject.lower()}--*"))
    return list({path.name.split("--")[1]: path for path in paths}.values())


def variant(path, product):
    """The document as another product's, with a fifth of its words dropped, so that no score is reused."""
    document, chance = read_document(path.read_bytes(), url=path.as_uri()), random.Random(path.name + product)
    lines, heading = [f"# {document.title} for {product}"], None
    for passage in document.passages:
        if passage.locator != heading:
            lines.append(f"## {(heading := passage.locator)}")
        words = passage.text.split()
        lines.append(" ".join(word for word in words if not word.islower() or chance.random() > 0.2))
    return Attachment(
        path.stem.replace("--", f"--{product.lower()}-", 1) + ".md", "\n\n".join(lines).encode()
    )


def timed(order):
    CachedVerdict.objects.all().delete()
    started = time.monotonic()
    assignment = file_assignment(order, by=None)
    run_to_rest(assignment)
    return assignment, time.monotonic() - started


def seconds_in(assignment, stage):
    return [
        (job.finished_at - job.started_at).total_seconds() for job in assignment.jobs().filter(stage=stage)
    ]


def local_engine():
    paths = [path for subject in SUBJECTS for path in documents_of(subject)]
    files = [Attachment(path.name, path.read_bytes()) for path in paths]
    results, assignments = [], []
    for products in ([], PRODUCTS):
        attachments = files + [variant(path, product) for product in products for path in paths]
        assignment, seconds = timed(Order(BRIEF, attachments=attachments, web=False, engine="local"))
        handoff = assignment.latest_handoff().handoff
        stages = [f"{sum(seconds_in(assignment, stage)):.1f}" for stage in ("research", "write", "check")]
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        counts = [len(attachments), len(handoff.rejected_sources), len(handoff.claims)]
        results.append([*counts, f"{seconds:.1f}", *stages, f"{peak:.2f}"])
        assignments.append(assignment)
    header = ["Documents", "Set aside", "Claims", "Seconds", "Research", "Writing", "Checks", "Peak GB"]
    table("The reference assignment, local engine", header, results)
    return assignments[0]


def reworded(text):
    """No longer a quotation, so that only the model can judge it."""
    text = text.replace("“", "").replace("”", "")
    for old, new in (("your", "a user’s"), ("the", "that"), ("and", "as well as"), ("will", "is going to")):
        text = text.replace(f" {old} ", f" {new} ")
    return text


def one_sentence_edit(assignment):
    """The local engine's draft quotes, and is checked mostly by code. A model's or a person's paraphrases."""
    piece = fresh_piece(assignment.pieces.get().pk)
    quoting = paraphrasing = piece.current.draft
    cited = [s for s in quoting.sentences if s.claim_ids and s.role == "body" and "“" in s.text]
    for sentence in cited:
        paraphrasing = patches.edit(paraphrasing, sentence.id, reworded(sentence.text))
    results = []
    for name, draft in (("Quotations", quoting), ("Paraphrases", paraphrasing)):
        CachedVerdict.objects.all().delete()
        with changing(piece, None, Right.WORK) as (current, _):
            add_revision(current, draft, name)
        run_to_rest(assignment)
        for sentence in cited[:: max(len(cited) // 9, 1)][:9]:
            text = reworded(sentence.text).rstrip(".") + ", in short."
            edit_sentence(piece, sentence.id, text, seen=fresh_piece(piece.pk).current.number, by=None)
            run_to_rest(assignment)
        full, *again = seconds_in(assignment, "check")[-10:]
        edits = [f"{seconds:.2f} ({seconds / full:.1%})" for seconds in (median(again), max(again))]
        results.append([name, len(draft.sentences), f"{full:.2f}", *edits])
    header = ["Draft of", "Sentences", "Full check", "Median of 9 edits", "Slowest"]
    table("Checking again after an edit, in seconds", header, results)


@contextmanager
def counting_local_models():
    with mock.patch.object(
        networks._Network, "_run", autospec=True, side_effect=networks._Network._run
    ) as runs:
        yield runs


def unchanged_pages():
    results = []
    for name, etag in (("Answered 304", '"1"'), ("Sent whole", "")):
        with ExitStack() as stack:
            model = stack.enter_context(ChatServer(answer))
            sites = [stack.enter_context(SiteServer({"/robots.txt": ""})) for _ in range(4)]
            handoff = made_up.handoff(1000, lambda n, sites=sites: sites[n % 4].url(f"/{n}.md"))
            for n, source in enumerate(handoff.sources, 1):
                sites[n % 4].pages[f"/{n}.md"] = Page(made_up.page(source), etag=etag)
            hosts = [site.host for site in sites]
            stack.enter_context(override_settings(**model.settings, PROOFDESK_FETCH_ALLOW=hosts))
            handoff = handoff.model_copy(update={"sources": [made_up.captured(s) for s in handoff.sources]})
            assignment = file_assignment(Order(BRIEF, handoff=handoff, mode="import", web=False), by=None)
            assignment.pieces.update(state="spiked")  # Nothing need be written.
            run_to_rest(assignment)
            request_recheck(assignment, by=None)
            asked = len(model.requests)
            with counting_local_models() as runs:
                run_next(assignment_id=assignment.pk)
        outcomes = [result["outcome"] for result in assignment.rechecks.latest("pk").results.values()]
        seconds = f"{seconds_in(assignment, 'recheck')[-1]:.1f}"
        results.append([name, outcomes.count("same"), len(model.requests) - asked, runs.call_count, seconds])
    header = ["Pages", "Found unchanged", "Chat calls", "Local model calls", "Seconds"]
    table("Rechecking 1,000 unchanged pages", header, results)


def main():
    logging.getLogger("proofdesk").setLevel(logging.WARNING)
    prepare_desk()
    load_models()
    one_sentence_edit(local_engine())
    unchanged_pages()
