"""How each choice about a finding is worded on the review screen, and its key."""

from dataclasses import dataclass, replace

from writing.findings import Finding


@dataclass(frozen=True)
class Offer:
    action: str
    label: str
    key: str
    asks: str = ""
    """The prompt for words. Without one, the choice takes effect at once."""
    confirm: str = ""
    field: str = "note"
    required: bool = True


_PLAIN = [
    Offer("approve", "Approve", "a"),
    Offer("edit", "Edit", "e", "New wording", "Save and check", field="text"),
    Offer("cut", "Cut", "x"),
    Offer("gap", "Restate as a gap", "g"),
    Offer(
        "research", "Send to research", "s", "A note for research, if you have one", "Send", required=False
    ),
    Offer(
        "reject",
        "Reject and send to research",
        "r",
        "What is wrong, or what should research look for?",
        "Reject",
    ),
    Offer("both", "Report both", "b"),
    Offer("choose", "Choose one", "c", "Why this one?", "Keep only this record"),
    Offer("dismiss", "Dismiss", "d", "Why is this no conflict?", "Dismiss"),
    Offer("accept", "Accept the refreshed evidence", "a"),
    Offer("archive", "Cite our dated copy", "c", "Why can the captured copy stand?", "Cite the copy"),
]
_BY_ACTION = {offer.action: offer for offer in _PLAIN}
_FOLLOW_UP = Offer(
    "approve",
    "Approve with a follow-up",
    "f",
    "What should research still find?",
    "Approve and send",
    "follow_up",
)


def offers_for(finding: Finding, actions: list[str]) -> list[Offer]:
    offers = []
    for offer in (_BY_ACTION[action] for action in actions):
        if offer.action != "approve":
            offers.append(offer)
        elif finding.kind == "unsupported":
            offers.append(
                replace(
                    offer, label="Approve with a reason", asks="Why is the check wrong?", confirm="Approve"
                )
            )
        else:
            offers += [offer, _FOLLOW_UP]
    return offers
