"""How each choice about a finding is worded on the review screen, and its key."""

from dataclasses import dataclass, replace

from writing.findings import Finding


@dataclass(frozen=True)
class Choice:
    action: str
    label: str
    key: str
    asks: str = ""
    """The prompt for words. Without one, the choice takes effect at once."""
    confirm: str = ""
    field: str = "note"
    required: bool = True


_PLAIN = [
    Choice("approve", "Approve", "a"),
    Choice("edit", "Edit", "e", "New wording", "Save and check", field="text"),
    Choice("cut", "Cut", "x"),
    Choice("gap", "Restate as a gap", "g"),
    Choice(
        "research", "Send to research", "s", "A note for research, if you have one", "Send", required=False
    ),
    Choice(
        "reject",
        "Reject and send to research",
        "r",
        "What is wrong, or what should research look for?",
        "Reject",
    ),
    Choice("both", "Report both", "b"),
    Choice("choose", "Choose one", "c", "Why this one?", "Keep only this record"),
    Choice("dismiss", "Dismiss", "d", "Why is this no conflict?", "Dismiss"),
    Choice("accept", "Accept the refreshed evidence", "a"),
    Choice("archive", "Cite our dated copy", "c", "Why can the captured copy stand?", "Cite the copy"),
]
_BY_ACTION = {choice.action: choice for choice in _PLAIN}
_OVERRULE = replace(
    _PLAIN[0], label="Approve with a reason", asks="Why is the check wrong?", confirm="Approve"
)
_FOLLOW_UP = Choice(
    "approve",
    "Approve with a follow-up",
    "f",
    "What should research still find?",
    "Approve and send",
    "follow_up",
)


def labelled(finding: Finding, actions: list[str]) -> list[Choice]:
    """Taking a passage is left out: it is offered beside each passage."""
    choices = []
    for action in actions:
        if action == "approve" and finding.party:
            choices.append(replace(_OVERRULE, asks="Why can this run without their response?"))
        elif action == "approve":
            choices += [_OVERRULE] if finding.kind == "unsupported" else [_BY_ACTION[action], _FOLLOW_UP]
        elif action in _BY_ACTION:
            choices.append(_BY_ACTION[action])
    return choices
