"""The evidence for assignments that once went wrong, through `proofdesk run`."""

import pytest

from tests.support.stories import field_rows, run_story

STORIES = [story for story in field_rows("stories.jsonl") if "article" not in story]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("story", STORIES, ids=[story["id"] for story in STORIES])
def test_an_assignment_comes_out_right(story, tmp_path):
    output = run_story(tmp_path, **story)
    draft = output.markdown
    assert [words for words in story.get("says", []) if words not in draft] == []
    assert [words for words in story.get("never", []) if words in draft] == []
    assert any(words in draft for words in story.get("says_one_of", [""]))
    body = [line for line in draft.splitlines() if not line.startswith("[^")]
    for words, scope in story.get("with_scope", {}).items():
        assert all(scope in line for line in body if words in line)
    if "conflict" in story:
        assert bool(output.of_kind("conflict")) == story["conflict"]
    assert output.handoff["coverage_gaps"] == []
