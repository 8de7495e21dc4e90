"""People who file, send back, decide, retry and approve, and who remember what the desk acknowledged."""

from collections import Counter

from django.contrib.auth.models import User

from common.brief import Brief
from common.errors import ProofdeskError
from common.models import Job
from editorial.actions import approval, assignments, decisions, edits, referrals
from editorial.filing.orders import Order
from editorial.models import Piece
from editorial.review.status import review_of
from editorial.revisions import fresh_piece


class Newsroom:
    def __init__(self, world):
        self.world = world
        self.editor = User.objects.create_superuser("editor")
        self.decisions, self.edits, self.failures = [], [], Counter()
        self.filed = {}
        """Each assignment's company."""

    def file(self):
        """The first two are the calm runs, one for each engine. Later, one in four has a shaky site."""
        number = len(self.filed)
        company = "Fictivox" + "".join(chr(ord("a") + int(digit)) for digit in f"{number:03}")
        if number % 4 == 3:
            self.world.shaky_companies.add(company)
        brief = Brief(
            question=f"What does {company} do with recordings after a user closes an account?",
            subjects=[company],
            words=200,
        )
        engine = "local" if number % 4 == 1 else "model"
        order = Order(brief, urls=self.world.sources(company), web=False, engine=engine)
        self.filed[assignments.file_assignment(order, by=None).pk] = company

    def unfinished(self):
        return list(Piece.objects.exclude(state=Piece.State.APPROVED).values_list("pk", flat=True))

    def work(self):
        for key in self.unfinished():
            piece = fresh_piece(key)
            runs = list(piece.assignment.jobs())
            if failed := [job for job in runs if job.state == Job.State.FAILED]:
                self.failures.update(job.error for job in failed)
                if crash := next((job for job in failed if "crashed" in job.error), None):
                    raise ProofdeskError(f"{crash}: {crash.error}")
                assignments.resume(piece.assignment, by=self.editor)
            elif not any(job.state in Job.ACTIVE for job in runs):
                self._take_next_step(fresh_piece(key))

    def _take_next_step(self, piece):
        if piece.state == Piece.State.APPROVED:
            return
        if piece.current is None:
            raise ProofdeskError(f"Piece {piece.pk} is in progress, and nothing is under way.")
        revision, by = piece.current, self.editor
        cited = revision.draft.cited_claim_ids()
        if cited and not piece.referrals.exists():
            self.decisions.append(referrals.send_back(piece, cited[0], "It is outdated.", by=by).decision_id)
        elif not piece.revisions.filter(cause="Edited a sentence").exists():
            sentence = next(sentence for sentence in revision.draft.sentences if sentence.role == "body")
            text = f"The editor of piece {piece.pk} counted 12 offices."
            self.edits.append(edits.edit_sentence(piece, sentence.id, text, seen=revision.number, by=by).pk)
        elif findings := review_of(piece, revision).findings:
            offered = decisions.choices(findings[0], revision.handoff_version.handoff, piece.assignment)
            action = next(action for action in ("approve", "dismiss", "cut") if action in offered)
            ruling = decisions.Ruling(action, note="Checked by telephone.")
            self.decisions.append(decisions.decide(piece, findings[0].key, ruling, by=by).pk)
        else:
            approval.request_approval(piece, seen=revision.number, by=by)
