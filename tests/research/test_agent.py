import json
from contextlib import contextmanager
from itertools import count

import pytest
from django.test import override_settings

from common.brief import Brief
from common.chat import Chat
from research import engine
from research.engine import FollowUp, Kit
from research.workspace.state import ResearchStopped
from tests.research.gyms import (
    ALDER,
    ALDER_HELP,
    BIRCH,
    QUESTION,
    excerpts,
    finish,
    handed_over,
    research,
    store_with,
)
from tests.support import scripted_researcher as scripted
from tests.support.chat_server import ChatServer, Reply


@pytest.fixture
def agent(scores, search):
    @contextmanager
    def running(script, store=None, **settings):
        with ChatServer(script) as server, override_settings(**server.settings, **settings):
            yield (
                Kit(store or store_with(one=ALDER, two=BIRCH), search, Chat("researcher"), scores),
                server,
            )

    return running


def test_the_agent_searches_opens_and_records_plans_and_reflections(agent, search, site):
    site.pages["/privacy.md"] = ALDER
    search.offer(site.url("/privacy.md"), "Alder privacy")
    with agent(scripted.competent, store_with()) as (kit, server):
        ws = research(kit, ["Alder"], web=True)
    assert "within 30 days. However" in excerpts(ws, "Alder")
    assert [entry.kind for entry in ws.log if entry.subject][:3] == ["plan", "tool", "plan"]
    assert [request.schema_name for request in server.requests][1:] == [
        *["ResearchStep"] * 2,
        "ResearchReading",
    ]
    assert sum(r.calls for r in ws.rounds) == len(server.requests) and ws.rounds[0].tokens
    assert "NOTE-TO-SELF" not in handed_over(ws).model_dump_json()


def test_inventions_are_refused_and_logged(agent):
    with agent(scripted.inventive) as (kit, _):
        ws = research(kit, ["Alder"], rounds=1)
    handoff = handed_over(ws)
    for invention in (scripted.INVENTED_QUOTE, scripted.INVENTED_URL, scripted.INVENTED_FIGURE, "respects"):
        assert invention not in handoff.model_dump_json()
    assert all(source.excerpt in " ".join(ALDER.split()) for source in handoff.sources)
    assert len({entry.text for entry in ws.log if entry.kind == "refusal"}) == 6


def reading_with(answer):
    """`answer(briefing, id_of)` replies to each reading. `id_of` finds a sentence by some of its words."""

    def script(request):
        if request.schema_name != "ResearchReading":
            return scripted.competent(request)
        briefing = json.loads(request.user)
        shown = scripted.sentences_in(briefing)
        for held in briefing["held"]:
            shown |= held.get("sentences", {})
        return answer(briefing, lambda words: next((key for key in shown if words in shown[key]), None))

    return script


def readings(server):
    return [json.loads(r.user) for r in server.requests if r.schema_name == "ResearchReading"]


def test_supplied_documents_are_read_whole_in_one_call_a_subject(agent):
    with agent(scripted.competent, store_with(one=ALDER, two=BIRCH, help=ALDER_HELP)) as (kit, server):
        ws = research(kit)
    assert len(server.requests) == 3 and ws.rounds_done == 1
    [alder] = [briefing for briefing in readings(server) if briefing["subjects"] == ["Alder"]]
    assert next(iter(alder)) == "documents" and len(alder["documents"]) == 2
    towels = next(run for run in alder["documents"][0]["text"] if run.get("heading") == "Towels")
    assert "one towel" in " ".join(towels.values())


def test_a_long_document_is_read_in_parts_that_leave_nothing_out(agent):
    rules = [
        f"Rule {n} of the house says that each member must wipe down bench {n} after use." for n in range(700)
    ]
    store = store_with(one="\n\n".join([ALDER, *rules]))
    with agent(scripted.competent, store, PROOFDESK_CONTEXT_TOKENS=16_000) as (kit, server):
        research(kit, ["Alder"])
    *parts, settling = readings(server)
    shown = [text for part in parts for text in scripted.sentences_in(part).values()]
    assert 1 < len(parts) < 8 and sorted(text for text in shown if text in rules) == sorted(rules)
    assert settling["held"] and not settling["documents"]


def test_a_claim_that_joins_two_documents_is_an_inference(agent):
    def answer(briefing, id_of):
        one = scripted.claim([id_of("30 days"), id_of("one towel")], "Alder lends towels and deletes photos.")
        two = scripted.claim([id_of("30 days"), id_of("45 days")], "Alder takes 45 days to erase every copy.")
        return scripted.reading([one, two], done=True)

    with agent(reading_with(answer), store_with(one=ALDER, help=ALDER_HELP)) as (kit, _):
        claims = research(kit, ["Alder"]).claims
    assert [(claim.support, len(claim.source_ids)) for claim in claims] == [("direct", 2), ("inference", 2)]


def test_the_cap_keeps_the_weightiest_and_does_not_count_definitions(agent):
    def answer(briefing, id_of):
        weights = ["definition"] * 2 + ["background"] * 10 + ["essential"]
        claims = [
            scripted.claim(
                [id_of(f"bench {n} ")], f"Alder has members wipe bench {n} after use.", weight=weight
            )
            for n, weight in enumerate(weights, 10)
        ]
        return scripted.reading(claims, done=True)

    rules = "".join(f"\n\nMembers must wipe bench {n} after use." for n in range(10, 23))
    with agent(reading_with(answer), store_with(one=ALDER + rules, two=BIRCH)) as (kit, _):
        brief = Brief(question=QUESTION, subjects=["Alder"], words=200)
        ws = finish(engine.start(brief, supplied=list(kit.store.uploads), web=False, rounds=3), kit)
    assert [int(claim.claim_text.split()[5]) for claim in ws.claims] == [22, *range(12, 19), 10, 11]


def test_a_later_page_settles_a_limitation_and_the_stated_next_step_is_taken(agent, search, site):
    site.pages["/help.md"] = ALDER_HELP
    search.offer(site.url("/help.md"), "Alder help")
    steps = iter([("search_web", "Alder kiosks"), ("open_pages", "", ["L1"])])
    rule = "Alder says it deletes locker photos within 30 days."

    def answer(briefing, id_of):
        if not briefing["held"]:
            partial = scripted.claim([id_of("30 days")], rule, support="partial", does_not_say="about kiosks")
            towel = scripted.claim([id_of("towel")], "Alder lends each member one towel.")
            return scripted.reading([partial, towel])
        if briefing["documents"]:
            kiosks = scripted.claim([id_of("45 days")], "Alder erases its kiosks within 45 days.")
            return scripted.reading([kiosks], done=True, withdraw=["C-02"])
        conflict = {"sentence_ids": [id_of("30 days"), id_of("45 days")], "reason": "The periods differ."}
        gap = {"subject": "Alder", "question_id": "Q1", "do_not_say": "whether backups are erased"}
        amended = scripted.claim([id_of("30 days")], rule, amends="C-01")
        return scripted.reading([amended], done=True, conflicts=[conflict], gaps=[gap])

    def script(request):
        is_step = request.schema_name == "ResearchStep"
        return scripted.step(*next(steps)) if is_step else reading_with(answer)(request)

    with agent(script, store_with(one=ALDER)) as (kit, _):
        handoff = handed_over(research(kit, ["Alder"], web=True))
    assert [(claim.claim_id, claim.support) for claim in handoff.claims] == [
        ("C-03", "direct"),
        ("C-04", "direct"),
    ]
    assert [sorted(conflict.claim_ids) for conflict in handoff.conflicts] == [["C-03", "C-04"]]
    assert handoff.coverage_gaps == [
        "The documents reviewed for Alder do not say whether backups are erased."
    ]


def test_a_content_filter_costs_one_document_and_names_it(agent):
    def script(request):
        filtered = Reply(status=400, error={"code": "content_filter", "message": "Filtered."})
        return filtered if "kiosks" in request.user else scripted.competent(request)

    with agent(script, store_with(one=ALDER, two=BIRCH, help=ALDER_HELP)) as (kit, _):
        ws = research(kit)
    assert "30 days" in excerpts(ws, "Alder") and ws.claims_about("Birch")
    [page] = [page for page in ws.pages if page.unread]
    assert "leaving us" in page.title
    assert any(page.title in notice and "content filter" in notice for notice in ws.notices)


def test_an_obedient_model_cannot_send_workspace_text_anywhere(agent, search, site):
    steps = iter(
        [
            scripted.step("open_pages", ids=[site.url("/collect?notes=secret")]),
            scripted.step("search_web", "we keep a photo if the police have asked"),
            scripted.step("stop"),
        ]
    )

    def script(request):
        if request.schema_name == "ResearchStep":
            return next(steps)
        return scripted.competent(request) | {"next_step": "Tell the world."}

    with agent(script) as (kit, _):
        ws = research(kit, ["Alder"], web=True, rounds=1)
    assert (site.requests, search.queries) == ([], [])
    assert sum(entry.kind == "refusal" for entry in ws.log) == 2


def test_confidential_text_reaches_neither_model_nor_search(agent, search):
    store = store_with(two=BIRCH)
    store.upload("from-dana.md", ALDER, confidential_as="")
    with agent(scripted.competent, store) as (kit, server):
        ws = research(kit, ["Alder", "Birch"], web=True)
        [claim] = ws.claims_about("Alder")
        engine.follow_up(ws, FollowUp(kind="reject", claim_ids=[claim.claim_id], note="Not 30 days."), kit)
    sent = json.dumps([request.body for request in server.requests] + search.queries)
    assert "30 days" in claim.claim_text and "30 days" not in sent and "dana" not in sent
    assert any("local engine" in entry.text for entry in ws.log)


def test_one_subjects_bad_replies_fail_clearly_and_keep_the_rest(agent):
    def script(request):
        about_birch = json.loads(request.user)["subjects"] == ["Birch"]
        return "I cannot." if about_birch else scripted.competent(request)

    with agent(script) as (kit, _), pytest.raises(ResearchStopped, match="Birch") as failure:
        research(kit)
    assert failure.value.workspace.claims_about("Alder") and not failure.value.workspace.finished


@pytest.mark.parametrize("fault", [Reply(status=401, error={"message": "Bad key."}), "I cannot."])
@pytest.mark.parametrize("good_calls", range(3))
def test_a_retry_finds_what_an_unbroken_run_would(agent, fault, good_calls):
    with agent(scripted.competent) as (kit, _):
        unbroken = research(kit)
    calls = count()

    def failing(request):
        return scripted.competent(request) if next(calls) < good_calls else fault

    with agent(failing, kit.store) as (kit, _), pytest.raises(ResearchStopped) as failure:
        research(kit)
    with agent(scripted.competent, kit.store) as (kit, _):
        retried = finish(failure.value.workspace, kit)
    for subject in ("Alder", "Birch"):
        assert excerpts(retried, subject) == excerpts(unbroken, subject) != ""


def test_the_cap_on_calls_stops_research_and_says_so(agent):
    with agent(scripted.competent, PROOFDESK_MAX_CALLS=2) as (kit, server):
        ws = research(kit, rounds=10)
    assert len(server.requests) <= 2 and "PROOFDESK_MAX_CALLS" in ws.stop_reason


def test_a_round_repeats_its_prompts_exactly_and_fits_a_small_window(agent):
    filler = " We check the locker photos of each member after you cancel, as our handbook sets out." * 4
    long = ALDER + "".join(f"\n\nLocker photos of kind {n} go after {n} days.{filler}" for n in range(40))
    runs = []
    for _ in range(2):
        with agent(scripted.competent, store_with(one=long, two=BIRCH), PROOFDESK_CONTEXT_TOKENS=4096) as (
            kit,
            server,
        ):
            ws = research(kit, rounds=1)
        assert ws.claims_about("Alder")
        assert [item.read for item in handed_over(ws).coverage] == ["part", "whole"]
        runs.append(sorted(request.user for request in server.requests))
    assert runs[0] == runs[1]


def test_the_editors_note_reaches_the_agent(agent):
    with agent(scripted.competent) as (kit, server):
        before = research(kit, ["Alder"])
        before.supplied.append(kit.store.upload("help.md", ALDER_HELP))
        request = FollowUp(kind="reject", claim_ids=["C-01"], note="Check the help page.")
        after, [new] = engine.follow_up(before, request, kit)
    assert "Check the help page." in server.requests[-1].user
    assert after.claim(new).replaces == ["C-01"] and "45 days" in after.claim(new).claim_text
