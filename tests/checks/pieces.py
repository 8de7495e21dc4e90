"""A small handoff about two invented companies, and a way to check sentences against it."""

from common.brief import Brief
from research.handoff import Claim, Handoff, RejectedSource, Source
from writing.checks import check_draft
from writing.draft import Draft, Sentence

BRIEF = Brief(question="What do note apps do with drawings?", subjects=["Acme", "Borel"])
COPIES = "We may keep copies for up to 90 days."
LIMITATION = "The passage speaks of “content” and does not mention drawings."


def record(number, subject, excerpt, *, text=None, source=None, **fields):
    source_fields = {"url": f"https://{subject.lower()}.example/privacy", "access_status": "available"}
    found = Source(
        source_id=f"S-0{number}",
        source_type="privacy policy",
        locator="Section 4",
        excerpt=excerpt,
        publisher=subject,
        **source_fields | (source or {}),
    )
    claim = Claim(
        claim_id=f"C-0{number}",
        claim_text=text or f"{subject}’s privacy policy says: “{excerpt}”",
        confidence="high",
        allowed_use="Attribute.",
        subject=subject,
        **{"support": "direct", "source_ids": [found.source_id]} | fields,
    )
    return claim, found


def handoff(*replacements, **fields):
    records = [
        record(1, "Acme", COPIES),
        record(2, "Borel", "We keep logs for 30 days and invoices for seven years."),
        record(
            3,
            "Acme",
            "We delete your content when you close your account.",
            support="partial",
            limitation=LIMITATION,
        ),
        record(
            4,
            "Acme",
            "“Content” includes sketches.",
            text="Acme deletes sketches when an account is closed.",
            support="inference",
            source_ids=["S-03", "S-04"],
            reasoning="Content is deleted, and content includes sketches.",
        ),
        record(5, "Acme", "Deleted notes cannot be recovered."),
        record(6, "Borel", "We do not sell your notes."),
    ]
    by_id = {claim.claim_id: (claim, source) for claim, source in [*records, *replacements]}
    rejected = RejectedSource(
        url="https://blog.example/acme-facts", reason="Outdated: from 2014", related_claim_ids=[]
    )
    return Handoff(
        assignment_scope=BRIEF.question,
        claims=[claim for claim, _ in by_id.values()],
        sources=[source for _, source in by_id.values()],
        **{"coverage_gaps": [], "rejected_sources": [rejected]} | fields,
    )


def line(text, *claim_ids, role="body", block=None):
    return {"text": text, "claim_ids": list(claim_ids), "role": role, "block": block}


def draft(*lines):
    sentences = [
        Sentence(id=f"s{number}", **fields | {"block": fields["block"] or f"b{number}"})
        for number, fields in enumerate(lines, 1)
    ]
    return Draft(sentences=sentences, next_id=len(lines) + 1)


def check(*lines, evidence=None, **options):
    return check_draft(draft(*lines), evidence or handoff(), BRIEF, **options)


class Memory(dict):
    def get_many(self, keys):
        return {key: self[key] for key in keys if key in self}

    def set_many(self, values):
        self.update(values)
