"""What the templates need to show a source as it stands in its document."""

from django import template

from editorial.review.captured_text import Surroundings
from editorial.showing.pictures import page_of, snapshot_to_show
from editorial.showing.tables import ShownTable, table_around
from research.capture.recordings import recording_of
from research.handoff import Source
from research.models import Assignment

register = template.Library()
register.filter("page_of", page_of)


@register.simple_tag
def recording_for(assignment: Assignment, source: Source) -> dict[str, object] | None:
    """Its snapshot, and the second to play from. A subtitle file has times, but nothing to play."""
    if source.anchor is None or source.anchor.seconds is None:
        return None
    snapshot = snapshot_to_show(assignment, source)
    if snapshot is None or recording_of(snapshot) is None:
        return None
    return {"snapshot_id": snapshot.pk, "start": f"{max(source.anchor.seconds - 0.5, 0):.1f}"}


@register.filter
def as_table(place: Surroundings, sentence: str) -> ShownTable | None:
    return table_around(place.source, place.passage, place.nearby, sentence) if place.passage else None
