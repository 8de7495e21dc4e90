from editorial.actions.assignments import add_source
from editorial.filing.orders import Attachment
from tests.support.desk import PASSAGE, settle
from tests.support.record import client_for


def offered(reporter, piece, **asked):
    reply = client_for(reporter).get(f"/pieces/{piece.pk}/draft/s3/passages/", asked)
    return [passage.text for _, passage in reply.context["matches"]]


def test_the_named_subjects_own_passage_is_offered_first(piece, reporter):
    rivals = "We keep copies of your recordings for 90 days."
    add_source(piece.assignment, Attachment("bolt.txt", f"Bolt policy\n\n{rivals}".encode()), by=reporter)
    settle(piece)
    assert offered(reporter, piece) == [PASSAGE, rivals]
    assert offered(reporter, piece, q="Giraffes") == offered(reporter, piece, q="?") == []
