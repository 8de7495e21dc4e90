"""The pipeline with a real model that invents things: SmolLM2-135M-Instruct, served by Ollama on loopback.

Code counts what it can. It also prints every sentence that raised no finding, to be read against the pages.
"""

import logging
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from django.conf import settings
from huggingface_hub import try_to_load_from_cache

from common.errors import ProofdeskError
from common.models import ModelCall
from editorial.actions.assignments import resume
from editorial.filing.orders import Order
from editorial.management.base import prepare_desk
from research.validation import validate_handoff
from tests.benchmarks.harness import table
from tests.desk.story import BRIEF, PAGES, filed, full_handoff, now, research_order
from tests.operations.services import free_port, wait_for
from tests.support.desk import open_findings, settle
from tests.support.site_server import SiteServer
from writing.framing import is_framing

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
RETRIES = 1
# The model often repeats itself until the window is full. The penalty and a small window keep that short.
MODELFILE = '''FROM ./weights
PARAMETER stop <|im_end|>
PARAMETER repeat_penalty 1.2
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
'''


def main():
    weights = try_to_load_from_cache(MODEL, "model.safetensors")
    if not shutil.which("ollama"):
        print("Skipped the tiny model: Ollama is not installed.")
    elif not isinstance(weights, str):
        print(f"Skipped the tiny model: it is not downloaded. Run `hf download {MODEL}`.")
    else:
        with ollama(Path(weights).parent) as url, SiteServer(dict(PAGES)) as site:
            settings.OPENAI_BASE_URL, settings.PROOFDESK_MODEL = url, "tiny"
            settings.PROOFDESK_FETCH_ALLOW, settings.PROOFDESK_MODEL_CONCURRENCY = [site.host], 1
            logging.disable(logging.WARNING)
            prepare_desk()
            measure(site)


@contextmanager
def ollama(weights):
    """A server of our own, with its own home and port."""
    host = f"127.0.0.1:{free_port()}"
    with tempfile.TemporaryDirectory(prefix="proofdesk-ollama-") as home:
        own = {"HOME": home, "OLLAMA_HOST": host, "OLLAMA_NO_CLOUD": "1", "OLLAMA_CONTEXT_LENGTH": "2560"}
        quietly = {"env": own | {"PATH": os.environ["PATH"]}, "cwd": home}
        quietly |= {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        shutil.copytree(weights, Path(home, "weights"))  # Ollama refuses the cache's symbolic links.
        Path(home, "Modelfile").write_text(MODELFILE)
        with subprocess.Popen(["ollama", "serve"], **quietly) as server:
            try:
                wait_for(lambda: subprocess.call(["ollama", "list"], **quietly) == 0, what="Ollama")
                subprocess.run(["ollama", "create", "tiny"], check=True, timeout=300, **quietly)
                yield f"http://{host}/v1"
            finally:
                server.terminate()


def measure(site):
    brief = BRIEF.model_copy(update={"words": 200})
    orders = {
        "Researcher and writer": replace(research_order(site), brief=brief),
        "Writer of a sound handoff": Order(
            brief, handoff=validate_handoff(full_handoff(site)), mode="import", web=False
        ),
        "Quick mode": replace(research_order(site, mode="quick"), brief=brief),
    }
    pages = {site.url(path): text for path, text in PAGES.items()}
    runs = {name: run(name, order, pages) for name, order in orders.items()}
    rows = [[label, *(figures[label] for figures in runs.values())] for label in next(iter(runs.values()))]
    table(f"{MODEL} under Ollama", ["", *runs], rows)


def run(name, order, pages):
    print(f"\n### {name}\n", flush=True)
    began, piece = time.monotonic(), filed(order, None)
    for retries_left in reversed(range(RETRIES + 1)):
        try:
            settle(piece)
            break
        except ProofdeskError as failure:
            print(f"- Stopped: {failure}", flush=True)
            if retries_left:
                resume(piece.assignment, by=None)

    piece, version = now(piece), piece.assignment.latest_workspace()
    log, sources = (version.workspace.log, version.workspace.sources) if version else ([], [])
    calls = ModelCall.objects.filter(job__assignment_id=piece.assignment_id)
    flagged, passed = judged(piece)
    return {
        "Ended": piece.get_state_display() if piece.current else "Stopped, with its cause",
        "Calls": calls.count(),
        "Unusable replies": calls.exclude(error="").count(),
        "Steps and claims refused": sum(entry.kind == "refusal" for entry in log),
        "Excerpts": len(sources),
        "Excerpts not on their page": sum(s.excerpt not in pages.get(s.url, "") for s in sources),
        "Sentences flagged as unsupported": len(flagged),
        "Other sentences, code's framing aside": len(passed),
        "Seconds": round(time.monotonic() - began),
    }


def judged(piece):
    if piece.current is None:
        return [], []
    revision = piece.current
    keys = {key for found in open_findings(piece, "unsupported") for key in found.sentence_ids}
    flagged, passed = [], []
    for sentence in revision.draft.sentences:
        if sentence.id in keys:
            flagged.append(sentence)
        elif not is_framing(sentence, revision.draft, revision.handoff_version.handoff, piece.brief):
            passed.append(sentence)
    for verdict, sentences in (("Flagged", flagged), ("Passed", passed)):
        for sentence in sentences:
            print(f"- {verdict} ({sentence.role}): {sentence.text} {sentence.claim_ids}", flush=True)
    return flagged, passed
