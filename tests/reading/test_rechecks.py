import hashlib

import pytest
from django.utils import timezone

from research.capture.rechecking import recheck_sources
from research.documents import Capture, Document, Passage
from research.handoff import Source
from tests.reading.files import read

CITED = "The operator told the coastguard eleven days later."
OTHER = "<p>The harbour board met on Tuesday to review the dredging contract.</p>" * 4


def page(cited=CITED, more="", title="Ferry withdrawn"):
    return f"<title>{title}</title><article><p>{cited}</p>{OTHER}</article>{more}"


def outcome(old, new, *, read_as=None):
    """`read_as` is how an earlier reader read the old page's first paragraph."""
    cited = read(old)
    if read_as:
        cited = Document(title=cited.title, passages=[Passage(id="p1", locator="paragraph 1", text=read_as)])
    first = cited.passages[0]
    old_hash, new_hash = (hashlib.sha256(text.encode()).hexdigest() for text in (old, new))
    source = Source(
        source_id="S-1",
        url="https://acme.example/",
        source_type="news report",
        locator=first.locator,
        excerpt=first.text,
        context=first.text,
        access_status="available",
        snapshot_hash=old_hash,
    )
    now = Capture(
        url=source.url,
        final_url=source.url,
        snapshot_hash=new_hash,
        retrieved_at=timezone.now(),
        document=read(new),
    )
    [result] = recheck_sources([source], lambda urls: [now], lambda _: cited, lambda _: read(old))
    return result.outcome


@pytest.mark.parametrize(
    "new",
    [
        page(more="<footer>Correction: the delay was four days.</footer>"),
        page(more="<aside><h4>Correction</h4><p>The delay was four days.</p></aside>"),
        page(more="<p>This story was amended on 6 May.</p>"),
        page(more="<p>An earlier version of this article misnamed the harbour.</p>"),
        page(more="<p>Editor’s note: parts of this account could not be verified.</p>"),
        page(more="<aside><h4>Corrections &amp; Clarifications</h4><p>The delay was four days.</p></aside>"),
        page(more="<p>An earlier version misstated the delay.</p>"),
        page(more="<p>Because of an editing error, the delay was overstated.</p>"),
        page(more="<p>(This story has been refiled to fix the day)</p>"),
        page(more="<p>Correction: It was four days. If you spot an error, contact us.</p>"),
        page(title="RETRACTED: Ferry withdrawn"),
    ],
)
def test_a_new_correction_anywhere_makes_a_passage_stale_but_a_known_one_does_not(new):
    assert outcome(page(), new) == "changed"
    assert outcome(new, f"{new}<p>Follow us for more news.</p>") == "same"


@pytest.mark.parametrize(
    "more",
    [
        "<footer><a href=/c>Corrections</a></footer>",
        "<p>Correction: you may ask us to correct your data.</p>",
        "<p>Updated: 6 May 2030</p>",
        "<p>The minister retracted his remark, and issued a correction.</p>",
        "<div class=comments><p>Correction: this paper is always wrong about the ferry.</p></div>",
    ],
)
def test_other_talk_of_corrections_changes_nothing(more):
    assert outcome(page(), page(more=more)) == "same"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("It cost 45<sup>2</sup> pounds.", "It cost 45<sup>3,4</sup> pounds.", "same"),
        ("It sank.[2] Nobody died.", "It sank.[7] Nobody died.", "same"),
        ("It holds 10<sup>2</sup> litres.", "It holds 10<sup>3</sup> litres.", "changed"),
        ("It covers 9 m<sup>2</sup> in all.", "It covers 9 m<sup>3</sup> in all.", "changed"),
        ("Write to ann@acme.example today.", "Write to [email&#160;protected] today.", "same"),
        ("Write to a***@acme.example today.", "Write to ann@acme.example today.", "same"),
        ("Write to ann@acme.example today.", "Write to bo@acme.example today.", "changed"),
        ("Write to ann@acme.example today.", "Never write to [email protected] today.", "changed"),
    ],
)
def test_a_renumbered_note_or_a_masked_address_is_no_change(old, new, expected):
    assert outcome(page(old), page(new)) == expected


def test_a_page_that_is_only_read_differently_now_is_not_stale():
    old = page("The fee is <span hidden>10 percent</span> 5 percent.", "<footer>Correction: a name.</footer>")
    read_as = "The fee is 10 percent 5 percent."
    for new in (old, f"{old}<script>advert()</script>", f"{old}<p>We have a new office in Leeds.</p>"):
        assert outcome(old, new, read_as=read_as) == "same"
    assert outcome(old, old.replace("5 percent", "6 percent"), read_as=read_as) == "changed"
    assert outcome(old, f"{old}<p>This article has been retracted.</p>", read_as=read_as) == "changed"
