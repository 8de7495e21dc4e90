import pytest

from research.sources.kinds import kind_of
from research.sources.ownership import judge_ownership
from tests.support.memory_store import MemoryStore

POLICY = (
    '# {title}\n\nThis policy is issued by {party} Inc. ("{party}", "we").\n\n'
    "We revised our rules for you. You can link your account to Alder, and we keep your Alder files."
)


@pytest.mark.parametrize(
    ("url", "title", "party", "owners"),
    [
        ("upload://files/doc.md", "Privacy Policy", "Alder", ["Alder"]),
        ("upload://files/doc.md", "Privacy Policy", "Quince", []),
        ("upload://files/quince-alder-terms.md", "Terms of Service", "Quince", ["Alder"]),
        ("upload://files/terms-revised.md", "Terms of Service", "Quince", []),
        ("upload://files/terms-rev-2.md", "Terms of Service", "Quince", []),
        ("https://quince.com/help/alder-integration", "Using Quince with Alder", "Quince", []),
        ("https://help.alder.com/privacy", "Privacy Policy", "Quince", ["Alder"]),
        ("https://alderinfo.com/privacy", "Privacy Policy", "AlderInfo", []),
        ("https://alder.quince.com/privacy", "Privacy Policy", "Quince", []),
    ],
)
def test_a_mention_does_not_make_a_document_somebodys_own(url, title, party, owners):
    store = MemoryStore()
    [capture] = store.capture([store.upload("doc.md", POLICY.format(title=title, party=party))])
    capture = capture.model_copy(update={"url": url, "final_url": url})
    judged = judge_ownership(capture, kind_of(capture), ["Alder", "Rev"])
    assert (judged.owners, judged.about) == (owners, [])
