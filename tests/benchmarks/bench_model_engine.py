"""What the model engine asks of a scripted model, through the real pipeline and the real client."""

import logging
import time
from collections import Counter
from contextlib import ExitStack

from django.conf import settings
from django.test import override_settings

from common.local_models import load_models
from editorial.filing.orders import Attachment, Order
from editorial.management.base import prepare_desk
from research.capture.store import DatabaseStore
from tests.benchmarks.bench_speed import BRIEF, SUBJECTS, documents_of, timed
from tests.benchmarks.harness import table
from tests.support import scripted_researcher, scripted_writer
from tests.support.chat_server import ChatServer
from tests.support.site_server import SiteServer

FOUR = ["Zoom", "Krisp", "Evernote", "Rev"]
CALL_DELAY, FETCH_DELAY = 1.0, 0.3


def careless(request):
    """Gets one figure wrong and loosens one sentence, so that the checker and the repair are called."""
    if not scripted_writer.is_for_writing(request):
        return scripted_researcher.competent(request)
    reply = scripted_writer.competent(request)
    if request.schema_name == "WholePiece":
        first, second = (section["paragraphs"][0]["sentences"][0] for section in reply["sections"][:2])
        first["text"] = "Its terms say that it keeps everything for 987 days."
        second["text"] = "Its terms say that it holds on to everything for as long as it likes."
    return reply


def waves(server):
    """The longest run of calls of which each began only after the one before was answered."""
    count, answered = 0, 0.0
    for visit in server.site.requests:
        if visit.method == "POST" and visit.at >= answered:
            count, answered = count + 1, visit.at + CALL_DELAY
    return count


def calls():
    files = [Attachment(path.name, path.read_bytes()) for name in FOUR for path in documents_of(name)]
    brief = BRIEF.model_copy(update={"subjects": FOUR, "words": 800})
    results = []
    for window in (128_000, 4096):
        with (
            ChatServer(careless, delay=CALL_DELAY, window=window) as model,
            override_settings(**model.settings),
        ):
            assignment, _ = timed(Order(brief, attachments=files, web=False, engine="model"))
        store, pages = DatabaseStore(assignment), assignment.latest_workspace().workspace.usable_pages()
        text = sum(len(p.text) for page in pages for p in store.document(page.snapshot_hash).passages)
        sent = sum(len(message["content"]) for request in model.requests for message in request.messages)
        kinds = ", ".join(f"{n} {kind}" for kind, n in Counter(r.schema_name for r in model.requests).items())
        made = [
            len(assignment.latest_handoff().handoff.claims),
            assignment.pieces.get().current.draft.word_count,
        ]
        sizes = [f"{sent:,}", f"{text:,}", f"{sent / text:.2f}"]
        results.append([f"{window:,}", len(model.requests), waves(model), *sizes, *made, kinds])
    header = [
        "Window",
        "Calls",
        "Waves",
        "Prompt characters",
        "Of sources",
        "Ratio",
        "Claims",
        "Words",
        "Replies",
    ]
    table("Four companies' policies", header, results)


def reference_assignment():
    """As shipped, and then with one call at a time."""
    results = []
    for name, concurrency in (
        ("As shipped", settings.PROOFDESK_MODEL_CONCURRENCY),
        ("One call at a time", 1),
    ):
        with ExitStack() as stack:
            model = stack.enter_context(ChatServer(careless, delay=CALL_DELAY, window=128_000))
            pages = [{f"/{path.name}": path.read_bytes() for path in documents_of(s)} for s in SUBJECTS]
            sites = [stack.enter_context(SiteServer(own, delay=FETCH_DELAY)) for own in pages]
            allowed = {"PROOFDESK_FETCH_ALLOW": [site.host for site in sites]}
            with override_settings(**model.settings, **allowed, PROOFDESK_MODEL_CONCURRENCY=concurrency):
                urls, began = [site.url(path) for site in sites for path in site.pages], time.process_time()
                _, seconds = timed(Order(BRIEF, urls=urls, web=False, engine="model"))
                busy = time.process_time() - began
        fetches = sum(len(site.requests) for site in sites)
        waits = len(model.requests) * CALL_DELAY + fetches * FETCH_DELAY
        times = [f"{waits:.0f}", f"{busy:.1f}", f"{seconds:.1f}"]
        results.append([name, len(model.requests), waves(model), fetches, *times])
    header = ["Run", "Calls", "Waves", "Fetches", "Added delays, summed", "CPU seconds", "Seconds"]
    table("The reference assignment", header, results)


def main():
    logging.getLogger("proofdesk").setLevel(logging.WARNING)
    prepare_desk()
    load_models()
    calls()
    reference_assignment()
