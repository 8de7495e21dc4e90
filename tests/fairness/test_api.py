import io
import json
import zipfile

from django.test import Client

from editorial.accounts.tokens import create_token
from editorial.publishing.exporting import export_piece
from tests.fairness.story import ACCUSATION, filed
from tests.support.desk import open_findings, settle
from tests.support.record import client_for


def test_a_program_asks_records_and_signs(reporter, editor):
    piece = filed(reporter, ACCUSATION, "Ms. Pike declined to comment on Tuesday.")
    program = Client(headers={"Authorization": f"Bearer {create_token(editor, 'tests')}"})

    def post(route, **body):
        return program.post(f"/api/v1/pieces/{piece.pk}/{route}", body, content_type="application/json")

    [party] = program.get(f"/api/v1/pieces/{piece.pk}/fairness").json()["parties"]
    assert party["not_put"] == ["s1"] and ACCUSATION in party["letter"]
    times = {"sent_at": "2024-03-04T09:00", "deadline": "2024-03-06T17:00"}
    made = post("requests", revision=1, party="Pike", sent_to="Her office", how="phone", **times)
    [asked] = made.json()["requests"]
    assert ["no reply has come" in finding.reason for finding in open_findings(piece)] == [True]
    early = post(f"requests/{asked['id']}/reply", kind="declined", at="2024-03-01T09:00")
    assert "before the request was sent" in early.json()["detail"]
    assert post(f"requests/{asked['id']}/reply", kind="declined", at="2024-03-05T09:00").status_code == 201
    assert not open_findings(piece)

    assert post("legal").json()["sign_off"] == "needed"
    signed = post("legal/opinion", revision=1, lawyer_name="Lena Marsh", note="Privileged advice.")
    assert signed.json()["sign_off"] == "given"
    assert "Asked for comment by phone" in client_for(editor).get(f"/pieces/{piece.pk}/history/").text
    packed = zipfile.ZipFile(io.BytesIO(export_piece(settle(piece), "zip", by=editor).body))
    steps = json.loads(packed.read("fairness.json"))
    assert [step["about"] for step in steps] == ["Dana Pike", "Dana Pike", "", "Lena Marsh"]
