"""Fills the desk for the load benchmark: `python -m tests.operations.crowded_desk ASSIGNMENTS EDITORS`.

Every assignment has 50 claims, and a piece of 61 sentences. One piece in five waits for review, with 20 open
findings. The editors' sessions, and the cost of a click at two sizes, are written to desk.json.
"""

import gc
import json
import sys
import time
from pathlib import Path
from statistics import median

import django

django.setup()

from django.contrib.auth.models import Group, User
from django.db import connection, transaction
from django.db.models import OuterRef, Subquery
from django.test import Client

from common.brief import Brief
from common.models import Job
from editorial.management.base import prepare_desk
from editorial.models import FINDINGS, Check, Piece, Revision, Wording
from editorial.sentence_index import index_revision
from research.library import index_claims
from research.models import Assignment, HandoffVersion, LibraryClaim
from tests.operations import made_up
from writing.draft import Draft, Sentence
from writing.findings import Finding

HANDOFF = made_up.handoff(50)
FINDING_LIST = [
    Finding(key=f"k{n}", kind="inference", sentence_ids=[f"s{n}"], claim_ids=[c.claim_id], reason=c.reasoning)
    for n, c in enumerate(HANDOFF.claims, 1)
    if c.support == "inference"
]


def draft():
    sentences = [Sentence(id="s51", text=HANDOFF.assignment_scope, role="headline", block="top")]
    for n, claim in enumerate(HANDOFF.claims, 1):
        if n % 5 == 1:
            sentences.append(
                Sentence(id=f"s{52 + n // 5}", text=claim.subject, role="heading", block=f"h{n}")
            )
        block = f"p{(n - 1) // 5}"
        sentences.append(Sentence(id=f"s{n}", text=claim.claim_text, claim_ids=[claim.claim_id], block=block))
    return Draft(sentences=sentences, next_id=62)


def create(model, numbers, **fields):
    """A row for each number. A field given as `...` takes the number. The database copies the first."""
    numbered = [name for name, value in fields.items() if value is ...]
    [first] = model.objects.bulk_create([model(**fields | dict.fromkeys(numbered, numbers[0]))])
    table, quoted = model._meta.db_table, connection.ops.quote_name
    copied = [quoted(f.column) for f in model._meta.concrete_fields if f.column not in ("id", *numbered)]
    with connection.cursor() as cursor:
        cursor.execute(
            f"WITH RECURSIVE later(n) AS (SELECT {numbers[1]} UNION ALL SELECT n + 1 FROM later "
            f"WHERE n < {numbers[-1]}) INSERT INTO {table} ({', '.join(copied + numbered)}) "
            f"SELECT {', '.join(copied + ['n'] * len(numbered))} FROM later CROSS JOIN {table} "
            f"WHERE id = {first.pk} ORDER BY n"
        )


@transaction.atomic
def fill(numbers, reporter):
    """Each table is filled in step, so an assignment, its piece and its revision share a number."""
    question = HANDOFF.assignment_scope
    brief, findings = Brief(question=question).model_dump_json(), FINDINGS.dump_json(FINDING_LIST).decode()
    create(Assignment, numbers, question=question, brief_json=brief, reporter=reporter)
    create(HandoffVersion, numbers, assignment_id=..., number=1, handoff_json=HANDOFF.model_dump_json())
    create(Piece, numbers, assignment_id=..., brief_json=brief, title=question, state="approved")
    create(
        Revision,
        numbers,
        piece_id=...,
        number=1,
        handoff_version_id=...,
        draft_json=draft().model_dump_json(),
    )
    create(Check, numbers, revision_id=..., findings_json=findings)
    for stage in ("research", "write", "check", "recheck"):
        create(Job, numbers, stage=stage, queue="desk", assignment_id=..., state="done")
    pieces = Piece.objects.filter(pk__gte=numbers[0])
    pieces.update(current=Subquery(Revision.objects.filter(piece=OuterRef("pk")).values("pk")))
    pieces.filter(pk__in=numbers[::5]).update(state="review", open_counts={"inference": len(FINDING_LIST)})

    index_claims(Assignment.objects.get(pk=numbers[0]), HANDOFF)
    copy_rows(LibraryClaim, Assignment, numbers[0])
    index_revision(pieces.earliest("pk"), 1, draft(), HANDOFF)
    copy_rows(Wording, Piece, numbers[0])
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO editorial_citation "
            "(piece_id, wording_id, claim_id, source_id, snapshot_hash, passage_id) "
            "SELECT w.piece_id, w.id, c.claim_id, c.source_id, '', '' FROM editorial_wording w, "
            "editorial_wording first JOIN editorial_citation c ON c.wording_id = first.id "
            "WHERE c.piece_id = %s AND w.piece_id > %s AND w.sentence_id = first.sentence_id",
            [numbers[0], numbers[0]],
        )


def copy_rows(model, owner, first):
    """Give every later assignment or piece the rows that the first has."""
    key = f"{owner._meta.model_name}_id"
    copied = [f.column for f in model._meta.concrete_fields if f.column not in ("id", key)]
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {model._meta.db_table} ({key}, {', '.join(copied)}) "
            f"SELECT a.id, c.{', c.'.join(copied)} "
            f"FROM {owner._meta.db_table} a CROSS JOIN {model._meta.db_table} c "
            f"WHERE c.{key} = %s AND a.id > %s ORDER BY a.id",
            [first, first],
        )


def costs(client, pieces):
    """For the queue, a first sight of a review screen, and a decision: the median queries and CPU time."""
    as_htmx = {"headers": {"HX-Request": "true"}}
    clicks = [
        lambda piece: client.get("/"),
        lambda piece: client.get(f"/pieces/{piece}/"),
        lambda piece: client.post(f"/pieces/{piece}/findings/k1/", {"action": "approve"}, **as_htmx),
    ]
    queries = []

    def counted(execute, sql, *rest):
        queries.append(sql)
        return execute(sql, *rest)

    def cost(click, piece):
        queries.clear()
        started = time.process_time()
        with connection.execute_wrapper(counted):
            assert click(piece).status_code == 200
        return len(queries), (time.process_time() - started) * 1000

    by_click = zip(*([cost(click, piece) for click in clicks] for piece in pieces), strict=True)
    return ["{:.0f}, {:.0f} ms".format(*map(median, zip(*each, strict=True))) for each in by_click]


def signed_in(name):
    editor, client = User.objects.create_user(name), Client(headers={"Host": "localhost"})
    editor.groups.add(Group.objects.get(name="Editor"))
    client.force_login(editor)
    return client


if __name__ == "__main__":
    assignments, editors = map(int, sys.argv[1:3])
    prepare_desk()
    reporter, clients = (
        User.objects.create_user("reporter"),
        [signed_in(f"editor{n}") for n in range(editors)],
    )
    fill(range(1, 101), reporter)
    clients[0].get("/assignments/new/")  # For the CSRF cookie.
    gc.freeze()  # As `serve` does.
    few = costs(clients[0], range(1, 50, 5))
    fill(range(101, assignments + 1), reporter)
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")
    described = {
        "queries": [few, costs(clients[0], range(51, 100, 5))],
        "claims": LibraryClaim.objects.count(),
        "sessions": [client.cookies["sessionid"].value for client in clients],
        "waiting": list(range(101, assignments, 5)),
    }
    Path("desk.json").write_text(json.dumps(described))
