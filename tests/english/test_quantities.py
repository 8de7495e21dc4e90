import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.english.quantities import find_quantities, stated_scale


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("thirty (30) calendar days", "30 days"),
        ("a 30-day window", "one month"),
        ("1 year", "twelve months"),
        ("a year", "365 days"),
        ("half a year", "six months"),
        ("a year and a half", "18 months"),
        ("two and a half years", "30 months"),
        ("a fourteen-day grace", "two weeks"),
        ("a two-year deal", "24 months"),
        ("72 hours", "three days"),
        ("one hundred and eighty days", "180\xa0days"),
        ("$2.5m", "2,500,000 dollars"),
        ("half a million people", "500,000 people"),
        ("one in four", "25 per cent"),
        ("a fifth of them", "20%"),
        ("1.1 metres", "110 cm"),
    ],
)
def test_two_ways_to_write_one_amount(one, other):
    ([first], [second]) = find_quantities(one), find_quantities(other)
    assert first.same_amount(second)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("10 days", "10 business days"),
        ("$5", "€5"),
        ("3%", "3 percentage points"),
        ("-4°C", "4°C"),
        ("2 km", "2 miles"),
    ],
)
def test_different_amounts(one, other):
    assert not find_quantities(one)[0].same_amount(find_quantities(other)[0])


@pytest.mark.parametrize(
    ("text", "bound"),
    [
        ("for up to 90 days", "at_most"),
        ("will not be kept for longer than six months", "at_most"),
        ("30 days or less", "at_most"),
        ("no fewer than 14", "at_least"),
        ("200 people or more", "at_least"),
        ("roughly $4 million", "about"),
        ("after 30 days", "exact"),
        ("a report about the 600 children", "exact"),
        ("we are worried about 600 children", "exact"),
        ("it serves about 600 children", "about"),
    ],
)
def test_bounds(text, bound):
    assert [quantity.bound for quantity in find_quantities(text)] == [bound]


def test_both_ends_of_a_range_take_its_unit():
    assert [(q.value, q.unit) for q in find_quantities("2–3 weeks")] == [(14, "day"), (21, "day")]


def test_pronouns_and_rates_are_no_amounts():
    assert find_quantities("No one asked for a second copy twice a year.") == []


@given(
    st.lists(
        st.sampled_from(
            ["up to", "one", "a", "30", "(30)", "½", "٣", "in", "0", "days", "$", "-", "İ", "half"]
        )
    )
)
def test_words_stand_in_the_text(words):
    text = " ".join(words)
    assert all(text.startswith(quantity.words, quantity.start) for quantity in find_quantities(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a quarter of a million dollars", [(250_000, "USD")]),
        ("three quarters of a billion people", [(7.5e8, "")]),
        ("970 basis points, or 9.7 points", [(9.7, "percentage point")] * 2),
        ("98 452 people and 1.250.000 euros", [(98_452, ""), (1_250_000, "EUR")]),
        ("up 12,5 % on March 3 100 times", [(12.5, "percent"), (3, ""), (100, "")]),
        ("$(3,402), -$5 and (3.5)%", [(-3402, "USD"), (-5, "USD"), (-3.5, "percent")]),
        ("Income | (3,402) | (2019)", [(-3402, ""), (2019, "")]),
        ("a fee ($5) of 95 cents", [(5, "USD"), (0.95, "USD")]),
    ],
)
def test_figures_as_accounts_and_other_countries_write_them(text, expected):
    assert [(round(figure.value, 6), figure.unit) for figure in find_quantities(text)] == expected


def test_a_stated_scale():
    notes = ["(in thousands of dollars)", "Revenue, £m", "($000)", "thousands of people paid $5,000"]
    assert [stated_scale(note) for note in notes] == [1e3, 1e6, 1e3, 1]
