from datetime import date

import pytest

from research.reading import read_document

DAY = date(2030, 5, 3)


@pytest.mark.parametrize(
    ("line", "publisher", "published"),
    [
        ("The Bugle, May 3, 2030", "The Bugle", DAY),
        ("Tarn News | Friday, 3 May 2030", "Tarn News", DAY),
        ("By Ada Vale | Harbour Herald | May 3, 2030 at 10:30 am", "Harbour Herald", DAY),
        ("By Ada Vale, May 3, 2030", "", DAY),
        ("Tarnwick, 3 May 2030", "", DAY),
        ("2030-05-03", "", DAY),
        ("Date of Report (Date of earliest event reported): May 3, 2030", "", DAY),
        ("The pipe burst on May 3, 2030", "", None),
        ("Deadline for replies, 3 May 2030", "", None),
    ],
)
def test_the_line_under_a_title_gives_the_outlet_and_the_date(line, publisher, published):
    text = f"Mayor charged\n\n{line}\n\nThe mayor was charged with spending campaign funds."
    document = read_document(text.encode(), url="upload://files/story.txt")
    assert (document.publisher, document.published) == (publisher, published)
