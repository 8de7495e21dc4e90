"""How much harm a finding could do, and so what an editor sees first."""

from common.english.accusations import accusation
from common.english.lexicon import ROLES, phrases
from common.english.names import mentions_in
from common.english.quantities import find_quantities
from common.english.wording import mentions
from writing.checks.cases import Check
from writing.checks.rules.quotations import QUOTATION
from writing.checks.standalone import Place
from writing.draft import Draft
from writing.findings import Finding

UNNAMED = "somebody unnamed"

_PERSONS = phrases(
    "he, she, his, her, him, they, their, company, firm, " + ", ".join(f"{role}s?" for role in sorted(ROLES))
)
_ORDER = ("wrong", "conflict", "stale", "unconfirmed", "inference")


def rated(finding: Finding, check: Check, place: Place, parties: list[str]) -> Finding:
    """An `unsupported` finding with its level, whom it accuses, and whether it could harm nobody."""
    text = place.named(check.sentence.text)
    accused = [name for claim in check.claims for name in claim.accuses if mentions(text, name.split()[-1])]
    if found := accusation(text, parties):
        accused = [*found.accused] or accused or [place.implied or UNNAMED]
    # An accusation may be in words that no list holds, so whatever is said of anybody is weighed on its own.
    is_of_somebody = bool(place.implied or mentions_in(text) or any(mentions(text, name) for name in parties))
    is_of_somebody |= bool(_PERSONS.search(text))
    harmless = (
        check.can_overrule
        and check.sentence.role == "body"
        and all(fault.only_unconfirmed and not fault.exact for fault in check.faults)
        and not (accused or is_of_somebody or find_quantities(text) or QUOTATION.search(text))
    )
    level = "wrong" if any(fault.contradicts for fault in check.faults) else "unconfirmed"
    return finding.model_copy(
        update={"level": level, "accuses": list(dict.fromkeys(accused)), "harmless": harmless}
    )


def by_harm(findings: list[Finding], draft: Draft) -> list[Finding]:
    """Accusations first, those against a name before the rest. Equals keep the draft's order."""
    position = {sentence.id: index for index, sentence in enumerate(draft.sentences)}

    def place(finding: Finding) -> tuple[bool, bool, bool, int, int]:
        return (
            not finding.accuses,
            finding.accuses == [UNNAMED],
            finding.harmless,
            _ORDER.index(finding.level or finding.kind),
            position[finding.sentence_ids[0]],
        )

    return sorted(findings, key=place)
