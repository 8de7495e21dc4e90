"""Drafts a request for comment. It is read by the accused, so nothing that could expose a source goes in."""

from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from editorial.access import display_name
from editorial.fairness.no_comment import moment
from editorial.fairness.standing import exposing_sentences
from editorial.models import Piece, Revision
from editorial.publishing.releases import unreleased
from writing.draft import MARKER, Sentence

_WORKING_DAYS, _END_OF_DAY = 2, 17


def kept_out(piece: Piece, revision: Revision) -> set[str]:
    """A release for print does not cover what was said on background or off the record."""
    return {sentence.id for sentence in unreleased(piece, revision)} | exposing_sentences(piece, revision)


def usual_deadline() -> datetime:
    day, left = timezone.localtime(), _WORKING_DAYS
    while left:
        day += timedelta(days=1)
        left -= day.weekday() < 5
    return day.replace(hour=_END_OF_DAY, minute=0, second=0, microsecond=0)


def draft_letter(
    piece: Piece, revision: Revision, party: str, points: list[Sentence], deadline: datetime, by: User
) -> str:
    secret = kept_out(piece, revision)
    texts = [" ".join(s.text.replace(MARKER, "").split()) for s in points if s.id not in secret]
    numbered = "\n".join(f"{number}. {text}" for number, text in enumerate(dict.fromkeys(texts), 1))
    return "\n\n".join(
        [
            f"Dear {party},",
            "I am preparing an article, and would like your response before it is published. "
            "As it stands, it would report the following:",
            numbered or "[Set out the points in your own words.]",
            "Is any of this wrong, and is there anything that you would like to say or that I should know? "
            "I will treat your answer as on the record.",
            f"Please reply by {moment(deadline)}. If you need longer, tell me before then.",
            "\n".join(filter(None, [display_name(by), by.email])),
        ]
    )
