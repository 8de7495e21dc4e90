"""Where a piece stands: which findings are open, and what keeps it from approval."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q
from django.template.defaultfilters import pluralize

from editorial.models import Check, Piece, Referral, Revision
from writing.findings import Finding


@dataclass(frozen=True)
class Review:
    piece: Piece
    revision: Revision
    checked: bool
    findings: list[Finding]
    """Not yet settled, the most harmful first. While the checks run, those on untouched sentences stay."""

    @cached_property
    def referrals(self) -> list[Referral]:
        """Still out: the piece's own, and another piece's rejection of a record that this one cites."""
        sent = Q(piece=self.piece) | Q(kind=Referral.Kind.REJECT)
        out = Referral.objects.filter(sent, piece__assignment=self.piece.assignment_id, state="out")
        return [
            referral
            for referral in out.order_by("pk").prefetch_related("decision")
            if referral.piece_id == self.piece.pk
            or set(referral.claim_ids) & set(self.revision.draft.cited_claim_ids())
        ]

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
    check = Check.objects.filter(revision__piece=piece).order_by("-revision_id").first()
    checked = check is not None and check.revision_id == revision.pk
    findings = check.findings if check else []
    if check and findings and not checked:
        then, now = check.revision.draft.by_id(), revision.draft.by_id()
        claims = revision.handoff_version.handoff.claims_by_id()
        findings = [
            finding
            for finding in findings
            if all(then.get(key) == now.get(key) for key in finding.sentence_ids)
            and (finding.kind == "unsupported" or all(key in claims for key in finding.claim_ids))
        ]
    if findings:
        decisions = list(piece.decisions.values_list("pk", "settles", "undoes_id"))
        undone = {undoes for _, _, undoes in decisions}
        settled = {settles for key, settles, _ in decisions if key not in undone}
        place = {sentence.id: index for index, sentence in enumerate(revision.draft.sentences)}
        findings = sorted(
            (finding for finding in findings if finding.key not in settled),
            key=lambda finding: (
                *_harm(finding),
                min(map(place.__getitem__, finding.sentence_ids), default=0),
            ),
        )
    return Review(piece, revision, checked, findings)


def _harm(finding: Finding) -> tuple[bool, int]:
    """Sorts accusations first, then what the sources contradict, and last what could hurt nobody."""
    if finding.level == "wrong":
        rank = 0
    elif finding.harmless:
        rank = 5
    else:
        rank = {"conflict": 1, "stale": 2, "unsupported": 3, "inference": 4}[finding.kind]
    return not finding.accuses, rank
