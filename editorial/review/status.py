"""Where a piece stands: which findings are open, and what keeps it from approval."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from django.db.models import prefetch_related_objects
from django.template.defaultfilters import pluralize

from common.models import Job
from editorial.fairness.standing import Fairness, legal_of
from editorial.models import Check, Decision, Piece, Referral, Revision
from writing.findings import Finding


class Standing(NamedTuple):
    """As much of a decision as every screen needs."""

    pk: int
    action: str
    by_id: int | None
    created_at: datetime
    settles: str
    undoes_id: int | None

    @property
    def label(self) -> str:
        return str(Decision.Action(self.action).label)


@dataclass(frozen=True)
class Review:
    piece: Piece
    revision: Revision
    check: Check | None
    """The latest, which may be of an earlier revision."""
    findings: list[Finding]
    """Not yet settled, the most harmful first. While the checks run, those on untouched sentences stay."""
    decisions: list[Standing]
    """Those not undone, oldest first."""
    fairness: Fairness

    @property
    def checked(self) -> bool:
        return self.check is not None and self.check.revision_id == self.revision.pk

    @cached_property
    def _sent(self) -> list[Referral]:
        sent = Referral.objects.filter(piece__assignment=self.piece.assignment_id, state__in=("out", "back"))
        return list(sent.order_by("pk"))

    @cached_property
    def referrals(self) -> list[Referral]:
        """Still out: the piece's own, and another piece's rejection of a record that this one cites."""

        def concerns_it(referral: Referral) -> bool:
            rejected = referral.claim_ids if referral.kind == Referral.Kind.REJECT else []
            return referral.piece_id == self.piece.pk or bool(
                set(rejected) & set(self.revision.draft.cited_claim_ids())
            )

        out = [
            referral
            for referral in self._sent
            if referral.state == Referral.State.OUT and concerns_it(referral)
        ]
        prefetch_related_objects(out, "decision")
        return out

    @property
    def returned(self) -> list[Referral]:
        """The latest first."""
        back = [r for r in self._sent if r.state == Referral.State.BACK and r.piece_id == self.piece.pk]
        return sorted(back, key=lambda referral: referral.returned_at or referral.created_at, reverse=True)

    def after(self, decision: Decision) -> "Review":
        """With a decision on one of its findings, just made."""
        if self.piece.current and self.piece.current != self.revision:
            return review_of(self.piece, self.piece.current, latest=self.check)
        made = Standing(*(getattr(decision, field) for field in Standing._fields))
        still_open = [finding for finding in self.findings if finding.key != decision.settles]
        return replace(self, findings=still_open, decisions=[*self.decisions, made])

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
        if (
            self.piece.assignment.jobs()
            .filter(stage="reporting", state__in=Job.ACTIVE + Job.STOPPED)
            .exists()
        ):
            return "An answer or a reporter’s record has yet to be added to the evidence."
        return legal_of(self.piece, self.revision).obstacle


def review_of(piece: Piece, revision: Revision, latest: Check | None = None) -> Review:
    check = latest or _latest_check(piece, revision)
    findings = check.findings if check else []
    if check and findings and check.revision_id != revision.pk:
        then, now = check.revision.draft.by_id(), revision.draft.by_id()
        claims = revision.handoff_version.handoff.claims_by_id()
        findings = [
            finding
            for finding in findings
            if all(then.get(key) == now.get(key) for key in finding.sentence_ids)
            and (finding.kind == "unsupported" or all(key in claims for key in finding.claim_ids))
        ]
    fairness = Fairness(piece, revision)
    findings = fairness.findings(findings)
    made = [Standing(*row) for row in piece.decisions.order_by("pk").values_list(*Standing._fields)]
    undone = {decision.undoes_id for decision in made}
    standing = [decision for decision in made if decision.pk not in undone]
    settled = {decision.settles for decision in standing}
    place = {sentence.id: index for index, sentence in enumerate(revision.draft.sentences)}
    findings = sorted(
        (finding for finding in findings if finding.key not in settled),
        key=lambda finding: (
            *_harm(finding),
            min((place.get(key, 0) for key in finding.sentence_ids), default=0),
        ),
    )
    return Review(piece, revision, check, findings, standing, fairness)


def _latest_check(piece: Piece, revision: Revision) -> Check | None:
    """A piece is usually loaded together with its revision's check."""
    loaded = revision._state.fields_cache.get("checked")
    if loaded:
        return loaded
    return (
        Check.objects.filter(revision__piece=piece)
        .select_related("revision")
        .order_by("-revision_id")
        .first()
    )


def _harm(finding: Finding) -> tuple[bool, int]:
    """Sorts accusations first, then what the sources contradict, and last what could hurt nobody."""
    if finding.level == "wrong":
        rank = 0
    elif finding.harmless:
        rank = 5
    else:
        rank = {"conflict": 1, "stale": 2, "unsupported": 3, "inference": 4}[finding.kind]
    return not finding.accuses, rank
