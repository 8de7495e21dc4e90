import pytest

from common.brief import Brief
from research import engine
from research.evidence.quotes import as_source, completed, sentences_of
from research.evidence.repeats import says_the_same
from research.rounds.tools import Tools
from research.sources.subjects import separate, subjects_in
from research.workspace.state import Label
from tests.support.memory_store import MemoryStore

ORLO = (
    '# Terms of Service\n\nThese terms bind you and Orlo Inc. ("Orlo", "we"). We keep your files for a year.'
)
TESSEL = "# Tessel Privacy Policy\n\nWe delete your files when you leave."


def opened(files, subjects=(), question="How long are files kept?", labels=None):
    store = MemoryStore()
    urls = {name: store.upload(name, text) for name, text in files.items()}
    ws = engine.start(
        Brief(question=question, subjects=subjects), supplied=[*urls.values()], web=False, rounds=1
    )
    ws.labels = {urls[name]: label for name, label in (labels or {}).items()}
    tools = Tools(ws, engine.Kit(store))
    tools.open_supplied()
    return tools


def test_a_supplied_file_that_names_no_subject_goes_to_the_one_left_over():
    ws = opened({"terms.md": ORLO, "privacy.md": TESSEL}, ["Quillo", "Tessel"]).ws
    assert [(page.owners, page.guessed) for page in ws.pages] == [(["Quillo"], True), (["Tessel"], False)]
    assert not ws.rejections


def test_a_guess_keeps_the_author_that_the_document_names():
    tools = opened({"terms.md": ORLO}, ["Quillo"])
    assert as_source(tools.sentences(tools.ws.pages[0])[-1], "S-01", "Quillo").publisher == "Orlo"


def test_a_strangers_file_is_kept_but_speaks_for_no_subject():
    ws = opened({"terms.md": ORLO, "privacy.md": TESSEL}, ["Tessel"]).ws
    assert [page.unplaced for page in ws.usable_pages()] == [True, False]


def test_the_reporters_label_overrules_a_guess():
    labels = {"privacy.md": Label(owner="quillo", kind="leaflet")}
    [page] = opened({"privacy.md": TESSEL}, ["Quillo", "Tessel"], labels=labels).ws.pages
    assert (page.owners, page.source_type) == (["Quillo"], "leaflet")


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("Senate hearing on children's privacy", "document"),
        ("Trial of John Smith", "document"),
        ("Report finds that terms were broken", "document"),
        ("Quillo Privacy Notice", "privacy policy"),
        ("Minutes of the harbour board", "meeting minutes"),
        ("Sleep and coffee: a randomised trial", "study"),
    ],
)
def test_a_title_names_a_kind_only_where_it_is_the_kinds_name(title, kind):
    [page] = opened({"file.md": f"# {title}\n\nThe matter was heard on a Tuesday."}).ws.pages
    assert page.source_type == kind


@pytest.mark.parametrize(
    ("question", "subjects"),
    [
        ("What do Quillo and Tessel do with recordings?", ["Quillo", "Tessel"]),
        ("How does Quillo's policy differ from Tessel's?", ["Quillo", "Tessel"]),
        ("What did Gov. Dana Pike say about the Bill in March?", ["Dana Pike"]),
        ("What happens to files at Quillo, Orlo and Tessel?", ["Quillo", "Orlo", "Tessel"]),
        ("Who challenged Dana Pike for the leadership?", ["Dana Pike"]),
        ("Who took the money in Tarnwick?", []),
        ("What Did The Board Decide?", []),
    ],
)
def test_names_in_the_question_become_subjects(question, subjects):
    assert opened({"notes.txt": "Nothing was said."}, question=question).ws.subjects == subjects
    assert bool(subjects) == any(subjects_in(question))


@pytest.mark.parametrize(
    ("subject", "text", "count"),
    [
        ("Quillo and Tessel", "", 2),
        ("Quillo and Tessel", "Quillo and Tessel differ. Quillo deletes; Tessel keeps.", 2),
        ("Holm and Voss", "Holm & Voss sells boats.", 1),
        ("Holm and Holm", "", 1),
        ("Department of Ports and Harbours", "", 1),
    ],
)
def test_two_names_are_two_subjects_unless_they_are_one_partys(subject, text, count):
    assert len(separate(subject, [text])) == count


@pytest.mark.parametrize(
    "text",
    [
        "It is not true that Cllr. Brandt took the money.",
        "Nobody claims that Voorz. Brandt took the money.",
        "If Burgem. Brandt took the money, he must go.",
        "Voss said that Insp. Brandt took the money.",
        "Brandt took the money, the leaflet reads. That is simply not true.",
    ],
)
def test_no_excerpt_loses_the_words_that_govern_it(text):
    tools = opened({"audit.txt": f"Audit\n\n{text}"})
    [page] = tools.ws.pages
    quotes = [quote for quote in sentences_of(page, tools.document(page), []) if "took" in quote.text]
    assert [completed(quote).text for quote in quotes] == [text]


@pytest.mark.parametrize(
    ("other", "same"),
    [
        ("The board approved the sale of the depot in March.", True),
        ("Last year, the board did approve the sale of the depot in March.", True),
        ("The board didn't approve the sale of the depot in March.", False),
        ("The board did reject the sale of the depot in March.", False),
        ("The board did approve the sale of the depot before March.", False),
        ("The board may approve the sale of the depot in March.", False),
        ("It is false that The board did approve the sale of the depot in March.", False),
    ],
)
def test_a_statement_that_differs_in_sense_is_no_repeat(other, same):
    assert says_the_same("The board did approve the sale of the depot in March.", other) is same


def test_a_source_tells_who_is_reported_and_where():
    text = "Mayor charged\n\nDana Pike, the mayor, was charged. “I did nothing wrong,” she said."
    tools = opened({"news.txt": text})
    [page] = tools.ws.pages
    source = as_source(tools.sentences(page)[-1], "S-01", "")
    assert (source.speaker, source.speaker_role, source.reported) == ("Dana Pike", "the mayor", True)
    whole = "\n\n".join(passage.text for passage in tools.document(page).passages)
    assert whole[source.anchor.start : source.anchor.end] == source.excerpt


def test_the_handoff_says_what_was_not_read():
    tools = opened({"notes.txt": "Files are kept.", "broken.pdf": "%PDF-1.4 cut short"})
    tools.ws.pages[0].unread = ["Pages 3 to 9 could not be read."]
    assert [(c.read, bool(c.detail)) for c in engine.to_handoff(tools.ws).coverage] == [
        ("part", True),
        ("none", True),
    ]


def test_a_filing_is_its_registrants():
    cover = "FORM 8-K\n\nFile 1-3215\n\nHALDEN MILLS INC.\n\n(Exact name of registrant)"
    [page] = opened({"8k.txt": cover}, ["Halden", "Tessel"]).ws.pages
    assert (page.source_type, page.owners) == ("filing", ["Halden"])


@pytest.mark.parametrize("title", ["Senate hearing on children's privacy", "Trial of John Smith"])
def test_a_record_in_which_people_say_we_and_you_is_no_policy(title):
    text = f"# {title}\n\nWe thank you for coming. Your evidence will help our work on this policy."
    assert opened({"privacy.md": text}).ws.pages[0].source_type == "document"


@pytest.mark.parametrize(
    ("question", "subjects"),
    [
        ("Will Dana Pike resign?", ["Dana Pike"]),
        ("Is Will Ashby standing?", ["Will Ashby"]),
        ("What did Omar Voss accuse Dana Pike of, and how did Pike respond?", ["Omar Voss", "Dana Pike"]),
    ],
)
def test_a_subject_has_its_whole_name_and_no_more(question, subjects):
    assert subjects_in(question)[0] == subjects


def test_a_filing_is_its_registrant_s_where_the_name_is_a_heading():
    cover = (
        "# Form 8-K\n\n## Quillo, Inc.\n\n(Exact name of registrant as specified in its charter)\n\nIt paid."
    )
    [page] = opened({"8k.md": cover}, ["Quillo"]).ws.pages
    assert (page.source_type, page.owners) == ("filing", ["Quillo"])
