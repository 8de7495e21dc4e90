from django.db import migrations

from common import stored
from editorial.models import searchable
from editorial.sentence_index import index_revision
from research.handoff import Handoff
from writing.draft import Draft


def fill(apps, schema_editor):
    pieces = apps.get_model("editorial", "Piece").objects.using(schema_editor.connection.alias)
    for key in list(pieces.values_list("pk", flat=True)):
        piece = pieces.get(pk=key)
        pieces.filter(pk=key).update(search_text=searchable(piece.title, piece.brief_json))
        if piece.notice:
            piece.notices.create(topic="research", text=piece.notice)
        for revision in piece.revisions.select_related("handoff_version").order_by("number").iterator(20):
            draft = stored.load(Draft, revision.draft_json)
            handoff = stored.load(Handoff, revision.handoff_version.handoff_json)
            index_revision(piece, revision.number, draft, handoff)


class Migration(migrations.Migration):
    dependencies = [("editorial", "0004_index_readings_and_notices")]

    operations = [migrations.RunPython(fill)]
