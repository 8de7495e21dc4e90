"""The rows that link sentence, record and passage."""

import shutil
from pathlib import Path

from editorial.actions import edits
from tests.operations.installation import Installation
from tests.support.desk import OVERSTATED, PASSAGE

_FOLLOW_EVERY_LINK = """
answer = {"sentences": 0, "links": 0}
for revision in Revision.objects.all():
    rows = [row for row in revision.piece.wordings.all() if row.stands_in(revision.number)]
    sentences, cited = revision.draft.by_id(), revision.handoff_version.handoff.sources_by_claim()
    written = sorted((s.id, s.text) for s in sentences.values())
    assert sorted((row.sentence_id, row.text) for row in rows) == written
    answer["sentences"] += len(rows)
    for row in rows:
        sources = {(key, s.source_id): s for key in sentences[row.sentence_id].claim_ids for s in cited[key]}
        links = {(link.claim_id, link.source_id): link for link in row.citations.all()}
        assert links.keys() == sources.keys()
        for key, link in links.items():
            [passage] = [p for p in link.snapshot.document.passages if p.id == link.passage_id]
            assert sources[key].excerpt in passage.full_text
            answer["links"] += 1
from editorial.admin.sentence_search import approved_wordings
from editorial.admin.verification import faults
from research.library import search_claims
answer["found"] = [approved_wordings("FICTIVOX").exists(), search_claims("deletes").exists()]
answer["found"].append(all("recordings" in piece.search_text for piece in Piece.objects.all()))
answer["faults"] = list(faults())
"""


def test_only_a_changed_sentence_gets_a_new_row_which_leads_to_its_passage(piece, editor):
    edits.edit_sentence(piece, "s3", "Acme may keep them.", seen=1, by=editor)
    edits.cut_sentence(piece, "s2", seen=2, by=editor)
    edits.restore(piece, 1, seen=3, by=editor)
    rows = piece.wordings.order_by("sentence_id", "since").values_list("sentence_id", "since", "until")
    assert list(rows) == [
        ("s1", 1, None),
        ("s2", 1, 3),
        ("s2", 4, None),
        ("s3", 1, 2),
        ("s3", 2, 4),
        ("s3", 4, None),
    ]
    link = piece.citations.get(wording__text=OVERSTATED, wording__until=None)
    assert [p.text for p in link.snapshot.document.passages if p.id == link.passage_id] == [PASSAGE]


def test_the_migration_indexes_every_revision_of_an_earlier_desk(tmp_path):
    desk = Installation(tmp_path)
    desk.home.mkdir()
    shutil.copy(Path(__file__).parents[1] / "fixtures/1.0.0/proofdesk.sqlite3", desk.home)
    desk.run("migrate")
    opened = desk.evaluate(_FOLLOW_EVERY_LINK)
    assert opened["sentences"] > opened["links"] > 50
    assert (opened["found"], opened["faults"]) == ([True, True, True], [])
