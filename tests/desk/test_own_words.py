"""What new evidence does to a sentence that a person wrote, and citing a dated copy."""

from editorial.actions.referrals import send_back
from tests.desk.story import (
    CORVID_PAGE,
    PAGES,
    change_corvid,
    citing,
    handoff_of,
    kinds,
    now,
    recheck,
    reword,
    rule,
)
from tests.support.desk import settle
from writing.offered_wordings import open_offers

OWN = "Corvid says it deletes your recordings within 14 days after you close your account."


def as_it_reads(piece, sentence):
    return now(piece).current.draft.by_id()[sentence.id]


def cites_a_dated_copy(piece, sentence):
    cited = handoff_of(piece).sources_by_claim()
    return any(source.archived_at for key in as_it_reads(piece, sentence).claim_ids for source in cited[key])


def test_a_dated_copy_keeps_a_persons_sentence_even_after_the_page_changed_and_changed_back(
    story, site, editor
):
    sentence = citing(story, "C-04")
    reword(story, sentence, OWN, editor)
    change_corvid(site)
    recheck(story, editor)
    site.pages.update(PAGES)
    recheck(story, editor)
    del site.pages[CORVID_PAGE]
    recheck(story, editor)
    rule(story, "stale", "archive", editor, note="The company has closed.")
    assert as_it_reads(story, sentence).text == OWN
    assert cites_a_dated_copy(story, sentence)
    assert "stale" not in kinds(story)


def test_researchs_answer_to_a_rejection_is_only_offered_for_a_persons_sentence(story, editor):
    sentence = citing(story, "C-04")
    reword(story, sentence, OWN, editor)
    send_back(now(story), "C-04", "A help page is not enough.", by=editor)
    piece = settle(story)
    assert as_it_reads(story, sentence).text == OWN
    assert "C-04" not in as_it_reads(story, sentence).claim_ids
    assert [offer.was for offer in open_offers(piece.current.draft) if offer.sentence_id == sentence.id] == [
        OWN
    ]
