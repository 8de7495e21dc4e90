import pytest
from ddgs.exceptions import DDGSException, TimeoutException

from common.errors import ProofdeskError
from research.search import Hit, SearchFailed, configured_search, ddgs, service
from research.search.brave import Brave
from research.search.choice import InTurn
from research.search.searxng import Searxng
from research.search.tavily import Tavily
from research.search.wikipedia import Wikipedia
from tests.support.site_server import Page

URL = "https://acme.example/terms"
HIT = Hit(URL, "Terms", "We keep it.")
RESULT = {"url": URL, "title": "Terms", "content": "We  keep it."}
SERVICES = [Searxng, Wikipedia, lambda url: Brave("key", url), lambda url: Tavily("key", url)]


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(service, "UNSTATED_WAIT", 0)


def test_searxng(serve):
    results = [RESULT, {"url": f"{URL}?utm_source=x"}, {"url": "javascript:x"}]
    site = serve({"/search": {"results": results, "unresponsive_engines": [["bing", "CAPTCHA"]]}})
    assert Searxng(site.url("/search/")).search("!!g acme :fr <3 site:acme.example yes!", 5) == [HIT]
    assert site.requests[0].query == {"q": "g acme fr 3 site:acme.example yes!", "format": "json"}


def test_searxng_tells_nothing_found_from_engines_down(serve):
    site = serve({"/search": {"results": [], "unresponsive_engines": []}})
    assert Searxng(site.url()).search("acme", 5) == []
    site.pages["/search"]["unresponsive_engines"] = [["bing", "CAPTCHA"]]
    with pytest.raises(SearchFailed, match=r"bing \(CAPTCHA\)"):
        Searxng(site.url()).search("acme", 5)


def test_brave(serve):
    site = serve({"/": {"web": {"results": [{"url": URL, "title": "Terms", "description": "We keep it."}]}}})
    assert Brave("key", site.url()).search("ab " * 300, 99) == [HIT]
    [visit] = site.requests
    assert (visit.headers["X-Subscription-Token"], visit.query["count"]) == ("key", "20")
    assert len(visit.query["q"].split()) == 50
    site.pages["/"] = {"query": {"more_results_available": False}}
    assert Brave("key", site.url()).search("acme", 5) == []


def test_tavily(serve):
    site = serve({"/": {"results": [RESULT | {"score": 0.9}], "request_id": "1"}})
    assert Tavily("key", site.url()).search("录音" * 300, 5) == [HIT]
    [visit] = site.requests
    assert (visit.method, visit.headers["Authorization"]) == ("POST", "Bearer key")
    assert (len(visit.json["query"]), visit.json["max_results"]) == (399, 5)


def test_wikipedia(serve, settings):
    settings.PROOFDESK_CONTACT = "desk@news.example"
    result = {"title": "Q&A (film)?", "snippet": '<span class="searchmatch">Q</span> &amp; A'}
    site = serve({"/w/api.php": {"query": {"search": [result]}}})
    [hit] = Wikipedia(site.url("")).search("q", 5)
    assert hit == Hit(site.url("/wiki/Q%26A_(film)%3F"), "Q&A (film)?", "Q & A")
    assert site.requests[0].headers["User-Agent"].startswith("Proofdesk/1.0 (desk@news.example) httpx/")


@pytest.mark.parametrize("outcome", [DDGSException("No results found."), TimeoutException("timed out"), None])
def test_ddgs(monkeypatch, outcome):
    class Client:
        def __init__(self, proxy, timeout, verify):
            pass

        def text(self, query, max_results, backend):
            assert backend == "duckduckgo,brave,mojeek"
            if outcome:
                raise outcome
            return [{"href": URL, "title": "Terms", "body": "We keep it."}]

    monkeypatch.setattr(ddgs, "DDGS", Client)
    if outcome:
        with pytest.raises(SearchFailed):
            ddgs.Ddgs().search("acme", 5)
    else:
        assert ddgs.Ddgs().search("acme", 5) == [HIT]


@pytest.mark.parametrize("make", SERVICES)
@pytest.mark.parametrize(
    "reply", [Page(status=500), Page(status=429), Page(raw=[]), "<html>", {}, [], {"error": {"code": "busy"}}]
)
def test_a_failed_search_is_never_nothing_found(serve, make, reply):
    with pytest.raises(SearchFailed):
        make(serve({"*": reply}).url()).search("acme", 5)


@pytest.mark.parametrize(
    ("make", "status", "advice"),
    [(Searxng, 403, "search.formats"), (SERVICES[2], 422, "BRAVE_API_KEY"), (SERVICES[3], 432, "credits")],
)
def test_errors_say_what_to_do(serve, make, status, advice):
    with pytest.raises(SearchFailed, match=advice):
        make(serve({"*": Page(status=status)}).url()).search("acme", 5)


def test_a_page_that_a_model_wrote_is_no_hit(serve):
    results = [{"url": "https://www.Grokipedia.com/page/Acme"}, RESULT]
    assert Searxng(serve({"*": {"results": results}}).url()).search("acme", 5) == [HIT]


def test_a_rate_limit_is_waited_out(serve):
    replies = iter([Page(status=429), {"results": [RESULT]}])
    assert Searxng(serve({"*": lambda visit: next(replies)}).url()).search("acme", 5) == [HIT]


def test_services_are_tried_in_turn(serve):
    replies = (Page(status=500), {"results": []}, {"results": [RESULT]})
    broken, empty, full = (Searxng(serve({"*": reply}).url()) for reply in replies)
    assert InTurn([broken, empty, full]).search("acme", 5) == [HIT]
    assert "HTTP 500" in InTurn([broken, full]).search("acme", 5)[0].despite
    assert InTurn([empty, empty]).search("acme", 5) == []
    with pytest.raises(SearchFailed, match="HTTP 500"):
        InTurn([broken, empty]).search("acme", 5)


@pytest.mark.parametrize(
    ("names", "key", "chosen"),
    [
        ([], "", "DuckDuckGo, Brave and Mojeek, then Wikipedia"),
        ([], "key", "Tavily"),
        (["Wikipedia", " tavily"], "key", "Wikipedia, then Tavily"),
        (["OFF"], "key", None),
    ],
)
def test_which_services_are_used(settings, names, key, chosen):
    settings.PROOFDESK_SEARCH, settings.TAVILY_API_KEY = names, key
    assert getattr(configured_search(), "name", None) == chosen


@pytest.mark.parametrize(("name", "cause"), [("gogle", "Choose from"), ("brave", "BRAVE_API_KEY is not set")])
def test_a_wrong_choice_is_explained(settings, name, cause):
    settings.PROOFDESK_SEARCH = [name]
    with pytest.raises(ProofdeskError, match=cause):
        configured_search()
