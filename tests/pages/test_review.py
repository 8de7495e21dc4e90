import re

from tests.support.desk import person
from tests.support.record import client_for


def card_seen_by(client, piece):
    return re.search(r"<article.*</article>", client.get(f"/pieces/{piece.pk}/").text, re.DOTALL)[0]


def test_a_card_that_one_editor_has_seen_still_works_for_another(piece, editor):
    card_seen_by(client_for(editor), piece)
    colleague = client_for(person("colleague", "Editor"), enforce_csrf_checks=True)
    card = card_seen_by(colleague, piece)
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', card)[1]
    colleague.post(re.search(r'action="(\S+)"', card)[1], {"action": "cut", "csrfmiddlewaretoken": token})
    assert piece.decisions.get().by.username == "colleague"


def test_a_card_seen_before_loses_its_choices_when_the_piece_is_spiked(piece, editor):
    client = client_for(editor)
    assert "<form" in card_seen_by(client, piece)
    piece.assignment.pieces.update(state="spiked")
    assert "<form" not in card_seen_by(client, piece)
