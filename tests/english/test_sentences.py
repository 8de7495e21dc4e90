import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.english.sentences import split_sentences
from common.word_diff import word_diff


@pytest.mark.parametrize(
    "sentences",
    [
        [
            "Acme, Inc. (“Acme”) keeps logs.",
            "See Section 14.5.",
            "It says “we delete them.”",
            "Then we stop.",
        ],
        ["14.5. Deletion.", "We delete files, e.g. Notes and photos."],
        ["1. We keep logs.", "2. We sell nothing."],
        ["We are in the U.S.", "The U.S. Government may ask under Art. 6 of the law."],
        ["(Some copies remain.)", "They expire."],
        ["It costs $1.50 a month.", "Go to acme.example.", "Is it free?", "No!"],
        ["Wir löschen z. B. Daten am 3. Mai.", "Danach nicht."],
        [],
    ],
)
def test_legal_prose_is_cut_only_between_sentences(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


@given(st.text(st.characters() | st.sampled_from([*'. \n"(1A。', "\ud800"])))
def test_sentences_are_verbatim_and_lose_nothing(text):
    sentences = split_sentences(text)
    assert all(sentence and sentence in text for sentence in sentences)
    assert "".join("".join(sentences).split()) == "".join(text.split())


def test_a_diff_keeps_figures_and_rewritten_phrases_whole():
    assert word_diff("Kept for 1.5 years.", "Kept for 15 long days.") == [
        ("same", "Kept for "),
        ("removed", "1.5 years"),
        ("added", "15 long days"),
        ("same", "."),
    ]


@given(st.text("ab .1"), st.text("ab .1"))
def test_a_diff_gives_back_both_texts(old, new):
    edits = word_diff(old, new)
    assert "".join(text for kind, text in edits if kind != "added") == old
    assert "".join(text for kind, text in edits if kind != "removed") == new


@pytest.mark.parametrize(
    "sentence",
    [
        "It is not true that Cllr. Brandt took the money.",
        "They called Atty. Gen. Holm about Ord. 44 at 3 p.m. Tuesday.",
        "See Pike v. Tarnwick, 12 F. Supp. 2d 100.",
        "Holm et al. (2020) and Voss et al. 2021 disagree.",
        "Sen. Ana Roth, R-S.C., and Msgr. Lind spoke.",
    ],
)
def test_an_abbreviation_ends_no_sentence(sentence):
    assert split_sentences(f"{sentence} Nobody replied.") == [sentence, "Nobody replied."]
