"""Telling people what leaves the desk, where it goes, and what waits for them first."""

from typing import Any
from urllib.parse import urlsplit

from django import template
from django.conf import settings

from common.errors import ProofdeskError
from editorial.models import Piece
from editorial.publishing import held_searches, new_drafts, releases
from research.search import configured_search

register = template.Library()


@register.simple_tag
def search_services() -> str:
    try:
        service = configured_search()
    except ProofdeskError:
        return ""
    return service.name if service else ""


@register.simple_tag
def model_host() -> str:
    if not settings.PROOFDESK_MODEL:
        return ""
    return urlsplit(settings.OPENAI_BASE_URL).hostname or "OpenAI"


@register.simple_tag
def waiting_to_leave(piece: Piece) -> dict[str, Any]:
    state: dict[str, Any] = {}
    if piece.current and piece.assignment.confidential:
        sensitive = releases.sensitive_sentences(piece, piece.current)
        state = {
            "sensitive": len(sensitive),
            "sentences": sum(entry.release is None for entry in sensitive),
            "searches": held_searches.waiting(piece.assignment).count(),
        }
    if piece.state == Piece.State.APPROVED:
        state["post_left_alone"] = new_drafts.posts_left_alone(piece).exists()
    return state
