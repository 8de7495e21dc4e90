"""Puts sentences to a checker model once the local check has had its say."""

from common.chat import Chat
from common.local_models import Cache
from research.handoff import Handoff
from writing.checks.cases import Check
from writing.checks.second_opinion import second_opinions


def consult(checks: list[Check], handoff: Handoff, chat: Chat, cache: Cache | None) -> None:
    """Amends the checks' faults in place."""
    withheld = handoff.confidential_claim_ids() if chat.remote else set()
    passed = [
        (check, check.case)
        for check in checks
        if check.case
        and not (check.faults or check.case.inferred or withheld & set(check.sentence.claim_ids))
    ]
    asked = [(case, [c.limitation for c in check.claims if c.limitation]) for check, case in passed]
    for (check, _), fault in zip(passed, second_opinions(asked, chat, cache), strict=True):
        check.faults += [fault] if fault else []
