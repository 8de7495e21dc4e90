"""One row of each kind, for the tests of backups, routes and the audit site."""

from datetime import timedelta

from django.utils import timezone

from editorial.fairness.models import LegalStep, Mark, Outcome, Record, Request


def fairness_rows(piece, people, word):
    """None of them keeps the piece from approval. Returns the request for comment."""
    now, made = timezone.now(), {"piece": piece, "by": people.reporter}
    sentence = {"sentence_id": "s1", "sentence_text": f"Once of {word}"}
    times = {"sent_at": now - timedelta(days=2), "deadline": now - timedelta(days=1)}
    asked = Request(**made, **times, party=f"Acme {word}", sent_to=word, how="email", message=word, points=[])
    rows = [
        Mark(**made, **sentence, party=word, accuses=False, reason=word),
        asked,
        Outcome(**made, request=asked, kind="declined", at=now, speaker=word, words=word),
        Record(
            **made, **sentence, how="call", when=now.date(), terms="on_the_record", with_whom=word, words=word
        ),
        LegalStep(piece=piece, by=people.editor, kind="lift", revision=piece.current, number=1, note=word),
    ]
    for row in rows:
        row.log()
    return asked
