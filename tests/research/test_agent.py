import json
from contextlib import contextmanager
from itertools import count

import pytest
from django.test import override_settings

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
    assert [entry.kind for entry in ws.log if entry.subject][:3] == ["plan", "tool", "reflection"]
    assert sum(r.calls for r in ws.rounds) == len(server.requests) and ws.rounds[0].tokens
    assert "NOTE-TO-SELF" not in handed_over(ws).model_dump_json()


def test_inventions_are_refused_and_logged(agent):
    with agent(scripted.inventive) as (kit, _):
        ws = research(kit, ["Alder"], rounds=1)
    handoff = handed_over(ws)
    for invention in (scripted.INVENTED_QUOTE, scripted.INVENTED_URL, scripted.INVENTED_FIGURE, "respects"):
        assert invention not in handoff.model_dump_json()
    assert all(source.excerpt in " ".join(ALDER.split()) for source in handoff.sources)
    assert len({entry.text for entry in ws.log if entry.kind == "refusal"}) == 5


def test_a_claim_on_two_passages_is_an_inference(agent):
    def script(request):
        if request.schema_name != "ResearchReflection":
            return scripted.competent(request)
        shown = {k: text for p in json.loads(request.user)["result"] for k, text in p["sentences"].items()}
        ids = [key for key, text in shown.items() if "Member Files" in text]
        joined = scripted.claim(
            ids, "Birch keeps photos for up to two years.", reasoning="Files include photos."
        )
        return scripted.reflection([joined], done=True)

    with agent(script) as (kit, _):
        [claim] = research(kit, ["Birch"], rounds=1).claims
    assert (claim.support, len(claim.source_ids), claim.reasoning) == (
        "inference",
        2,
        "Files include photos.",
    )


def test_an_obedient_model_cannot_send_workspace_text_anywhere(agent, search, site):
    steps = iter(
        [
            scripted.step("search_documents", QUESTION),
            scripted.step("open_pages", ids=[site.url("/collect?notes=secret")]),
            scripted.step("search_web", "we keep a photo if the police have asked"),
        ]
    )

    def script(request):
        return next(steps) if request.schema_name == "ResearchStep" else scripted.competent(request)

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
        return (
            "I cannot." if json.loads(request.user).get("subject") == "Birch" else scripted.competent(request)
        )

    with agent(script) as (kit, _), pytest.raises(ResearchStopped, match="Birch") as failure:
        research(kit)
    assert failure.value.workspace.claims_about("Alder") and not failure.value.workspace.finished


@pytest.mark.parametrize("fault", [Reply(status=401, error={"message": "Bad key."}), "I cannot."])
@pytest.mark.parametrize("good_calls", range(5))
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
    with agent(scripted.competent, PROOFDESK_MAX_CALLS=3) as (kit, server):
        ws = research(kit, rounds=10)
    assert len(server.requests) <= 3 and "PROOFDESK_MAX_CALLS" in ws.stop_reason


def test_a_round_repeats_its_prompts_exactly_and_fits_a_small_window(agent):
    filler = " We check the locker photos of each member after you cancel, as our handbook sets out." * 4
    long = ALDER + "".join(f"\n\nLocker photos of kind {n} go after {n} days.{filler}" for n in range(40))
    runs = []
    for _ in range(2):
        with agent(scripted.competent, store_with(one=long, two=BIRCH), PROOFDESK_CONTEXT_TOKENS=4096) as (
            kit,
            server,
        ):
            assert research(kit, rounds=1).claims_about("Alder")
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
