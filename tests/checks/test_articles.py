"""People's articles, checked as `proofdesk run --article` checks them."""

import pytest

from tests.support.stories import field_rows, run_story

ARTICLES = [row for row in field_rows("stories.jsonl") if "article" in row and row["id"] != "arithmetic"]

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.parametrize("story", ARTICLES, ids=lambda story: story["id"])
def test_an_article_from_the_field(story, tmp_path):
    output = run_story(tmp_path, **story)
    flagged, reasons = " ".join(output.flagged()), [finding["reason"] for finding in output.findings]
    assert [words for words in story.get("flag", []) if words not in flagged] == [], reasons
    assert [words for words in story.get("clear", []) if words in flagged] == [], reasons
    assert bool(output.of_kind("conflict")) is story.get("conflict", False), reasons
