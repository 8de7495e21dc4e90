import io
import zipfile
from datetime import date

import pytest
from django.test import Client

from common.errors import ProofdeskError
from editorial.accounts.tokens import create_token
from editorial.actions import edits, referrals
from editorial.actions.assignments import request_recheck
from editorial.fairness import replies
from editorial.fairness.models import Record
from editorial.publishing import releases
from editorial.publishing.exporting import MEDIA_TYPES, export_handoff, export_piece, export_workspace
from tests.fairness.story import ACCUSATION, BACKGROUND, back, filed
from tests.fairness.test_right_of_reply import approved
from tests.support.desk import open_findings, person, settle
from tests.support.record import client_for

NAME, ROLE = "Imogen Quarrel", "a council official"
HEARD = "The council has frozen 12 contracts since the audit."


def everything_exported(piece, by):
    downloads = [export_piece(piece, format, by=by) for format in MEDIA_TYPES]
    downloads += [export_workspace(piece.assignment, by=by), export_handoff(piece.current.handoff_version)]
    bodies = []
    for download in downloads:
        packed = download.body.startswith(b"PK") and zipfile.ZipFile(io.BytesIO(download.body))
        bodies += [packed.read(name) for name in packed.namelist()] if packed else [download.body]
    return b" ".join(bodies).decode(errors="replace")


def everything_shown(piece, user):
    here, assignment = f"/pieces/{piece.pk}/", f"/assignments/{piece.assignment_id}/"
    pages = [here + page for page in ("", "draft/?s=s2", "fairness/", "legal/", "history/", "leaving/")]
    pages += [assignment + page for page in ("", "evidence/", "evidence/C-02/", "workspace/", "documents/")]
    pages += ["/library/", "/admin/fairness/record/", f"/admin/fairness/record/{Record.objects.get().pk}/"]
    browser, program = (
        client_for(user),
        Client(headers={"Authorization": f"Bearer {create_token(user, 't')}"}),
    )
    replies = [browser.get(page) for page in pages]
    replies += [program.get(f"/api/v1{here}{route}") for route in ("fairness", "draft", "findings")]
    replies += [program.get(f"/api/v1{assignment}handoff")]
    return " ".join(reply.text for reply in replies)


def test_a_record_is_checked_like_any_evidence_and_is_never_rechecked(reporter, editor):
    piece = filed(reporter, BACKGROUND, f"The council has frozen 21 contracts since the audit, {NAME} said.")
    piece = back(piece, "s2", reporter, with_whom=NAME, description="the town clerk", words=HEARD)
    [finding] = open_findings(piece)
    assert finding.level == "wrong" and "21" in finding.reason

    edits.edit_sentence(piece, "s2", f"“{HEARD[:-1]},” {NAME} said.", seen=2, by=reporter)
    assert ["word for word" in finding.reason for finding in open_findings(settle(piece))] == [True]
    edits.edit_sentence(piece, "s2", f"{HEARD[:-1]}, {NAME} said.", seen=3, by=reporter)
    piece = approved(settle(piece), editor)
    request_recheck(piece.assignment, by=editor)
    piece = settle(piece)
    assert piece.state == "approved" and not piece.assignment.confidential
    assert f"{NAME}, phone call" in export_piece(piece, "md", by=editor).body.decode()


def test_what_a_reporter_saw_can_back_a_sentence_and_be_rejected(reporter, editor):
    seen = "The gates of the harbour office were chained shut."
    piece = back(filed(reporter, BACKGROUND, seen), "s2", reporter, how="seen", words=seen)
    assert not open_findings(piece)
    [claim_id] = piece.current.draft.by_id()["s2"].claim_ids
    referrals.send_back(piece, claim_id, "That was another office.", by=editor)
    assert claim_id not in settle(piece).current.draft.cited_claim_ids()


def test_on_background_the_name_is_for_the_reporter_and_the_editors(reporter, editor, administrator):
    piece = filed(reporter, BACKGROUND, HEARD)
    piece = back(piece, "s2", reporter, terms="on_background", with_whom=NAME, description=ROLE, words=HEARD)
    assert [ROLE in finding.reason for finding in open_findings(piece)] == [True]
    assert NAME in everything_shown(piece, editor)
    for other in (person("colleague", "Reporter"), person("auditor", "Auditor")):
        assert "Quarrel" not in everything_shown(piece, other)
    assert (
        "Quarrel"
        not in client_for(administrator).get(f"/admin/fairness/record/{Record.objects.get().pk}/").text
    )
    # Prompts, search queries and the library are all made from these two.
    stored = piece.current.handoff_version.handoff_json + piece.assignment.latest_workspace().workspace_json
    assert "Quarrel" not in stored and "frozen" not in everything_exported(piece, editor)

    edits.edit_sentence(piece, "s2", f"{HEARD[:-1]}, Ms. Quarrel said.", seen=2, by=reporter)
    piece = settle(piece)
    assert any("Names a source" in f.reason and not f.can_overrule for f in open_findings(piece))
    assert "Quarrel" not in everything_exported(piece, editor)

    edits.edit_sentence(piece, "s2", f"{HEARD[:-1]}, {ROLE} said.", seen=3, by=reporter)
    piece = approved(settle(piece), editor)
    releases.set_released(piece, "s2", True, seen=4, by=editor)
    exported = everything_exported(piece, editor)
    assert f"{ROLE} said" in exported and "Quarrel" not in exported


def test_off_the_record_backs_nothing_and_is_told_to_nobody(reporter, editor, administrator):
    piece = filed(reporter, ACCUSATION, "Dana Pike took a bribe from a dredging firm.")
    piece = back(piece, "s2", reporter, terms="off_the_record", with_whom=NAME, words="It came in a hatbox.")
    [finding] = [finding for finding in open_findings(piece) if not finding.party]
    assert "off the record" in finding.reason and not finding.can_overrule
    assert NAME in everything_shown(piece, reporter)
    shown = everything_shown(piece, editor) + everything_shown(piece, administrator)
    exported = everything_exported(piece, editor)
    assert not any(word in shown + exported for word in ("Quarrel", "hatbox")) and "dredging" not in exported

    form = client_for(reporter).get(f"/pieces/{piece.pk}/fairness/ask/?party=Pike").context["form"]
    assert ACCUSATION in form["message"].value() and "dredging" not in form["message"].value()
    replies.mark(piece, "s2", "Dana Pike", accuses=False, reason="Trying.", seen=1, by=reporter)
    assert finding in open_findings(piece)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"description": ""}, "description that you agreed"),
        ({"description": "Ms Quarrel’s office"}, "holds the source’s name"),
        ({"with_whom": "imogen quarrel", "words": "Imogen says it is so."}, "holds the source’s name"),
        ({"with_whom": ""}, "with whom"),
        ({"words": "…"}, "Write down"),
        ({"when": date(26, 1, 1)}, "year 26"),
    ],
)
def test_a_record_that_is_not_whole_is_refused(piece, reporter, fields, cause):
    whole = {"terms": "on_background", "with_whom": NAME, "description": ROLE, "words": HEARD}
    with pytest.raises(ProofdeskError, match=cause):
        back(piece, "s2", reporter, **whole | fields)
    assert not Record.objects.exists()
