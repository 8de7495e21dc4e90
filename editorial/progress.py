"""An assignment's background work, in a newsroom's words."""

from dataclasses import dataclass

from common.models import Job
from research.models import Assignment

DOING = {
    "research": "Researching",
    "quick": "Reading and drafting",
    "match": "Matching the draft to its sources",
    "rematch": "Finding passages for the new wording",
    "import": "Reading the imported evidence",
    "write": "Writing",
    "rewrite": "Rewriting",
    "check": "Checking the draft",
    "follow_up": "Answering a request to research",
    "reverse": "Reading a reinstated source",
    "capture": "Reading an added file",
    "documents": "Updating the documents and parties",
    "reporting": "Adding reporting to the evidence",
    "figure": "Adding a worked figure",
    "align": "Updating the affected sentences",
    "revise": "Acting on feedback",
    "recheck": "Rechecking the sources",
    "wordpress": "Sending to WordPress",
    "email": "Sending email",
}


@dataclass(frozen=True)
class Step:
    job: Job

    @property
    def doing(self) -> str:
        return DOING[self.job.stage]

    @property
    def detail(self) -> str:
        if self.job.state == Job.State.WAITING:
            return f"{self.job.error} Trying again shortly." if self.job.error else "Waiting its turn."
        return self.job.progress if self.job.state == Job.State.RUNNING else self.job.error


@dataclass(frozen=True)
class Activity:
    steps: list[Step]

    @property
    def under_way(self) -> list[Step]:
        """One of each sort: ten queued checks are one line."""
        active = [step for step in self.steps if step.job.state in Job.ACTIVE]
        return list({step.doing: step for step in reversed(active)}.values())[::-1]

    @property
    def stopped(self) -> list[Step]:
        return [step for step in self.steps if step.job.state in Job.STOPPED]


def activity_of(assignment: Assignment) -> Activity:
    unfinished = assignment.jobs().filter(state__in=Job.ACTIVE + Job.STOPPED).defer("payload")
    return Activity([Step(job) for job in unfinished])
