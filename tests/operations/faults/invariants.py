"""What must be true of a desk after any storm. Each function yields what is not."""

from collections import Counter, defaultdict
from itertools import pairwise

from common.audit import chain_faults
from common.models import AuditEvent, Job, ModelCall
from editorial.models import Approval, Decision, Piece, Referral, Revision
from research.models import Assignment, HandoffVersion


def broken(newsroom, world, thaws, log):
    yield from _everything_finished(newsroom)
    yield from _each_result_stored_once()
    yield from _claims_kept(newsroom, world)
    yield from _decisions_kept(newsroom)
    yield from _no_call_paid_for_again(world, thaws)
    yield from chain_faults()
    if " crashed" in log:
        start = log.index(" crashed")
        yield f"A worker met an error that it had no answer to: {log[start - 100 : start + 4000]}"


def _everything_finished(newsroom):
    yield from (f"{job} is {job.state}." for job in Job.objects.exclude(state=Job.State.DONE))
    yield from (f"{referral} never came back." for referral in Referral.objects.exclude(state="back"))
    yield from (f"{revision} was never checked." for revision in Revision.objects.filter(checked=None))
    if "" in newsroom.failures:
        yield "A step failed without a cause to show."
    if AuditEvent.objects.filter(action="run.failed").count() != newsroom.failures.total():
        yield "The failures on record are not those that the editor saw."


def _each_result_stored_once():
    rounds = AuditEvent.objects.filter(action="research.round")
    results = {
        "research rounds": [event.detail["run"] for event in rounds],
        "handoffs": HandoffVersion.objects.values_list("job", flat=True),
        "revisions": Revision.objects.exclude(job=None).values_list("job", "cause"),
        "first drafts": Revision.objects.filter(cause="First draft").values_list("piece", flat=True),
    }
    for name, makers in results.items():
        yield from (f"{maker} has {count} {name}." for maker, count in Counter(makers).items() if count > 1)


def _claims_kept(newsroom, world):
    calm = {}
    for assignment in Assignment.objects.order_by("pk"):
        company = newsroom.filed[assignment.pk]
        versions = [version.handoff for version in assignment.handoffs.order_by("number")]
        first = sorted(claim.claim_text.replace(company, "It") for claim in versions[0].claims)
        if company not in world.shaky_companies and first != calm.setdefault(assignment.engine, first):
            yield f"{assignment} found {first}, and the calm run {calm[assignment.engine]}."
        if not first and company not in world.shaky_companies:
            yield f"{assignment} found nothing on a sound site: {versions[0].rejected_sources}"
        if not first and not versions[0].rejected_sources:
            yield f"{assignment} found nothing, and does not say why."
        referrals = Referral.objects.filter(piece__assignment=assignment)
        rejected = {key for referral in referrals for key in referral.claim_ids}
        for old, new in pairwise(versions):
            if lost := old.claims_by_id().keys() - new.claims_by_id().keys() - rejected:
                yield f"{assignment} lost {lost}."
        latest = versions[-1].claims_by_id()
        if len({claim.claim_text for claim in latest.values()}) < len(latest):
            yield f"{assignment} holds a claim twice."
        if set(assignment.library_claims.values_list("claim_id", flat=True)) != latest.keys():
            yield f"The library is out of step with {assignment}."


def _decisions_kept(newsroom):
    if list(Decision.objects.order_by("pk").values_list("pk", flat=True)) != newsroom.decisions:
        yield "The decisions on record are not those that were made."
    if (
        list(Revision.objects.filter(cause="Edited a sentence").order_by("pk").values_list("pk", flat=True))
        != newsroom.edits
    ):
        yield "The edits on record are not those that were made."
    for piece in Piece.objects.all():
        approved = list(Approval.objects.filter(revision__piece=piece).values_list("revision", flat=True))
        events = AuditEvent.objects.filter(action="piece.approved", piece_id=piece.pk).count()
        if (approved, events) != ([piece.current_id], 1):
            yield f"{piece} has approvals of {approved}, and {events} in the log."
        if f"piece {piece.pk} counted" not in piece.current.draft_json:
            yield f"{piece} lost the editor's sentence."


def _no_call_paid_for_again(world, thaws):
    """Judged at the model's end. A frozen worker may still send the call that it was about to send."""
    finished = defaultdict(dict)
    for call in ModelCall.objects.filter(error="").order_by("pk"):
        finished[call.prompt].setdefault(call.job_id, call.created_at.timestamp())
    if not finished or not finished.keys() <= {prompt for prompt, _ in world.prompts}:
        yield "The calls on record cannot be matched with those that reached the model."
    for prompt, at in world.prompts:
        again = prompt in finished and at > max(finished[prompt].values())
        if again and not any(0 <= at - thaw < 2 for thaw in thaws):
            yield f"Run {max(finished[prompt])} paid again for a call that it had finished."
