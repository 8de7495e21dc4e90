import pytest

from writing.checks.checkable import is_checkable
from writing.draft import Sentence


def checkable(text, role):
    return is_checkable(Sentence(id="s1", text=text, role=role, block="b"), ["Acme", "Borel", "Studio 54"])


@pytest.mark.parametrize(
    "text",
    [
        "The details matter.",
        "But that is not the whole story.",
        "Backups are another matter.",
        "Borel takes a different approach.",
        "Here is what each company says.",
        "Here is how the policies compare.",
        "Start with Acme.",
        "Consider the case of refunds.",
        "Now to the question of deposits.",
        "That raises a second question.",
        "The answer depends on the fine print.",
        "The picture is more complicated for shared folders.",
        "The next section looks at how long files are kept.",
        "Let's look at each in turn.",
        "So what happens to your drawings?",
        "Does Acme keep copies?",
        "Why does this matter?",
        "There is more.",
    ],
)
def test_a_transition_is_left_alone(text):
    assert not checkable(text, "body")


@pytest.mark.parametrize(
    "text",
    [
        "Meanwhile, Acme sells recordings.",
        "That said, nobody reads the logs.",
        "Turning to Borel, which was hacked last year.",
        "Now to Borel, the largest of the three.",
        "Consider that Acme keeps everything.",
        "Here is the catch: deleted files stay on the servers.",
        "Backups are another matter, since they last for years.",
        "It is worth noting that the data is sold.",
        "The picture is different at Borel, where staff read notes.",
        "Most companies do the same.",
        "Acme says nothing.",
        "Why does Acme sell your drawings?",
        "Did you know that Acme keeps copies?",
        "Acme keeps copies for years, doesn't it?",
        "What about Borel, which lost its backups?",
        "How did Acme lose 40,000 files?",
        "Take Acme, it spies on users.",
    ],
)
def test_a_fact_in_disguise_is_checkable(text):
    assert checkable(text, "body")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Data retention and deletion", False),
        ("Backups and legal holds", False),
        ("What note apps do with your drawings", False),
        ("How Acme handles refunds", False),
        ("How long is data kept?", False),
        ("Studio 54", False),
        ("Acme: the fine print", False),
        ("Retention period", False),
        ("Side effects", False),
        ("The bottom line", False),
        ("What is still unknown", False),
        ("Acme keeps your drawings", True),
        ("Acme Hoards Your Drawings", True),
        ("Deleted files linger", True),
        ("Your notes are not safe", True),
        ("Why Acme sells your notes", True),
        ("How Acme spies on you", True),
        ("Borel: the safest choice", True),
        ("Gone in 30 days", True),
        ("Acme fined", True),
    ],
)
def test_headings(text, expected):
    assert checkable(text, "heading") is expected


def test_cells():
    assert checkable("Yes", "cell")
    assert not checkable("Not established", "cell")
    assert not checkable("—", "cell")
