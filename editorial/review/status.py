"""Where a piece stands: which findings are open, and what keeps it from approval."""

from dataclasses import dataclass

from django.template.defaultfilters import pluralize

from editorial.models import Check, Piece, Referral, Revision
from writing.findings import Finding


@dataclass(frozen=True)
class Review:
    piece: Piece
    revision: Revision
    checked: bool
    findings: list[Finding]
    """Not yet settled. While the checks run again, those on untouched sentences are carried over."""
    referrals: list[Referral]
    """Still out."""

    def referral_for(self, finding: Finding) -> Referral | None:
        for referral in self.referrals:
            refreshing = referral.kind in (Referral.Kind.ACCEPT, Referral.Kind.ARCHIVE)
            replacing = referral.kind == Referral.Kind.REJECT or (refreshing and finding.kind == "stale")
            if replacing and set(referral.claim_ids) & set(finding.claim_ids):
                return referral
            if referral.decision and referral.decision.finding_key == finding.key:
                return referral
        return None

    @property
    def obstacle(self) -> str:
        """Why the revision cannot be approved yet, or nothing."""
        if self.piece.state not in Piece.WITH_EDITOR:
            return f"The piece is not in review: it is {self.piece.get_state_display().lower()}."
        if count := len(self.findings):
            return f"{count} finding{pluralize(count, ' is,s are')} still open."
        if count := len(self.referrals):
            return f"{count} record{pluralize(count, ' is,s are')} still out with research."
        if not self.checked:
            return "The latest revision is still being checked."
        if self.piece.assignment.handoffs.filter(number__gt=self.revision.handoff_version.number).exists():
            return "New evidence has arrived, and the draft is being brought into line with it."
        return ""


def review_of(piece: Piece, revision: Revision) -> Review:
    checks = Check.objects.filter(revision__piece=piece).select_related("revision")
    check = checks.defer("revision__draft_json").order_by("revision__number").last()
    checked = check is not None and check.revision_id == revision.pk
    findings = check.findings if check else []
    if check and not checked:
        then, now = check.revision.draft.by_id(), revision.draft.by_id()
        claims = revision.handoff_version.handoff.claims_by_id()
        findings = [
            finding
            for finding in findings
            if all(then.get(key) == now.get(key) for key in finding.sentence_ids)
            and (finding.kind == "unsupported" or all(key in claims for key in finding.claim_ids))
        ]
    settled = set(piece.decisions.filter(undone_by=None).values_list("settles", flat=True))
    referrals = piece.referrals.filter(state=Referral.State.OUT).select_related("decision", "by")
    return Review(piece, revision, checked, [f for f in findings if f.key not in settled], list(referrals))
