"""Every route, by GET and POST, as every role and as a visitor. A route that is not listed here fails."""

import re
from copy import deepcopy
from typing import NamedTuple

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver

from editorial.accounts.people import invite
from editorial.accounts.tokens import create_token
from editorial.admin.site import site
from tests.support.record import ROLES, client_for, whole_record

NOBODY = frozenset()
ADMINISTRATORS = frozenset({"administrator"})
EDITORS = ADMINISTRATORS | {"editor"}
ITS_TEAM = EDITORS | {"reporter"}
FILERS = ITS_TEAM | {"colleague"}
AUDITORS = ADMINISTRATORS | {"auditor"}
STAFF = FILERS | AUDITORS
SIGNED_IN = STAFF | {"outsider"}
ANYONE = SIGNED_IN | {"visitor"}


class Rule(NamedTuple):
    get: frozenset = NOBODY
    post: frozenset = NOBODY
    content: bool = False
    """It gives an assignment's content, which is for its team alone when it is confidential."""
    status: int = 200
    """What a GET that is let in is answered with."""
    body: dict | None = None


READ = Rule(get=STAFF, content=True)
WORK = Rule(post=ITS_TEAM)
EDIT = Rule(post=EDITORS)
DAY = "2020-01-01T09:00"
NOTE, SEEN = {"note": "Why."}, {"revision": 1}


def each(names, rule, pattern="{}"):
    return {pattern.format(name): rule for name in names.split()}


RULES = {
    # Accounts
    **each("sign-in forgotten-password", Rule(ANYONE, ANYONE)),
    **each("setup join new-password", Rule(ANYONE, ANYONE, status=404)),
    "sign-out": Rule(post=ANYONE),
    "account": Rule(SIGNED_IN, SIGNED_IN),
    "revoke-token": Rule(post=SIGNED_IN),
    **each("people person", Rule(ADMINISTRATORS, ADMINISTRATORS)),
    "withdraw-invitation": Rule(post=ADMINISTRATORS),
    "status": Rule(STAFF, ADMINISTRATORS),
    **each("health health/", Rule(ANYONE)),
    # The desk
    **each("queue library", Rule(STAFF)),
    **each("new-assignment check-draft import-handoff", Rule(FILERS, FILERS)),
    "sample": Rule(post=FILERS),
    "duplicate": Rule(FILERS, FILERS, content=True),
    "add-output": Rule(ITS_TEAM, ITS_TEAM),
    **each(
        "assignment workspace workspace-folder handoff-file log model-call evidence record captured", READ
    ),
    **each("review export draft history revision", READ),
    "sound": READ._replace(status=404),
    "transcript": READ._replace(post=ITS_TEAM, status=404),
    "choose-passage": Rule(ITS_TEAM),
    "whole-text": Rule(ITS_TEAM, ITS_TEAM),
    "decide": WORK._replace(body={"action": "cut"}),
    **each("cancel resume abandon further recheck upload", WORK, "assignment-{}"),
    "assignment-reverse": EDIT,
    **each("documents work-out", READ),
    "add-figure": WORK,
    "source": READ,
    "source-picture": READ._replace(status=404),
    **each("same-name label party", WORK, "documents-{}"),
    **each("undo resubmit edit cut feedback comment rewrite restore back", WORK, "piece-{}"),
    **each("approve return spike wordpress send-back", EDIT, "piece-{}"),
    **each("harmless assign", EDIT, "piece-{}"),
    "piece-offer": WORK,
    "piece-dismiss": Rule(post=STAFF, content=True),
    "leaving": READ,
    **each("release withhold new-draft", EDIT, "piece-{}"),
    **each("send-search discard-search", WORK, "piece-{}"),
    **each("fairness legal", READ),
    **each("mark cite", WORK, "fairness-{}"),
    "fairness-ask": Rule(ITS_TEAM, ITS_TEAM, status=302),
    **each("fairness-reply own-reporting", Rule(ITS_TEAM, ITS_TEAM)),
    **each("require lift opinion", EDIT, "legal-{}"),
    # The audit record
    "admin:login": Rule(ANYONE, ANYONE, status=302),
    **each("index editorial_approval_sentences common_auditevent_export", Rule(AUDITORS), "admin:{}"),
    **each("editorial_approval_sentence research_snapshot_bytes", Rule(AUDITORS, content=True), "admin:{}"),
    **{
        f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}": Rule(AUDITORS)
        for model in site._registry
        for page in ("changelist", "change")
    },
    # The API
    **each("api-docs api-schema api:who_am_i", Rule(SIGNED_IN)),
    **each("api-unknown api:api-root", Rule(ANYONE, ANYONE, status=404)),
    **each(
        "file_assignment list_assignments",
        Rule(STAFF, FILERS, body={"question": "Why?", "urls": ["https://example.com/"]}),
        "api:{}",
    ),
    "api:file_assignment_with_files": Rule(post=FILERS, body={"assignment": '{"question": "Why?"}'}),
    **each("follow_assignment read_handoff read_piece read_draft read_findings export", READ, "api:{}"),
    **each("cancel_assignment resume_assignment recheck_sources resubmit_piece", WORK, "api:{}"),
    "api:decide_finding": WORK._replace(body={"action": "cut"}),
    **each("edit_sentence give_feedback", WORK._replace(body=SEEN | {"text": "Words."}), "api:{}"),
    **each("read_leaving read_fairness", READ, "api:{}"),
    "api:mark_accusation": WORK._replace(body=SEEN | {"party": "Acme", "accuses": True}),
    "api:record_request": WORK._replace(
        body=SEEN | {"party": "Acme", "sent_to": "Acme", "how": "phone", "sent_at": DAY, "deadline": DAY}
    ),
    "api:record_reply": WORK._replace(body={"kind": "declined", "at": DAY}),
    "api:back_with_record": WORK._replace(
        body=SEEN | {"how": "seen", "when": DAY[:10], "terms": "on_the_record", "words": "Words."}
    ),
    "api:cite_reporting": WORK._replace(body=SEEN | {"claim_id": "C-01"}),
    "api:require_sign_off": EDIT._replace(body=NOTE),
    "api:give_opinion": EDIT._replace(body=SEEN),
    "api:release_sentence": EDIT._replace(body=SEEN),
    "api:send_search": WORK._replace(body={"query": "Words"}),
    "api:discard_search": WORK,
    "api:send_new_draft": EDIT,
    "api:cut_sentence": WORK._replace(body=SEEN),
    "api:send_record_back": EDIT._replace(body=NOTE),
    "api:approve_harmless": EDIT._replace(body=NOTE | {"keys": ["f1"]}),
    "api:answer_offer": WORK._replace(body=SEEN | {"take": True}),
    "api:assign_editor": EDIT._replace(body={"editor": ""}),
    "api:approve_piece": EDIT._replace(body=SEEN),
    **each("return_piece spike_piece", EDIT._replace(body=SEEN | NOTE), "api:{}"),
    # The decision that there is to undo is an editor's approval.
    **each("undo_decision send_to_wordpress", EDIT, "api:{}"),
}


def routes(resolver=None, prefix="", namespace=""):
    """Each route's name, or its pattern if it has none, and its whole pattern."""
    for entry in (resolver or get_resolver()).url_patterns:
        pattern = prefix + str(entry.pattern)
        if isinstance(entry, URLResolver):
            yield from routes(entry, pattern, f"{entry.namespace}:" if entry.namespace else namespace)
        else:
            yield (namespace + entry.name if entry.name else pattern), pattern


def address(name, pattern, record, people):
    values = {
        "pk": record.piece.pk if pattern.startswith("pieces/") else record.assignment.pk,
        "assignment_id": record.assignment.pk,
        "piece_id": record.piece.pk,
        "call_id": record.call.pk,
        "snapshot_id": record.snapshot.pk,
        "decision_id": record.decision.pk,
        "person_id": people.reporter.pk,
        "link_id": record.invitation.pk,
        "request_id": record.asked.pk,
        "token_id": 0,
        "search_id": 0,
        "number": 1,
        "key": "f1",
        "claim_id": "C-01",
        "source_id": "S-01",
        "sentence_id": "s2",
    }
    for model in site._registry:
        if name.startswith(f"admin:{model._meta.app_label}_{model._meta.model_name}_"):
            values["pk"] = model.objects.latest("pk").pk
    return "/" + re.sub(r"<\w+:(\w+)>", lambda match: str(values[match[1]]), pattern).replace("^", "")


def visit(client, method, url, rule):
    """The reply, its bytes, and what it wrote to the database, which is then taken back."""
    as_json = url.startswith("/api/v1/") and "with-files" not in url
    options = {"content_type": "application/json"} if as_json else {}
    cookies = deepcopy(client.cookies)
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        reply = client.get(url) if method == "get" else client.post(url, rule.body or {}, **options)
        body = b"".join(reply.streaming_content) if reply.streaming else reply.content
        writes = [q["sql"] for q in queries if q["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
        transaction.set_rollback(True)
    client.cookies = cookies
    return reply, body, [sql for sql in writes if "accounts_token" not in sql]


def fault_in(reply, body, writes, *, let_in, status, kept_from):
    to_sign_in = reply.get("Location", "").startswith("/sign-in/?next=")
    refused = to_sign_in or reply.status_code in (401, 403, 405)
    policy = reply.get("Content-Security-Policy", "")
    if refused == let_in or reply.status_code >= 500 or (let_in and status and reply.status_code != status):
        return f"answered {reply.status_code}"
    if refused and writes:
        return "was refused, but wrote"
    if kept_from and b"parsnip" in body:
        return "gave content away"
    return "" if "default-src 'self'" in policy and "unsafe" not in policy else "has no strict policy"


def test_every_route_has_a_rule():
    assert {name for name, _ in routes()} == set(RULES)


@pytest.mark.parametrize("confidential", [False, True], ids=["open", "confidential"])
@pytest.mark.parametrize("role", ["visitor", *ROLES])
def test_every_route(people, role, confidential):
    record = whole_record(people, "parsnip", confidential=confidential)
    record.invitation, _ = invite("", ["Editor"], by=people.administrator)
    person = getattr(people, role, None)
    browser = client_for(person)
    program = Client(headers={"Authorization": f"Bearer {create_token(person, 'tests')}"} if person else {})
    browser.raise_request_exception = program.raise_request_exception = False
    kept_from = role not in (ITS_TEAM if confidential else STAFF)

    faults = []
    for name, pattern in routes():
        rule, url = RULES[name], address(name, pattern, record, people)
        for method, status in (("get", rule.status), ("post", None)):
            seen = visit(program if url.startswith("/api/v1/") else browser, method, url, rule)
            let_in = role in getattr(rule, method) and not (rule.content and kept_from)
            if fault := fault_in(*seen, let_in=let_in, status=status, kept_from=kept_from):
                faults.append(f"{method.upper()} {url} {fault}")
    assert not faults, "\n".join(faults)


def test_no_page_takes_a_post_from_another_site(people):
    record = whole_record(people)
    record.invitation, _ = invite("", ["Editor"], by=people.administrator)
    client = client_for(people.administrator, enforce_csrf_checks=True)
    urls = [address(name, pattern, record, people) for name, pattern in routes() if "v1/" not in pattern]
    assert [url for url in urls if client.post(url).status_code != 403] == []
