"""The API tells and does what the review screen does."""

import pytest

from editorial import notices
from tests.api.caller import Caller
from tests.support.accusing_story import VOTE, accusing_piece
from tests.support.desk import person


@pytest.fixture
def story(reporter):
    return accusing_piece(reporter)


def findings(caller, story):
    return caller.get(f"pieces/{story.pk}/findings").json()


def test_findings_come_in_order_of_harm_with_what_was_not_read(story, editor):
    reply = findings(Caller(editor), story)
    assert [(f["level"], f["accuses"], f["harmless"]) for f in reply["findings"]] == [
        ("wrong", ["Councillor Brandt"], False),
        ("wrong", [], False),
        (None, [], False),
        *[("unconfirmed", [], True)] * 2,
    ]
    assert [(each["title"], each["read"]) for each in reply["not_read_whole"]] == [
        ("Council minutes", "part")
    ]
    assert "thin" in reply["thinness"]


def test_only_harmless_findings_are_approved_together_and_only_with_a_reason(story, editor, reporter):
    caller, path = Caller(editor), f"pieces/{story.pk}/findings/approve-harmless"
    keys = [finding["key"] for finding in findings(caller, story)["findings"]]
    assert caller.post(path, keys=keys[::-1], note="Fine.").status_code == 400
    assert caller.post(path, keys=keys[-2:], note=" ").status_code == 400
    assert Caller(reporter).post(path, keys=keys[-2:], note="Fine.").status_code == 403
    assert not story.decisions.exists()
    assert len(caller.post(path, keys=keys[-2:], note="Fine.").json()["decisions"]) == 2
    assert caller.post(path, keys=keys[-2:], note="Fine.").status_code == 409
    assert [finding["key"] for finding in findings(caller, story)["findings"]] == keys[:-2]


def test_a_gap_offers_its_nearest_passages_and_no_other(story, editor):
    caller = Caller(editor)
    gap = findings(caller, story)["findings"][2]
    [nearest], path = gap["nearest"], f"pieces/{story.pk}/findings/{gap['key']}/decision"
    assert nearest["text"] == VOTE
    assert caller.post(path, action="cite", passage="1-p1").status_code == 400
    assert caller.post(path, action="cite", passage=nearest["id"]).status_code == 201
    assert findings(caller, story)["findings"][2]["with_research"]


def test_a_piece_is_reassigned_only_to_somebody_who_can_approve_it(piece, editor):
    caller, path = Caller(editor), f"pieces/{piece.pk}/editor"
    person("colleague", "Editor")
    assert caller.post(path, editor="reporter").status_code == 400
    assert caller.post(path, editor="colleague").status_code == 200
    assert caller.get(f"assignments/{piece.assignment_id}").json()["editor"] == "colleague"


def test_a_notice_is_told_only_to_its_person(piece, editor, reporter):
    notices.tell(piece, notices.Topic.APPROVAL, "Not approved.", to=editor)
    told = [Caller(each).get(f"pieces/{piece.pk}").json()["notice"] for each in (editor, reporter)]
    assert told == ["Not approved.", ""]
