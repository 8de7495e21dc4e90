"""NUL and half a surrogate pair, which JSON and some encodings can carry but a database cannot."""

import json

import pytest

from research.reading import read_document
from research.validation import InvalidHandoff, parse_handoff
from tests.writing.gyms import gyms

SAID = "We keep your locker photos for thirty days after you leave the gym."


@pytest.mark.parametrize(
    ("character", "named"), [("\0", "U+0000"), ("\ud83d", "U+D83D")], ids=["nul", "half"]
)
def test_a_handoff_is_refused_with_each_path_in_printable_words(character, named):
    data = gyms().model_dump(mode="json")
    data["sources"][1]["excerpt"] += character
    data["sources"][2]["url"] += character
    data["claims"][0]["source_ids"][0] += character
    data["searches"][0]["queries"] = [character]
    with pytest.raises(InvalidHandoff) as refusal:
        parse_handoff(json.dumps(data).encode())
    paths = {fault.partition(":")[0] for fault in refusal.value.faults if named in fault}
    assert paths == {
        "sources[1].excerpt",
        "sources[2].url",
        "claims[0].source_ids[0]",
        "searches[0].queries[0]",
    }
    assert character not in str(refusal.value)


def test_a_whole_surrogate_pair_is_text():
    data = gyms().model_dump(mode="json") | {"assignment_scope": "Gyms 🏋"}
    assert parse_handoff(json.dumps(data).encode()).assignment_scope == "Gyms 🏋"


PAGE = (
    '<title>A{0}</title><meta property="og:site_name" content="B{0}"><h2>C{0}</h2>'
    "<p>{0}" + SAID * 40 + '</p><p>See <a href="/d{0}">our{0} terms</a>.</p>'
)
SCHEMA = r'<script type="application/ld+json">{"publisher": "A\ud800\u0000", "headline": "B\ud800"}</script>'


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("page.html", PAGE.format("\0&#0;&#xD800;\ud800")),
        ("page.html", f"{SCHEMA}<p>{SAID * 40}</p>"),
        ("page.md", f"---\ntitle: A\0\ud800\n---\n# B\0\ud800\n\n{SAID * 40}[c\ud800](/d\ud800&#xD800;&#0;)"),
        ("a%00%ED%A0%80.txt", f"{SAID * 40}\0\ud800"),
        ("rows.csv", f"Gym\0\ud800,Rule\nAlder\0\ud800,{SAID * 40}\n"),
        ("talk.vtt", f"WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann\0\ud800&#xD800;>{SAID * 40}&#0;\n"),
    ],
    ids=["html", "json-ld", "markdown", "text", "csv", "transcript"],
)
@pytest.mark.parametrize("charset", ["utf-8", "utf-7"])
def test_a_document_is_read_without_them(name, text, charset):
    body = text.encode(charset, "surrogatepass")
    document = read_document(
        body, url=f"https://gym.example/{name}", content_type=f"text/plain; charset={charset}"
    )
    assert SAID in document.model_dump_json() and "\\u0000" not in document.model_dump_json()
