import json
from datetime import date

import pytest

from tests.reading.files import passage_with, read, refusal, texts

PROSE = "The ferry was taken out of service on Monday because a crack was found in its hull."
STORY = f"<h1>Ferry withdrawn</h1>{f'<p>{PROSE}</p>' * 6}"
STYLES = (
    "<style>:root { --paper: #fff }"
    ".gone, #x > .old { display: none } p .cut { text-decoration: line-through !important }"
    "@media (max-width: 9em) { .wide { display: none } } .up { vertical-align: super }</style>"
)


@pytest.mark.parametrize(
    ("middle", "shown", "notice"),
    [
        (" <span class=gone>not</span>", "", "Hidden"),
        (" <span hidden>not</span>", "", "Hidden"),
        (" <span style='font-size:0'>not</span>", "", "Hidden"),
        (" <span class=gone style='display:inline'>not</span>", " not", ""),
        (" <span class=wide>not</span>", " not", ""),
        (" <b class=cut>not</b>", "", "Struck"),
        (" <font color=white>not</font>", "", "colour"),
        (" <span style='color:#fff;background:navy'>not</span>", " not", ""),
        (" <span style='background:#000'>Ann Pell</span>", " [redacted]", "redaction"),
        (" <span style='color:#fdfdfd'>not</span>", "", "colour"),
        (" <span style='color:hsl(0 0% 100%)'>not</span>", "", "colour"),
        (" <span style='color:var(--paper)'>not</span>", "", "colour"),
        (" <span style='color:#999'>not</span>", " not", ""),
        (" <span style='color:#111;background:#181818'>Ann Pell</span>", " [redacted]", "redaction"),
        (" <span style='color:transparent;background:linear-gradient(red,blue)'>not</span>", " not", ""),
        (" <span style='font-size:1px'>not</span>", "", "Hidden"),
        (" <span style='opacity:0'><b>not</b></span>", "", "Hidden"),
        (" <span style='opacity:0.5'>not</span>", " not", ""),
        (" <span style='position:absolute;clip:rect(0 0 0 0)'>not</span>", "", "Hidden"),
        (" <span style='filter:blur(6px)'>not</span>", "", "Hidden"),
        ("<span class=up>4</span>", "⁴", ""),
        ("<a href=#n4>4</a>", "", ""),
        (" <a href=#n4>4</a>", " 4", ""),
        ("<small style='vertical-align:top'>4</small>", "⁴", ""),
        ("<sup><i>a</i></sup>", "ᵃ", ""),
        ("<a href=#n4><sup>4</sup></a>", "", ""),
        (" <math><mfrac><mn>1</mn><mn>2</mn></mfrac><msup><mi>x</mi><mn>3</mn></msup></math>", " 1/2x³", ""),
        (" <input type=checkbox> Yes <input type=checkbox checked> No", " ☐ Yes ☒ No", ""),
        (" <select><option>Low<option selected>Severe</select>", " Severe", ""),
        (" <input value='38,400'>", " 38,400", ""),
        (" <a data-cfemail=016041632f6873>[email protected]</a>", " a@b.ir", ""),
    ],
)
def test_a_sentence_is_what_the_page_shows(middle, shown, notice):
    document = read(f"{STYLES}<p>It is 10{middle} here.</p>")
    assert [passage.text for passage in document.passages] == [f"It is 10{shown} here."]
    assert notice in document.notices[0] if notice else not document.notices


@pytest.mark.parametrize(
    ("names", "shown"),
    [("d-none", ""), ("line-through", ""), ("redacted", " [redacted]"), ("hidden md:inline", " not")],
)
def test_a_class_of_a_linked_sheet_is_taken_at_its_word(names, shown):
    page = f"<p>It is <span class='{names}'>not</span> here.</p>"
    assert texts(f"<link rel=stylesheet href=a.css>{page}") == [f"It is{shown} here."]
    assert texts(page) == ["It is not here."]


def test_a_hidden_paragraph_goes_but_one_that_a_reader_can_open_stays():
    page = f"{STORY}<p style='display:none'>The mayor lied.</p>"
    page += "<a href=#why>Why</a><p id=why hidden>It leaked.</p>"
    assert texts(page)[-2:] == [PROSE, "It leaked."]


@pytest.mark.parametrize(
    "box",
    [
        "<aside>{}</aside>",
        "<div class=article-footer><p><em>{}</em></p></div>",
        "<footer><p>© The Courier</p><div>{}</div></footer>",
        "<div role=banner><a href=/notice>{}</a></div>",
    ],
)
@pytest.mark.parametrize(
    "words", ["Correction (5 May): it was four days.", "This article has been retracted"]
)
def test_a_correction_is_kept_wherever_it_stands(box, words):
    assert words in texts(f"<article>{STORY}</article>{box.format(words)}")


@pytest.mark.parametrize(
    "box",
    [
        "<div><h2>More from the Courier</h2><a href=/a>Banker jailed</a><p>{}</p></div>",
        "<article><h3><a href=/a>Banker jailed</a></h3><p>{}</p></article>",
        "<p><b>Related:</b> <a href=/a>{}</a></p>",
        "<div><h3>14 comments</h3><p>{}</p></div>",
        "<ul class=most-read><li><a href=/a>Banker jailed</a><p>{}</p></ul>",
    ],
)
def test_another_storys_teaser_is_left_out(box):
    teaser = "A former bank manager was jailed for six years for stealing from his customers."
    assert set(texts(f"<article>{STORY}{box.format(teaser)}</article>")) == {PROSE}


def test_a_live_post_keeps_its_time_even_where_the_page_says_how_long_ago():
    post = "<li><time datetime='2030-05-04T{}:00Z'>Just now</time><h3>Fire</h3><p>{} {}</p></li>"
    document = read(
        f"<ol>{post.format('16:40', 'None died.', PROSE)}{post.format('09:15', 'Three died.', PROSE)}"
    )
    assert passage_with("Three died", document).locator.endswith("09:15 UTC, 2030-05-04")


def test_a_time_above_each_headline_is_its_posts():
    post = "<div><span>{}</span><h3>Fire</h3><p>{} {}</p></div>"
    document = read(
        post.format("4.40pm BST", "None died.", PROSE) + post.format("9.15am BST", "Two died.", PROSE)
    )
    assert passage_with("Two died", document).scope == "as of 9.15am BST"


def test_an_article_is_read_from_microdata_and_dated_by_its_byline():
    assert texts(f"<meta itemprop=articleBody content='{PROSE}'><div id=app></div>") == [PROSE]
    byline = "<p class=byline>By Ann Pell, <time datetime=2029-05-02>2 May</time></p>"
    assert read(byline + STORY).published == date(2029, 5, 2)


def test_a_table_made_of_roles_and_a_row_of_boxes_keep_their_figures_apart():
    row = "<div role=row><span role={0}>{1}</span><span role={0}>{2}</span><span role={0}>{3}</span></div>"
    table = row.format("columnheader", "Ward", "Beds", "Shut") + row.format("cell", "Maple", 40, 12)
    assert (
        read(f"<div role=table>{table}</div>").passages[0].full_text == "Ward | Beds | Shut: Maple | 40 | 12"
    )
    assert texts("<p style='display:flex'><span>Beds</span><span>40</span><span>12</span></p>") == [
        "Beds 40 12"
    ]


def test_a_list_is_numbered_as_it_is_shown():
    page = "<ol type=i start=4><li>We keep calls.<li value=9>We keep notes.</ol>"
    assert [passage.locator for passage in read(page).passages] == ["item iv", "item ix"]


def test_times_on_lines_of_their_own_date_posts_but_not_an_agenda():
    posts = [
        f"<time>{time}</time><p>{words} {PROSE}</p>"
        for time, words in (("16:40", "None."), ("09:15", "Two."))
    ]
    assert passage_with("Two.", read("<div>" + "".join(posts))).scope == "as of 09:15"
    assert not passage_with("Two.", read("<div>" + "".join(reversed(posts)))).scope
    assert not read(f"<p>00:00</p><p>00:00</p><p>{PROSE}</p>").passages[-1].scope
    updates = [
        {"datePublished": f"2029-05-04T{hour}:00:00Z", "articleBody": f"{hour} fled. {PROSE}"}
        for hour in (16, 11)
    ]
    assert (
        "11:00" in passage_with("11 fled", read(structured(liveBlogUpdate=updates) + "<div id=app>")).locator
    )


@pytest.mark.parametrize(
    ("ending", "is_cut"),
    [
        ("<p>To read the rest of this article, please subscribe.</p>", True),
        ("<p>You have reached your limit of free articles.</p>", True),
        ("<meta property=article:content_tier content=locked>", True),
        ("<p>Subscribe to our newsletter.</p>", False),
    ],
)
def test_a_page_that_withholds_the_rest_is_read_in_part(ending, is_cut):
    assert bool(read(STORY + ending).unread) == is_cut


def structured(**fields):
    data = json.dumps({"@graph": [{"@type": "NewsArticle", **fields}]})
    return f"<script type=application/ld+json>{data}</script>"


def test_structured_data_is_read_only_where_the_page_shows_no_article():
    assert texts(structured(articleBody=f"{PROSE}\nIt is 1 < 2.") + "<div id=app>") == [PROSE, "It is 1 < 2."]
    assert len(texts(structured(articleBody=PROSE * 6) + STORY)) == 6
    paid = read(structured(articleBody=PROSE * 9, isAccessibleForFree="False") + f"<p>{PROSE}</p>")
    assert ([p.text for p in paid.passages], len(paid.unread)) == ([PROSE], 1)


def test_a_password_form_is_a_wall_unless_it_stands_beside_a_story():
    form = "<form><input type=Password><button>Go</button></form>"
    assert (
        refusal(f"<title>Annual report</title>{form}<p>We help teams do their best work.</p>").kind
        == "refused"
    )
    assert refusal("<h1>Board pack</h1><p>This is for directors.</p><input type=password>").kind == "refused"
    assert texts(f"<header>{form}</header><p>{PROSE}</p>") == [PROSE]


@pytest.mark.parametrize(
    "line",
    [
        "The rules were last updated on May 6, 2011.",
        "Effective May 6, 2011, the operator had to report every fault to the coastguard.",
    ],
)
def test_a_date_in_the_story_is_not_the_storys(line):
    head = "<meta property=article:published_time content=2024-03-04>"
    assert read(f"{head}{STORY}<p>{line}</p>").published == date(2024, 3, 4)
