"""What the stage that turns reporting into evidence is started with."""

from common.jobs import Payload


class Reported(Payload):
    record: int = 0
    answer: int = 0
    """One of the two is given."""
