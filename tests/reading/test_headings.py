"""A heading path is right or absent."""

import pytest

from tests.reading.files import passage_with, read

PROSE = (
    "<p>We hold what you give us for as long as your account is open, and for a short time after that.</p>"
)
LAST = "We keep the recordings of your calls for ninety days, unless you ask us to delete them sooner."


def path_of(middle, opening="<p>OUR COOKIES</p>"):
    passage = passage_with(LAST, read(f"<html><body>{opening}{PROSE}{middle}</body></html>"))
    return "" if passage.locator.startswith("paragraph") else passage.locator


@pytest.mark.parametrize(
    ("middle", "path"),
    [
        (f"<p>HOW LONG DO WE KEEP IT?</p><p>Calls</p><p>{LAST}</p>", "HOW LONG DO WE KEEP IT? › Calls"),
        (f"<p>RETENTION Call Recordings</p><p>{LAST}</p>", "RETENTION › Call Recordings"),
        (f"<p>WHAT WE KEEP AND WHY .</p><p>{LAST}</p>", "WHAT WE KEEP AND WHY"),
    ],
)
def test_a_heading_in_capitals_ends_the_one_before(middle, path):
    assert path_of(middle) == path


def test_a_plain_heading_may_head_a_numbered_list():
    middle = f"<p>What we keep</p><ol><li>{LAST}</li></ol>"
    assert path_of(middle, "<p>Our cookies</p>") == "What we keep › item 1"


def test_a_line_that_may_be_a_heading_ends_a_guess():
    middle = f"<p>What people in the 27 states of the Union can ask of us about their calls</p><p>{LAST}</p>"
    assert path_of(middle, "<p>Our cookies</p>") == ""


def test_an_items_title_holds_for_that_item_alone():
    items = f"<ol><li><b>Cookies.</b> We set some.</li><li>{LAST}</li></ol>"
    assert path_of(items, "<h2>Data</h2>") == "Data › item 2"


def test_a_clause_is_not_within_the_section_before_it():
    assert path_of(f"<p>4.1 {LAST}</p>", "<h2>3. Cookies</h2>") == "4.1"
