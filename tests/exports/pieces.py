"""A small piece about invented companies, with one source of every kind."""

import hashlib
from datetime import UTC, datetime

from research.handoff import Claim, Conflict, GapSearch, Handoff, RejectedSource, Source
from writing.draft import Draft, Sentence
from writing.exports import Stamp

STAMP = Stamp("An editor", datetime(2026, 3, 4, 9, 30, tzinfo=UTC), 3)
PAGE = b"<html><script>alert(1)</script><p>We keep receipts for up to 90 days.</p></html>"
MEMO = b"Project Nightjar memo. The night shift shreds the ledgers."
PAGE_HASH, MEMO_HASH = (hashlib.sha256(body).hexdigest() for body in (PAGE, MEMO))
SECRETS = ["nightjar", "shreds the ledgers", "Paragraph 77", "Wilhelmina", "/home/reporter", MEMO_HASH]


def source(number=1, **fields):
    defaults = {
        "url": "https://acme.example/terms",
        "source_type": "terms of service",
        "locator": "Receipts",
        "excerpt": "We keep receipts for up to 90 days.",
        "access_status": "available",
    }
    return Source(source_id=f"S-0{number}", **defaults | fields)


def claim(number, *source_numbers, **fields):
    defaults = {"claim_text": "A claim.", "support": "direct", "confidence": "high", "allowed_use": "Quote."}
    ids = [f"S-0{n}" for n in source_numbers or [number]]
    return Claim(claim_id=f"C-0{number}", source_ids=ids, **defaults | fields)


def draft_of(*lines):
    """Each line is (role, block, text, claim ids...)."""
    sentences = [
        Sentence(id=f"s{number}", role=role, block=block, text=text, claim_ids=claim_ids)
        for number, (role, block, text, *claim_ids) in enumerate(lines, 1)
    ]
    return Draft(sentences=sentences, next_id=len(lines) + 1)


HANDOFF = Handoff(
    assignment_scope="How long do shops keep receipts?",
    sources=[
        source(1, publisher="Acme", title="Terms of sale", snapshot_hash=PAGE_HASH, retrieved_at=STAMP.at),
        source(2, url="file:///home/reporter/bolt%20terms.pdf", locator="Page 4", excerpt="Bolt keeps none."),
        source(
            3,
            url="upload://7/nightjar-memo.txt",
            title="Project Nightjar",
            publisher="Wilhelmina",
            locator="Paragraph 77",
            excerpt="The night shift shreds the ledgers.",
            context="Nightjar says so. The night shift shreds the ledgers.",
            snapshot_hash=MEMO_HASH,
            confidential=True,
            public_name="an internal memo",
        ),
        source(
            4,
            url="https://cog.example/old",
            archive_url="https://archive.example/web/20240102/https://cog.example/old",
            archived_at=datetime(2024, 1, 2, tzinfo=UTC),
        ),
        source(5, url="https://dyno.example/", access_status="changed", current_text="We keep them a year."),
    ],
    claims=[
        claim(1),
        claim(2),
        claim(3, claim_text="Wilhelmina writes that the night shift shreds the ledgers."),
        claim(4, 4, 1, support="inference", reasoning="Both give the same period."),
        claim(5),
    ],
    coverage_gaps=["Neither nightjar-memo.txt nor the terms say who reads receipts."],
    rejected_sources=[
        RejectedSource(url="upload://8/nightjar-2.txt", reason="Nightjar, off topic", related_claim_ids=[])
    ],
    conflicts=[Conflict(claim_ids=["C-01", "C-03"], reason="One says “shreds the ledgers”.")],
    searches=[GapSearch(gap="Who reads receipts?", rejected_urls=["upload://8/nightjar-2.txt"])],
)

DRAFT = draft_of(
    ("headline", "b1", "How long shops keep your receipts"),
    ("body", "b2", "Acme says it keeps receipts for up to 90 days.", "C-01"),
    ("body", "b2", "Bolt says it keeps none.", "C-02"),
    ("heading", "b3", "What else is known"),
    ("body", "b4", "A memo describes records being destroyed.", "C-03"),
    ("body", "b4", "Cog appears to match Acme.", "C-04"),
    ("body", "b5", "Dyno gave the same period.", "C-05"),
    ("body", "b5", "Nobody reads them. [EVIDENCE NEEDED]"),
    ("body", "b5", "Everyone agrees.", "C-99"),
    ("column", "b6", "Shop"),
    ("column", "b6", "Receipts kept"),
    ("row", "b7", "Acme"),
    ("cell", "b7", "Up to 90 days", "C-01"),
    ("row", "b8", "Echo"),
    ("cell", "b8", "Not established"),
)
