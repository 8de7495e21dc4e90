"""People's articles, checked as `proofdesk run --article` checks them."""

import re

import pytest

from editorial.models import Piece
from editorial.review.status import review_of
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
    assert (
        "Quillo, which sells your videos"
        in run_story(tmp_path, sources=newsroom.POLICIES, article=article).flagged()
    )


def test_accusations_come_first_and_only_the_harmless_can_be_approved_together(tmp_path):
    sentences = [
        "The weather was mild that week.",
        "Ida Lusk lives by the harbour.",
        "The bridge opened in 1972.",
        "Mr. Coyle took $250,000 from the Harbour Trust.",
    ]
    output = run_story(tmp_path, sources=newsroom.COURT, article="\n\n".join(sentences))
    cards = [finding for finding in output.findings if finding["sentence_ids"]]
    assert cards == [card for text in reversed(sentences) for card in cards_on(output, text)]
    assert cards[0]["reason"] == "The indictment only alleges this."
    assert [card["level"] for card in cards] == ["unconfirmed", "wrong", "unconfirmed", "unconfirmed"]
    stored = review_of(piece := Piece.objects.get(), piece.current).findings
    assert [card.sentence_ids for card in stored if card.harmless] == [cards[-1]["sentence_ids"]]


def test_a_computed_figure_shows_its_working(tmp_path):
    sentence = "Checks in Westvale rose {} percent from March 2029 to March 2030."
    output = run_story(tmp_path, sources=newsroom.CHECKS, article=sentence.format(80))
    [finding] = output.findings
    assert all(figure in finding["reason"] for figure in ("40000", "60000", "Result: 50%"))


def test_a_passage_is_not_cited_for_the_name_alone(tmp_path):
    deletion = "We delete your recordings within 14 days after you close your account."
    page = f"# Corvid Help\n\n{deletion}\n\nCorvid refunds unused months within five working days."
    article = "Corvid says it deletes recordings within 14 days after a user closes their account."
    output = run_story(tmp_path, sources={"help.md": page}, article=article)
    assert ([source["excerpt"] for source in output.handoff["sources"]], output.findings) == ([deletion], [])


def test_a_passage_that_only_names_the_accused_is_not_marked_as_accusing(tmp_path):
    page = "Owen Pike has run the harbour since 2019.\n\nAuditors said that Owen Pike misused a grant."
    article = "Auditors said that Owen Pike, who has run the harbour since 2019, misused a grant."
    claims = run_story(tmp_path, sources={"report.md": page}, article=article).handoff["claims"]
    assert [bool(claim.get("accuses")) for claim in claims] == [False, True]
