"""Whatever a person types or another tool sends is read, or refused with a message.

The readers of documents, model replies, addresses and figures are fuzzed beside their other tests.
"""

import json
import os
from contextlib import suppress
from unittest import mock

import pytest
from django.core.exceptions import ImproperlyConfigured
from hypothesis import given, settings
from hypothesis import strategies as st

from common import urls
from common.english.questions import derive_topics, parse_question
from common.errors import ProofdeskError
from editorial.filing import pasted
from editorial.site import environment
from research.conflicts.scope import other_names, other_periods
from research.conflicts.statements import read_statements
from research.validation import InvalidHandoff, parse_handoff
from tests.operations import made_up
from tests.reading.files import word_xml
from writing.draft import Draft
from writing.importing import draft_from_docx, draft_from_text

often = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 150)))


def soup(*scraps):
    return st.lists(st.sampled_from(scraps) | st.text(max_size=3), max_size=25).map("".join)


def places(holder):
    """Every place in some JSON, as its holder and its key there."""
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        yield holder, key
        if isinstance(value, dict | list):
            yield from places(value)


ADDRESSES = soup(
    "http://", "file:///", "www.", "a.example", "[", "]", "::1", ":", "99999", "/", "..", "%", "%ff", "@",
    "?", "=", "#", "xn--", "℀", "<", ">", "(", ")", ", ", "\n",
)  # fmt: skip
PROSE = soup(
    "What ", "do ", "We ", "Acme ", "Acme’s ", "not ", "never ", "may ", "keep ", "delete ", "recordings ",
    "unless ", "except ", "after ", "and ", "or ", "with ", "up to ", "30 ", "days ", ", ", "; ", ". ", "? ",
    "(", ")", "“", "”", '"', "\n", "1. ", "- ", "İ",
)  # fmt: skip
MARKDOWN = soup(
    "# ", "## ", "- ", "1. ", "• ", "**", "|", "|---|", "> ", "[a](b)", "[^1]", "[^1]: ", "```", "---", "<b>",
    "\n", "\n\n", "We keep it. ", "[EVIDENCE NEEDED]", "&#0;", "&#xd800;", "\0",
)  # fmt: skip
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | ADDRESSES
    | st.sampled_from(["C-01", "C-02", "S-01", "partial", " ", "\0", "\ud800", "0001-01-01T00:00+23:59"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=3,
)  # fmt: skip
WORD = st.recursive(
    st.sampled_from(
        [
            "<w:r><w:t>We keep it. </w:t></w:r>",
            "<w:r><w:t/><w:br/><w:tab/></w:r>",
            '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>',
            "<w:pPr><w:pStyle/><w:outlineLvl/><w:numPr/></w:pPr>",
            "<w:tcPr><w:gridSpan w:val='x'/></w:tcPr>",
            "",
        ]
    ),
    lambda inner: st.builds(
        lambda tag, parts: f"<w:{tag}>{''.join(parts)}</w:{tag}>",
        st.sampled_from(["p", "p", "tbl", "tr", "tc", "ins", "del", "sdt", "hyperlink"]),
        st.lists(inner, max_size=3),
    ),
    max_leaves=12,
)


@often
@given(st.data())
def test_a_damaged_handoff_is_refused_or_can_be_stored_and_read_again(data):
    body = made_up.handoff(2).model_dump(mode="json")
    body["rejected_sources"] = [{"url": "https://a.example/", "reason": "Outdated", "related_claim_ids": []}]
    body["conflicts"] = [{"claim_ids": ["C-01", "C-02"], "reason": "The figures differ."}]
    for _ in range(data.draw(st.integers(1, 2))):
        found = list(places(body))
        holder, key = found[data.draw(st.integers(0, len(found) - 1))]
        holder[key] = data.draw(JSON)
    try:
        handoff = parse_handoff(json.dumps(body).encode())
    except InvalidHandoff as refusal:
        assert refusal.faults
    else:
        assert parse_handoff(handoff.model_dump_json().encode()) == handoff


@pytest.mark.parametrize(
    ("read", "articles"),
    [(draft_from_text, MARKDOWN), (draft_from_docx, WORD.map(word_xml))],
    ids=["md", "docx"],
)
@often
@given(data=st.data())
def test_any_article_is_refused_or_becomes_a_draft(read, articles, data):
    with suppress(ProofdeskError):
        draft = read(data.draw(articles))
        assert Draft.model_validate_json(draft.model_dump_json()) == draft
        assert all(sentence.text.strip() and "\0" not in sentence.text for sentence in draft.sentences)


@often
@given(PROSE.filter(str.strip))
def test_any_question_is_parsed(question):
    assert parse_question(question, ["Acme", "A (b) + c"]) is not None
    assert all(topic.strip() for topic in derive_topics(question))


@often
@given(PROSE.filter(str.strip))
def test_any_passage_is_read_for_conflicts(excerpt):
    handoff = made_up.handoff(1)
    sources = [handoff.sources[0].model_copy(update={"excerpt": excerpt})]
    claims = [handoff.claims[0].model_copy(update={"support": "direct"})]
    for statement in read_statements(handoff.model_copy(update={"sources": sources, "claims": claims})):
        assert not other_names(statement, statement) and not other_periods(statement.text, statement.text)


@pytest.mark.parametrize("read", [pasted.lines, pasted.questions, pasted.names, pasted.addresses])
@often
@given(text=PROSE | ADDRESSES)
def test_any_pasted_list_is_refused_or_has_no_blank_or_repeated_item(read, text):
    with suppress(ProofdeskError):
        items = read(text)
        assert all(item.strip() for item in items)
        assert len(set(items)) == len(items)


@pytest.mark.parametrize("read", [urls.page_key, urls.original_page_key, urls.file_name])
@often
@given(url=ADDRESSES)
def test_any_address_has_a_key_and_a_name(read, url):
    assert isinstance(read(url), str)


@pytest.mark.parametrize("name", ["site_url", "redis_url", "database", "email", "prices", "flag"])
@pytest.mark.filterwarnings("ignore::UserWarning")
@often
@given(start=st.sampled_from(["", "postgres://", "redis://", "smtp://", '{"a": [']), rest=ADDRESSES)
def test_any_setting_is_read_or_named(name, start, rest):
    with mock.patch.object(os, "environ", {"SETTING": start + rest}):
        try:
            getattr(environment, name)("SETTING")
        except ImproperlyConfigured as refusal:
            assert str(refusal).startswith("SETTING must be")
