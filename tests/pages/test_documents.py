from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from editorial.pipeline import run_to_rest
from editorial.revisions import fresh_piece
from research.models import Assignment
from tests.support.record import client_for

QUESTION = "How long are recordings kept after an account is closed?"
TERMS = b"# Terms of Service\n\nWhen you close your account, we keep your recordings for 45 days."
OTHER = b"# Tessel Privacy Policy\n\nWhen you close your account, we keep your recordings for two years."
HEARING = (
    b"MS. ALDER: How long are recordings kept after an account is closed?\n"
    b"MR. BRANDT: We keep the recordings for 45 days after an account is closed, I am told."
)


def upload(body, name="terms.md"):
    return SimpleUploadedFile(name, body)


def filed(client, **fields):
    client.post(reverse("new-assignment"), {"question": QUESTION, "reach": "documents", **fields})
    run_to_rest(assignment := Assignment.objects.get())
    return assignment


def post(client, route, assignment, **fields):
    reply = client.post(reverse(route, args=[assignment.pk]), fields, follow=True)
    run_to_rest(assignment)
    return reply


def evidence(assignment):
    return assignment.latest_handoff().handoff


def draft_text(assignment):
    return " ".join(s.text for s in fresh_piece(assignment.pieces.get().pk).current.draft.sentences)


def test_the_form_shows_its_guess_and_takes_the_reporters_word(reporter):
    client = client_for(reporter)
    looked = client.post(reverse("new-assignment"), {"uploads": upload(OTHER), "look": ""})
    assert "It looks like: privacy policy, from Tessel" in looked.text
    assert "Not filed yet" not in looked.text and not Assignment.objects.exists()
    [token] = looked.context["form"]["kept"].value()
    assignment = filed(client, kept=token, **{f"owner-{token}": "Quillo", f"kind-{token}": "Leaflet"})
    assert {(s.publisher, s.source_type) for s in evidence(assignment).sources} == {("Quillo", "leaflet")}


def test_a_correction_reaches_the_evidence_and_the_draft(reporter):
    client = client_for(reporter)
    assignment = filed(client, uploads=upload(TERMS))
    post(
        client,
        "documents-label",
        assignment,
        url=assignment.uploads.get().url,
        owner="Quillo",
        kind="contract",
    )
    assert {(s.publisher, s.source_type) for s in evidence(assignment).sources} == {("Quillo", "contract")}
    assert "contract" in draft_text(assignment) and "Quillo" in draft_text(assignment)
    assert "45 days" in draft_text(assignment)


def test_a_speaker_can_be_named_in_full(reporter):
    client = client_for(reporter)
    assignment = filed(client, uploads=upload(HEARING, "hearing.txt"))
    [party] = [party for party in evidence(assignment).parties if party.name == "Mr. Brandt"]
    post(client, "documents-party", assignment, party=party.party_id, name="Tom Brandt", role="the clerk")
    assert {(s.speaker, s.speaker_role) for s in evidence(assignment).sources} == {
        ("Tom Brandt", "the clerk")
    }
    assert "Tom Brandt" in draft_text(assignment)


def test_a_second_file_of_one_name_is_asked_about_and_keeps_its_own_owner(reporter):
    client = client_for(reporter)
    assignment = filed(client, uploads=upload(TERMS), subjects="Quillo")
    asked = post(client, "assignment-upload", assignment, file=upload(OTHER))
    assert "is already here" in asked.text and assignment.uploads.count() == 1
    post(client, "documents-same-name", assignment, file=asked.context["waiting"][0].pk, answer="another")
    assert len({row.url for row in assignment.uploads.all()}) == 2
    credited = {source.excerpt[-10:]: source.publisher for source in evidence(assignment).sources}
    assert credited["r 45 days."] == "Quillo"
    assert credited.get("two years.") != "Quillo"


def test_an_added_file_is_read(reporter):
    client = client_for(reporter)
    assignment = filed(client, uploads=upload(TERMS))
    client.post(
        reverse("assignment-upload", args=[assignment.pk]), {"file": upload(OTHER, "more.md"), "text": ""}
    )
    run_to_rest(assignment)
    assert [c.read for c in evidence(assignment).coverage] == ["whole", "whole"]
    assert "Tessel Privacy Policy" in client.get(reverse("documents", args=[assignment.pk])).text
