"""People's articles, checked as `proofdesk run --article` checks them."""

import re

import pytest

from tests.checks import newsroom
from tests.support.stories import field_rows, run_story

ARTICLES = [row for row in field_rows("stories.jsonl") if "article" in row]
LINE = re.compile(
    r" *(?P<joined>\+ )?(?P<faulty>✗ )?(?P<text>.+?)(?: ⇒ (?P<says>.+?))?(?: ⇏ (?P<never>.+))?$", re.MULTILINE
)

pytestmark = pytest.mark.django_db(transaction=True)


def cards_on(output, text):
    [key] = [s["id"] for s in output.sentences if s["text"] == text.lstrip("# ")]
    return [finding for finding in output.findings if key in finding["sentence_ids"]]


@pytest.mark.parametrize("story", ARTICLES, ids=lambda story: story["id"])
def test_an_article_from_the_field(story, tmp_path):
    output = run_story(tmp_path, **story)
    flagged, reasons = " ".join(output.flagged()), [finding["reason"] for finding in output.findings]
    assert [words for words in story.get("flag", []) if words not in flagged] == [], reasons
    assert [words for words in story.get("clear", []) if words in flagged] == [], reasons
    assert bool(output.of_kind("conflict")) is story.get("conflict", False), reasons


@pytest.mark.parametrize("name", newsroom.ARTICLES)
def test_each_fault_has_one_card_that_names_it_and_the_rest_have_none(name, tmp_path):
    sources, marked = newsroom.ARTICLES[name]
    lines = list(LINE.finditer(marked))
    article = "".join((" " if line["joined"] else "\n\n") + line["text"] for line in lines)
    output = run_story(tmp_path, sources=sources, article=article)
    amiss = []
    for line in lines:
        cards = cards_on(output, line["text"])
        reason = " ".join(card["reason"] for card in cards)
        is_named = (line["says"] or "") in reason and not (line["never"] and line["never"] in reason)
        if [card["kind"] for card in cards] != ["unsupported"] * bool(line["faulty"]) or not is_named:
            amiss.append(f"{line[0].strip()} → {reason}")
    assert not amiss, "\n".join(amiss)


def test_a_row_label_is_checked(tmp_path):
    article = "| App | Backups kept for |\n|---|---|\n| Quillo, which sells your videos | 60 days |"
    assert "Quillo, which sells your videos" in run_story(
        tmp_path, sources=newsroom.POLICIES, article=article
    ).flagged()


def test_accusations_come_first_and_only_the_harmless_can_be_approved_together(tmp_path):
    sentences = [
        "The weather was mild that week.",
        "Ida Lusk lives by the harbour.",
        "The bridge opened in 1972.",
        "Mr. Coyle took $250,000 from the Harbour Trust.",
    ]
    output = run_story(tmp_path, sources=newsroom.COURT, article="\n\n".join(sentences))
    assert output.findings == [card for text in reversed(sentences) for card in cards_on(output, text)]
    accusing, wrong, personal, idle = output.findings
    assert (accusing["reason"], accusing["accuses"]) == ("The indictment only alleges this.", ["Martin Coyle"])
    assert [card["level"] for card in (wrong, personal, idle)] == ["wrong", "unconfirmed", "unconfirmed"]
    assert [card["harmless"] for card in output.findings] == [False, False, False, True]


def test_a_computed_figure_shows_its_working(tmp_path):
    sentence = "Checks in Westvale rose {} percent from March 2029 to March 2030."
    output = run_story(tmp_path, sources=newsroom.CHECKS, article=sentence.format(80))
    [finding] = output.findings
    assert all(figure in finding["reason"] for figure in ("40,000", "60,000", "50"))
