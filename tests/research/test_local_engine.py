import pytest

from research import engine
from research.engine import Kit
from research.workspace.markdown import workspace_files
from research.workspace.state import ResearchStopped
from tests.research.gyms import (
    ALDER,
    ALDER_HELP,
    BIRCH,
    CEDAR,
    QUESTION,
    claim_with,
    excerpts,
    finish,
    handed_over,
    research,
    store_with,
)


@pytest.fixture(scope="module")
def ws(scores):
    return research(Kit(store_with(one=ALDER, two=BIRCH, three=CEDAR), cache=scores))


def test_a_claim_is_the_sources_statement_with_its_exception(ws):
    [claim] = ws.claims_about("Alder")
    assert claim.support == "direct"
    assert claim.claim_text.startswith("According to Alder’s privacy policy")
    assert excerpts(ws, "Alder").endswith("However, we keep a photo if the police have asked for it.")


def test_a_wider_term_gives_a_partial_claim(ws):
    by_support = {claim.support: claim for claim in ws.claims_about("Birch")}
    assert "does not mention" in by_support["partial"].limitation
    assert "two years" in by_support["partial"].claim_text


def test_a_subject_without_evidence_is_a_gap_with_its_searches(ws):
    [gap] = [gap for gap in handed_over(ws).searches if gap.subject == "Cedar"]
    assert not ws.claims_about("Cedar")
    assert "Cedar" in gap.gap and "locker photos" in gap.gap
    assert gap.queries


def test_a_question_that_no_document_speaks_to_gives_only_gaps(scores):
    kit = Kit(store_with(one=ALDER, two=BIRCH), cache=scores)
    ws = research(kit, ["Alder", "Birch"], question="How much parental leave do gyms give their staff?")
    assert (len(ws.claims), len(handed_over(ws).coverage_gaps)) == (0, 2)


def test_subjects_come_from_the_documents_when_none_are_given(scores):
    assert research(Kit(store_with(one=ALDER, two=BIRCH), cache=scores), []).subjects == [
        "Alder",
        "Birch",
    ]


def test_news_is_credited_passage_by_passage(scores):
    story = (
        "# Water bills rise\n\nEastmere raised its water rates by 12 percent in May, the mayor said.\n\n"
        "Westfold met on Tuesday. It raised water rates by 3 percent, a clerk said.\n\n"
        "Northby raised its water rates by 40 percent."
    )
    kit = Kit(store_with(story=story), cache=scores)
    ws = research(kit, ["Eastmere", "Westfold"], question="How much did towns raise water rates?")
    assert "12 percent" in excerpts(ws, "Eastmere") and "3 percent" not in excerpts(ws, "Eastmere")
    assert "3 percent" in excerpts(ws, "Westfold")
    assert "40 percent" not in excerpts(ws, "Eastmere") + excerpts(ws, "Westfold")


def test_documents_only_mode_makes_no_request(scores, search, site):
    research(Kit(store_with(one=f"{ALDER}\n[More]({site.url('/more')})"), search, cache=scores))
    assert (search.queries, site.requests) == ([], [])


def test_search_finds_sources_and_rejects_with_specific_reasons(scores, search, site):
    old = ALDER.replace("2025", "2019").replace("30 days", "99 days")
    site.pages.update({"/a.md": ALDER, "/copy.md": ALDER, "/old.md": old, "/c.md": CEDAR})
    site.pages["/wall"] = "<title>Just a moment...</title><p>Checking your browser before accessing.</p>"
    for path in ("/a.md", "/old.md", "/wall", "/copy.md", "/c.md"):
        search.offer(site.url(path), "Result", "Alder keeps locker photos for 500 years after you cancel.")
    ws = research(Kit(store_with(), search, cache=scores), ["Alder"], web=True)
    codes = {r.url.rpartition("/")[2]: r.reason_code for r in handed_over(ws).rejected_sources}
    assert codes == {
        "old.md": "outdated",
        "wall": "inaccessible",
        "copy.md": "duplicate",
        "c.md": "off_topic",
    }
    assert "30 days" in excerpts(ws, "Alder")
    assert "500 years" not in ws.model_dump_json()


def test_a_sites_own_links_are_followed(scores, site):
    site.pages["/privacy.md"] = ALDER + "\n[Locker photos after you cancel](/help.md)"
    site.pages["/help.md"] = ALDER_HELP
    ws = research(Kit(store_with(), cache=scores), ["Alder"], web=True, urls=[site.url("/privacy.md")])
    assert "45 days" in excerpts(ws, "Alder")


def test_an_earlier_claim_is_reused_only_in_todays_words(scores, search, site):
    site.pages["/privacy.md"] = ALDER
    before = research(Kit(store_with(), cache=scores), ["Alder"], urls=[site.url("/privacy.md")])
    site.pages["/privacy.md"] = ALDER.replace("30 days", "60 days")
    store = store_with()
    store.earlier = [(before.claims[0], before.sources[0])]
    ws = research(Kit(store, search, cache=scores), ["Alder"], web=True)
    assert "60 days" in excerpts(ws, "Alder") and "30 days" not in excerpts(ws, "Alder")


def test_an_empty_search_gives_gaps_and_stops_early(scores, search):
    ws = research(Kit(store_with(), search, cache=scores), web=True, rounds=10)
    assert (ws.sources, len(handed_over(ws).coverage_gaps), ws.rounds_done) == ([], 3, 2)


def test_a_failed_search_is_never_an_empty_result(scores, search):
    search.fails = True
    with pytest.raises(ResearchStopped, match="did not answer"):
        research(Kit(store_with(), search, cache=scores), web=True)
    ws = research(Kit(store_with(one=ALDER), search, cache=scores), web=True)
    assert any("search for Birch failed" in gap for gap in handed_over(ws).coverage_gaps)


def test_unreadable_sources_are_said_to_be_so(scores, site):
    ws = research(Kit(store_with(), cache=scores), ["Alder"], urls=[site.url("/alder-terms")])
    assert "None of the supplied sources could be read" in ws.notices[0]
    assert "could not be read" in handed_over(ws).coverage_gaps[0]


@pytest.mark.parametrize(
    ("question", "notice"),
    [
        ("Τι κάνουν τα γυμναστήρια με τις φωτογραφίες;", "not in English"),
        ("Was machen Fitnessstudios nach der Kündigung mit den Fotos?", "not in English"),
        ("健身房在会员取消后如何处理照片？", "not in English"),
        (f"{'Our readers have written to us about this. ' * 12}{QUESTION}", "long"),
    ],
)
def test_unusual_questions_run_with_a_notice(scores, question, notice):
    ws = research(Kit(store_with(one=ALDER), cache=scores), ["Alder"], question=question)
    assert handed_over(ws).assignment_scope == question
    assert notice in " ".join(ws.notices)


def test_research_further_keeps_claims_and_ids(scores, search, site):
    kit = Kit(store_with(one=ALDER), search, cache=scores)
    before = research(kit, ["Alder", "Birch"], web=True, rounds=1)
    site.pages["/birch.md"] = BIRCH
    search.offer(site.url("/birch.md"), "Birch terms")
    after = finish(engine.extend(before, 3), kit)
    assert after.claims[: len(before.claims)] == before.claims
    assert claim_with(after, "two years").subject == "Birch"


def test_the_folder_withholds_confidential_documents(scores):
    store = store_with(two=BIRCH)
    store.upload("from-dana.md", ALDER, confidential_as="an internal memo")
    ws = research(Kit(store, cache=scores))
    assert "an internal memo" in claim_with(ws, "30 days").claim_text
    public = "".join(workspace_files(ws, store, with_confidential=False).values())
    assert "two years" in public and "dana" not in public and "30 days" not in public
    files = workspace_files(ws, store, with_confidential=True)
    assert "30 days" in files["notes/01-alder.md"] and "pages/D2.md" in files
