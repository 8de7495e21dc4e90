"""The local engine on real policies: supplied as files, and found through search on loopback sites."""

import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import bm25s
from django.test import override_settings

from common.brief import Brief
from common.chat import Chat
from common.english.tokens import stems, words
from common.local_models import load_models
from common.urls import file_name
from research import engine
from research.search import configured_search
from research.validation import validate_handoff
from tests.benchmarks.harness import DATA, rows, table
from tests.benchmarks.plain_search import PlainSearch
from tests.support import scripted_researcher
from tests.support.chat_server import ChatServer
from tests.support.memory_store import MemoryCache, MemoryStore
from tests.support.site_server import Page, SiteServer

POLICIES = DATA / "policies"
TYPES = {".html": "text/html; charset=utf-8", ".md": "text/markdown", ".pdf": "application/pdf"}
OTHER_WORDINGS = [
    "What happens to recordings when a customer cancels their account?",
    "How long do these services keep meeting audio after an account is deleted?",
]
SUB_QUESTIONS = ["Is content deleted when an account is terminated?", "How long are backups kept?"]


def assignments():
    reference = {
        "name": "Reference",
        "question": "What do meeting apps do with stored audio after a user closes an account?",
        "subjects": ["Zoom", "Krisp", "Evernote", "Jitsi", "Slack", "GoToMeeting", "Basecamp", "Sana", "Rev"],
        "silent": ["Rev"],
        "keys": [key | {"words": key["excerpt"]} for key in rows("policies/key-passages.jsonl")],
    }
    variants = [reference | {"name": "With neutral file names", "neutral": True}]
    variants += [reference | {"name": f"Reworded: {text}", "question": text} for text in OTHER_WORDINGS]
    variants.append(reference | {"name": "With two sub-questions", "ask": SUB_QUESTIONS})
    return reference, variants, rows(Path(__file__).parent / "labelled" / "research.jsonl")


def main():
    manifest = {file_name(entry["file"]): entry for entry in rows("policies/manifest.jsonl")}
    reference, variants, labelled = assignments()
    load_models()
    cache = MemoryCache()
    results = [supplied(assignment, manifest, cache) for assignment in [reference, *variants, *labelled]]
    measures = [
        "Key passages",
        "Wrong company",
        "Claims (most a subject)",
        "Expected gaps",
        "Answered, partly, cells",
    ]
    table(
        "Supplied documents (the first run has a cold cache)",
        ["Assignment", *measures, "CPU seconds", "Plain: key passages"],
        results,
    )

    with ExitStack() as stack:
        stack.enter_context(override_settings(**serve(stack, manifest)))
        results = [
            row for assignment in [reference, *labelled] for row in searched(assignment, manifest, cache)
        ]
    table(
        "Sources found by search", ["Assignment", "Rounds allowed (used)", *measures, "Pages read"], results
    )

    header = ["Calls", "Tokens", "Fetches", "Key passages", "Seconds", "Seconds, one after another"]
    table("Scripted model, 1 s a call and 0.3 s a fetch", header, [with_model(reference, manifest, cache)])


def supplied(assignment, manifest, cache):
    newest = {
        (entry["service"], entry["doc_type"]): name
        for name, entry in sorted(manifest.items(), key=lambda item: item[1]["date"])
        if entry["service"] in assignment["subjects"]
    }
    files = {name: manifest[name] for name in newest.values()}
    if assignment.get("neutral"):
        files = manifest = neutrally_named(files.values())
    store = MemoryStore()
    urls = [store.upload(name, (POLICIES / entry["file"]).read_bytes()) for name, entry in files.items()]
    began = time.process_time()
    ws = finish(
        engine.start(brief(assignment), supplied=urls, web=False, rounds=3),
        engine.Kit(store, cache=cache),
    )
    seconds = f"{time.process_time() - began:.1f}"
    return [
        assignment["name"],
        *score(ws, assignment, manifest, store),
        seconds,
        plainly(ws, assignment, store),
    ]


def neutrally_named(entries):
    """As a browser saves them: privacy.html, terms.md, terms (2).md."""
    saved = Counter()
    files = {}
    for entry in entries:
        kind, suffix = words(entry["doc_type"])[0], Path(entry["file"]).suffix
        saved[kind, suffix] += 1
        files[f"{kind}{f' ({saved[kind, suffix]})' * (saved[kind, suffix] > 1)}{suffix}"] = entry
    return files


def plainly(ws, assignment, store):
    """The key passages in each subject's best four paragraphs."""
    best = []
    for subject in ws.subjects:
        documents = [store.document(page.snapshot_hash) for page in ws.pages if subject in page.owners]
        if texts := [passage.text for document in documents for passage in document.passages]:
            best += [texts[place] for place in PlainSearch(texts).best(assignment["question"], 4)]
    text, keys = " ".join(best), assignment["keys"]
    return (
        f"{sum(key['words'] in text or key.get('or', key['words']) in text for key in keys)} of {len(keys)}"
    )


def searched(assignment, manifest, cache):
    kit = engine.Kit(MemoryStore(), configured_search(), cache=cache)
    ws = None
    for rounds in (3, 5, 10):
        # A run that stopped by itself short of its budget would stop there under a larger one too.
        if ws is None or ws.rounds_done == ws.budget:
            ws = finish(engine.start(brief(assignment), supplied=[], web=True, rounds=rounds), kit)
        measured = score(ws, assignment, manifest, kit.store)
        yield [assignment["name"], f"{rounds} ({ws.rounds_done})", *measured, ws.sources_read]


def with_model(assignment, manifest, cache):
    with ExitStack() as stack:
        server = stack.enter_context(ChatServer(scripted_researcher.competent, delay=1))
        stack.enter_context(override_settings(**serve(stack, manifest, delay=0.3), **server.settings))
        kit = engine.Kit(MemoryStore(), configured_search(), Chat("researcher"), cache)
        began = time.perf_counter()
        ws = finish(engine.start(brief(assignment), supplied=[], web=True, rounds=3), kit)
        seconds = time.perf_counter() - began
    calls, fetches = kit.chat.calls, len(kit.store.asked)
    found = score(ws, assignment, manifest, kit.store)[0]
    return [calls, kit.chat.tokens, fetches, found, f"{seconds:.0f}", f"{calls + 0.3 * fetches:.0f}"]


def brief(assignment):
    return Brief(
        question=assignment["question"],
        subjects=assignment["subjects"],
        sub_questions=assignment.get("ask", []),
    )


def finish(ws, kit):
    while not ws.finished:
        ws = engine.run_round(ws, kit)
    return ws


def score(ws, assignment, manifest, store):
    handoff = validate_handoff(engine.to_handoff(ws).model_dump(mode="json"))
    cited = [(claim, source) for claim in handoff.claims for source in ws.sources_of(claim)]
    for _, source in cited:
        assert any(
            source.excerpt in passage.text for passage in store.document(source.snapshot_hash).passages
        )
    found = sum(
        any(
            manifest[file_name(source.url)]["file"].endswith(file_name(key["file"]))
            and (key["words"] in source.excerpt or key.get("or", key["words"]) in source.excerpt)
            for _, source in cited
        )
        for key in assignment["keys"]
    )
    wrong = sum(manifest[file_name(source.url)]["service"] != claim.subject for claim, source in cited)
    gaps = sum(any(gap.subject == name for gap in handoff.searches) for name in assignment["silent"])
    most = max(len(ws.claims_about(subject)) for subject in ws.subjects)
    return [
        f"{found} of {len(assignment['keys'])}",
        wrong,
        f"{len(handoff.claims)} ({most})",
        f"{gaps} of {len(assignment['silent'])}",
        ", ".join(map(str, ws.coverage())),
    ]


def serve(stack, manifest, delay=0):
    """A site for each company, and a SearXNG-shaped keyword search over all of them. Returns the settings."""
    sites, results, texts = {}, [], []
    for name, entry in manifest.items():
        if entry["service"] not in sites:
            sites[entry["service"]] = stack.enter_context(SiteServer({}, delay))
        site, path = sites[entry["service"]], POLICIES / entry["file"]
        site.pages[f"/{name}"] = Page(path.read_bytes(), content_type=TYPES[path.suffix])
        store = MemoryStore()
        [read] = store.capture([store.upload(name, path.read_bytes())])
        text = " ".join(p.text for p in read.document.passages) if hasattr(read, "document") else ""
        title = f"{entry['service']} {entry['doc_type']}"
        results.append(
            {"url": site.url(f"/{name}"), "title": title, "content": text[:160], "engines": ["local"]}
        )
        texts.append((stems(title), stems(text)))
    indexes = [bm25s.BM25(), bm25s.BM25()]
    for index, field in zip(indexes, zip(*texts, strict=True), strict=True):
        index.index(list(field), show_progress=False)

    def search(visit):
        query = visit.query["q"]
        scores = sum(index.get_scores(stems(query)) for index in indexes)
        best = sorted(range(len(results)), key=lambda row: -scores[row])[:10]
        return {"query": query, "results": [results[row] for row in best], "unresponsive_engines": []}

    searx = stack.enter_context(SiteServer({"/search": search}))
    return {
        "SEARXNG_URL": searx.url(""),
        "PROOFDESK_SEARCH": ["searxng"],
        "PROOFDESK_FETCH_ALLOW": [site.host for site in sites.values()],
    }
