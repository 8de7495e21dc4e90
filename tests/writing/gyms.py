"""Evidence about three fictional gyms, with one of everything that a writer has to handle."""

from datetime import UTC, datetime

from common.brief import Brief
from research.handoff import Claim, Conflict, GapSearch, Handoff, Source
from writing.writer import write_draft

QUESTION = "What do gyms do with prepaid fees after a member cancels?"
REFUNDS, NOTICE = "Are prepaid fees refunded?", "How much notice is needed?"
SUBJECTS = ["Anvil", "Birch", "Cobalt", "Dune"]
BRIEF = Brief(question=QUESTION, subjects=SUBJECTS, words=700)
VAGUE = "The passage does not mention prepaid fees."

PASSAGES = [
    ("Anvil", REFUNDS, "We will refund unused prepaid fees within 30 days of cancellation.", None),
    ("Anvil", NOTICE, "Members must give one calendar month of notice in writing, unless they are moving "
     "abroad or a doctor has advised them in writing to stop exercising altogether.", None),
    ("Anvil", REFUNDS, "We may deduct outstanding charges from any sum that we owe you.", VAGUE),
    ("Anvil", REFUNDS, "Charges for lockers are settled at the front desk on your last day.", VAGUE),
    ("Birch", REFUNDS, "Prepaid fees are never refunded.", None),
    ("Birch", NOTICE, "You can cancel at any time with 14 days of notice.", None),
    ("Birch", REFUNDS, "We may refund prepaid fees if a club closes for more than two weeks.", None),
    ("Birch", REFUNDS, "Late charges are waived for members who have been in hospital.", VAGUE),
    ("Cobalt", REFUNDS, "Charges already paid can be transferred to a friend on request.", VAGUE),
    ("Cobalt", REFUNDS, "Unused personal training sessions expire six months after purchase.", None),
]  # fmt: skip


def record(number, subject, topic, excerpt, limitation=None, **source_fields):
    kind = "terms of membership" if number % 3 else "refund policy"
    source = Source(
        source_id=f"S-{number:02}",
        url=f"https://{subject.lower()}.example/{kind.split()[0]}",
        source_type=kind,
        locator=f"Clause {number}",
        excerpt=excerpt,
        access_status="available",
        publisher=subject,
        retrieved_at=datetime(2026, 3, 4, tzinfo=UTC),
    ).model_copy(update=source_fields)
    claim = Claim(
        claim_id=f"C-{number:02}",
        claim_text=f"According to {subject}’s {kind}: “{excerpt}”",
        support="partial" if limitation else "direct",
        confidence="high",
        source_ids=[source.source_id],
        allowed_use="With attribution.",
        subject=subject,
        topic=topic,
        limitation=limitation,
    )
    return claim, source


def handoff_of(records, **fields):
    claims, sources = [claim for claim, _ in records], [source for _, source in records]
    empty = {"coverage_gaps": [], "rejected_sources": []}
    return Handoff(assignment_scope=QUESTION, claims=claims, sources=sources, **empty | fields)


def gyms():
    gap = f"The documents reviewed for Cobalt do not answer the question “{NOTICE}”"
    handoff = handoff_of(
        [record(number, *passage) for number, passage in enumerate(PASSAGES, 1)],
        subjects=SUBJECTS,
        topics=[REFUNDS, NOTICE],
        coverage_gaps=[gap, "No usable document was found for Dune."],
        searches=[GapSearch(gap=gap, subject="Cobalt", topic=NOTICE)],
        conflicts=[
            Conflict(claim_ids=["C-05", "C-07"], reason="One says never, and the other makes an exception.")
        ],
    )
    inference = Claim(
        claim_id="C-11",
        claim_text="Anvil may deduct outstanding charges from a refund of prepaid fees.",
        support="inference",
        confidence="medium",
        source_ids=["S-01", "S-03"],
        allowed_use="As an inference.",
        subject="Anvil",
        topic=REFUNDS,
        reasoning="A refund is a sum owed to the member.",
    )
    return handoff.model_copy(update={"claims": [*handoff.claims, inference]})


def plenty(subjects=("Anvil", "Birch", "Cobalt"), each=13):
    """More evidence than most lengths have room for."""
    things = "lockers towels classes parking saunas guests coaching tennis squash swimming massage yoga golf"
    excerpt = (
        "Members who paid in advance for {} can ask at the front desk for the unused part of that payment "
        "to be returned to their bank account within {} days."
    )
    passages = [(subject, REFUNDS, excerpt.format(thing, 10 + index)) for subject in subjects
                for index, thing in enumerate(things.split()[:each])]  # fmt: skip
    return handoff_of([record(number, *passage) for number, passage in enumerate(passages, 1)])


def succeeded(handoff, claim_id, *records):
    """The handoff after research withdrew a claim, with these records in its place."""
    heirs = [claim.model_copy(update={"replaces": [claim_id]}) for claim, _ in records]
    changes = {
        "claims": [*(claim for claim in handoff.claims if claim.claim_id != claim_id), *heirs],
        "sources": [*handoff.sources, *(source for _, source in records)],
        "conflicts": [conflict for conflict in handoff.conflicts if claim_id not in conflict.claim_ids],
    }
    return handoff.model_copy(update=changes)


def with_records(handoff, *records):
    claims, sources = [claim for claim, _ in records], [source for _, source in records]
    return handoff.model_copy(
        update={"claims": [*handoff.claims, *claims], "sources": [*handoff.sources, *sources]}
    )


def secret_record():
    return record(
        20, "Birch", REFUNDS, "Managers should stall every refund request for ninety days.",
        url="upload:///okafor-memo.pdf", title="Memo from R. Okafor",
        confidential=True, public_name="an internal memo",
    )  # fmt: skip


def local_draft(handoff=None, **brief):
    return write_draft(BRIEF.model_copy(update=brief), handoff or gyms(), chat=None)[-1]


def citing(draft, claim_id, role="body"):
    return [s for s in draft.sentences if claim_id in s.claim_ids and s.role == role]


def text_of(draft):
    return "\n".join(" ".join(sentence.text for sentence in block) for block in draft.blocks())
