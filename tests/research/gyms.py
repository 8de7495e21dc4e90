"""Short documents of fictional gyms, and a way to research them."""

from common.brief import Brief
from research import engine
from research.validation import validate_handoff
from tests.support.memory_store import MemoryStore

QUESTION = "What do gyms do with locker photos after a member cancels the membership?"

ALDER = """# Alder Fitness Privacy Policy

Last updated: March 3, 2025

Alder Fitness Ltd ("Alder", "we") runs gyms. This policy tells you how we look after your details.

## Cancelling

When you cancel your membership, we delete your locker photos within 30 days. However, we keep a photo
if the police have asked for it.

## Towels

We lend you one towel on each visit, and you must hand it back at the desk.
"""

ALDER_HELP = """# Alder help: leaving us

After you cancel a membership, we erase the photos of your locker from our kiosks within 45 days.

You can reach our front desk on any weekday.
"""

BIRCH = """# Birch Terms of Service

These terms are between you and Birch Clubs Inc. ("Birch", "we").

## Definitions

"Member Files" means the photos, notes and measurements that we hold for you.

## Ending your membership

After you cancel your membership, we keep Member Files for up to two years.
"""

CEDAR = """# Cedar Terms of Service

These terms are between you and Cedar Gyms Inc. ("Cedar", "we").

## Parking

You may park in our yard while you train. We are cheaper than Alder, and we open at six in the morning.
"""


def store_with(**documents):
    store = MemoryStore()
    for name, text in documents.items():
        store.upload(f"{name}.md", text)
    return store


def research(
    kit, subjects=("Alder", "Birch", "Cedar"), *, question=QUESTION, ask=(), web=False, rounds=3, urls=()
):
    brief = Brief(question=question, subjects=list(subjects), sub_questions=list(ask))
    return finish(engine.start(brief, supplied=[*kit.store.uploads, *urls], web=web, rounds=rounds), kit)


def finish(ws, kit):
    """Stores and reloads the workspace between rounds, as the pipeline does."""
    while not ws.finished:
        ws = engine.run_round(ws, kit)
        ws = type(ws).model_validate_json(ws.model_dump_json())
    return ws


def handed_over(ws):
    return validate_handoff(engine.to_handoff(ws).model_dump(mode="json"))


def excerpts(ws, subject):
    return " ".join(source.excerpt for claim in ws.claims_about(subject) for source in ws.sources_of(claim))


def claim_with(ws, words):
    return next(claim for claim in ws.claims if words in claim.claim_text)
