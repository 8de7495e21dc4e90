from datetime import timedelta
from itertools import count

import pytest
from django.core.exceptions import PermissionDenied

from common.errors import ProofdeskError
from editorial.actions.approval import send_to_wordpress
from editorial.actions.assignments import resume
from editorial.models import Piece
from editorial.operations.diagnosis import diagnose
from editorial.publishing.models import WordPressPost
from editorial.publishing.new_drafts import send_new_draft
from editorial.publishing.releases import set_released
from tests.operations.wordpress import WordPress
from tests.support.desk import ready_piece, settle
from tests.support.wordpress_server import WordPressServer

pytestmark = pytest.mark.service

_DAYS = count()
PASSAGE = "We keep [audio src=a.mp3] & [caption]notes[/caption] for <90 days, says O'Neil \\ Zoë 😀."


@pytest.fixture(scope="module")
def wordpress():
    if not WordPress.is_installed():
        pytest.skip("WordPress, PHP and MariaDB are not installed")
    with WordPress() as site:
        yield site


@pytest.fixture
def use(settings):
    def configure(values):
        for name, value in values.items():
            setattr(settings, name, value)

    return configure


@pytest.fixture
def blog(wordpress, use):
    use(wordpress.settings("author"))
    return wordpress


def approved(reporter, **options):
    piece = ready_piece(reporter, findings=0, passage=PASSAGE, **options)
    # The marker holds the second of filing, and one WordPress serves every test's first piece.
    created = piece.created_at - timedelta(days=next(_DAYS))
    Piece.objects.filter(pk=piece.pk).update(state=Piece.State.APPROVED, created_at=created)
    return piece


def send(piece, editor):
    send_to_wordpress(piece, by=editor)
    return settle(piece).wordpress_id


def status_of_wordpress(live):
    return next(result for result in diagnose(live=live) if result.part == "WordPress")


@pytest.mark.parametrize("role", ["author", "editor"])
def test_an_untouched_draft_is_updated_and_brackets_stay_text(blog, use, role, reporter, editor):
    use(blog.settings(role))
    piece = approved(reporter)
    number = send(piece, editor)
    Piece.objects.filter(pk=piece.pk).update(title="Q&A <b>again</b>")
    assert send(piece, editor) == number
    post = blog.post(number)
    assert (post["status"], post["title"]["raw"]) == ("draft", "Q&amp;A &lt;b&gt;again&lt;/b&gt;")
    shown = post["content"]["rendered"]
    assert "&#091;audio src=a.mp3&#093;" in shown and "<audio" not in shown
    assert "<audio" in blog.post(number, content=PASSAGE)["content"]["rendered"], "unescaped, it does run"


@pytest.mark.parametrize("change", [{"title": "Better"}, {"content": "Rewritten"}, {"status": "publish"}])
def test_work_done_there_is_kept_and_a_new_draft_is_offered(blog, change, reporter, editor, client):
    piece = approved(reporter)
    number = send(piece, editor)
    theirs = blog.post(number, **change)
    with pytest.raises(ProofdeskError, match="left as it is"):
        send(piece, editor)
    with pytest.raises(PermissionDenied):
        resume(piece.assignment, by=reporter)
    client.force_login(editor)
    assert "Send as a new draft" in client.get(piece.get_absolute_url()).text
    client.post(f"/pieces/{piece.pk}/new-draft/")
    second = settle(piece).wordpress_id
    assert number != second == send(piece, editor)
    assert blog.post(number) == theirs


def test_a_retry_knows_its_own_post_through_the_filter(blog, reporter, editor):
    piece = approved(reporter)
    number = send(piece, editor)
    WordPressPost.objects.all().delete()  # As if the reply had been lost.
    assert send(piece, editor) == number


def test_no_new_draft_is_made_beside_an_untouched_one(blog, reporter, editor):
    piece = approved(reporter)
    send(piece, editor)
    with pytest.raises(ProofdeskError, match="only after"):
        send_new_draft(piece, by=editor)


def test_another_sites_post_of_the_same_id_is_untouched(blog, use, reporter, editor):
    piece = approved(reporter)
    number = send(piece, editor)
    with WordPressServer() as other:
        other.posts[number] = unrelated = {"title": "Fete", "content": "Cakes", "status": "draft"}
        use(other.settings)
        assert send(piece, editor) != number
        assert unrelated == {"title": "Fete", "content": "Cakes", "status": "draft"}


def test_a_confidential_sentence_is_sent_only_once_released(blog, reporter, editor):
    piece = approved(reporter, confidential=True)
    with pytest.raises(ProofdeskError, match="must first release"):
        send(piece, editor)
    set_released(piece, "s2", True, seen=1, by=editor)
    assert "90 days" in blog.post(send(piece, editor))["content"]["raw"]


def test_status_tells_of_a_rejected_password(blog, use, reporter, editor):
    use({"WORDPRESS_PASSWORD": "wrong"})
    with pytest.raises(ProofdeskError, match="application password"):
        send(approved(reporter), editor)
    assert [status_of_wordpress(live).state for live in (False, True)] == ["fault", "fault"]
    use(blog.settings("subscriber"))
    assert status_of_wordpress(live=True).state == "fault"
    use(blog.settings("author"))
    assert [status_of_wordpress(live).state for live in (True, False)] == ["ok", "untested"]
