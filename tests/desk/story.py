"""A story on three fictional companies, and the moves that people make on it."""

from common.brief import Brief
from common.models import AuditEvent
from editorial.actions.approval import request_approval
from editorial.actions.assignments import file_assignment, request_recheck
from editorial.actions.decisions import Ruling, decide
from editorial.actions.edits import edit_sentence
from editorial.filing.orders import Order
from editorial.revisions import fresh_piece
from research.validation import validate_handoff
from tests.support import scripted_researcher, scripted_writer
from tests.support.desk import open_findings, settle

QUESTION = "When are recordings deleted after an account is closed?"
BRIEF = Brief(question=QUESTION, subjects=["Acme", "Bolt", "Corvid"], sub_questions=[QUESTION], words=500)

ERASED = "When you close your account, we permanently delete your recordings, and they cannot be recovered."
BACKUPS = "Our backups may keep copies of your recordings for up to one year after you close your account."
DEFINED = "“Content” means the recordings and transcripts that you store with Bolt."
CONTENT = "We delete Content 30 days after you close your account."
FORTNIGHT = "We delete your recordings within 14 days after you close your account."
REFUNDS = "Corvid refunds unused months of a subscription within five working days."
OVERSTATED = "Corvid says it deletes recordings within 3 days after an account is closed."

PAGES = {
    "/acme/terms.md": f"# Acme Terms of Service\n\n## Closing your account\n\n{ERASED}\n",
    "/acme/privacy.md": f"# Acme Privacy Policy\n\n## Retention\n\n{BACKUPS}\n",
    "/bolt/terms.md": f"# Bolt Terms of Service\n\n## Definitions\n\n{DEFINED}\n\n## Ending\n\n{CONTENT}\n",
    "/corvid/help.md": f"# Corvid Help\n\n## Closing an account\n\n{FORTNIGHT}\n\n## Refunds\n\n{REFUNDS}\n",
}
CORVID_PAGE = "/corvid/help.md"


def minimal_handoff(site):
    """Only the required fields."""

    def source(number, path, kind, excerpt):
        place = {"url": site.url(path), "source_type": kind, "locator": "paragraph 1"}
        return {"source_id": f"S-0{number}", **place, "excerpt": excerpt, "access_status": "available"}

    def claim(number, text, sources, support="direct"):
        labels = {"support": support, "confidence": "high", "allowed_use": "With attribution."}
        return {"claim_id": f"C-0{number}", "claim_text": text, "source_ids": sources, **labels}

    inferred = "Bolt deletes recordings 30 days after an account is closed."
    return {
        "assignment_scope": QUESTION,
        "claims": [
            claim(1, f"Acme says: “{ERASED}”", ["S-01"]),
            claim(2, f"Acme says: “{BACKUPS}”", ["S-02"]),
            claim(3, inferred, ["S-03", "S-04"], "inference"),
            claim(4, f"Corvid says: “{FORTNIGHT}”", ["S-05"]),
        ],
        "sources": [
            source(1, "/acme/terms.md", "terms of service", ERASED),
            source(2, "/acme/privacy.md", "privacy policy", BACKUPS),
            source(3, "/bolt/terms.md", "terms of service", CONTENT),
            source(4, "/bolt/terms.md", "terms of service", DEFINED),
            source(5, CORVID_PAGE, "help page", FORTNIGHT),
        ],
        "coverage_gaps": [],
        "rejected_sources": [],
    }


def full_handoff(site):
    handoff = minimal_handoff(site)
    for claim, subject in zip(handoff["claims"], ["Acme", "Acme", "Bolt", "Corvid"], strict=True):
        claim |= {"subject": subject, "topic": QUESTION}
        for source in handoff["sources"]:
            source |= {"publisher": subject} if source["source_id"] in claim["source_ids"] else {}
    handoff["claims"][2]["reasoning"] = "The terms define Content to include recordings."
    return handoff


def imported_piece(site, reporter, handoff=None):
    order = Order(BRIEF, handoff=validate_handoff(handoff or full_handoff(site)), mode="import", web=False)
    return settle(filed(order, reporter))


def filed(order, reporter):
    return file_assignment(order, by=reporter).pieces.get()


def research_order(site, **fields):
    return Order(BRIEF, **{"urls": [site.url(path) for path in PAGES], "web": False, "rounds": 1} | fields)


def playing(researcher=scripted_researcher.competent, writer=scripted_writer.competent):
    return lambda request: (writer if scripted_writer.is_for_writing(request) else researcher)(request)


def now(piece):
    return fresh_piece(piece.pk)


def seen(piece):
    return now(piece).current.number


def sentences(piece):
    return now(piece).current.draft.sentences


def handoff_of(piece):
    return now(piece).current.handoff_version.handoff


def text_of(piece):
    return " ".join(sentence.text for sentence in sentences(piece))


def citing(piece, claim_id):
    return next(s for s in sentences(piece) if s.role == "body" and claim_id in s.claim_ids)


def apart_from(piece, *claim_ids):
    return [sentence for sentence in sentences(piece) if not set(claim_ids) & set(sentence.claim_ids)]


def kinds(piece):
    return {finding.kind for finding in open_findings(piece)}


def finding(piece, kind):
    """The first of its kind that concerns the prose, and not only the table."""
    prose = {sentence.id for sentence in sentences(piece) if sentence.role == "body"}
    return next(found for found in open_findings(piece, kind) if prose & set(found.sentence_ids))


def rule(piece, kind, action, by, **fields):
    """Decide a finding, and let the work that follows finish."""
    decision = decide(piece, finding(piece, kind).key, Ruling(action, **fields), by=by)
    settle(piece)
    return decision


def reword(piece, sentence, text, by):
    edit_sentence(piece, sentence.id, text, seen=seen(piece), by=by)
    return settle(piece)


def clear(piece, editor):
    for found in open_findings(piece):
        action = {"inference": "approve", "conflict": "dismiss"}[found.kind]
        decide(piece, found.key, Ruling(action, note="Read both passages."), by=editor)


def approve(piece, editor):
    clear(piece, editor)
    request_approval(piece, seen=seen(piece), by=editor)
    return settle(piece)


def recheck(piece, by):
    request_recheck(piece.assignment, by=by)
    return settle(piece)


def change_corvid(site, words="within 90 days"):
    site.pages[CORVID_PAGE] = PAGES[CORVID_PAGE].replace("within 14 days", words)


def events(piece):
    log = AuditEvent.objects.filter(assignment_id=piece.assignment_id).order_by("number")
    return list(log.values_list("action", flat=True))
