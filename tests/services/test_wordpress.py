import pytest

from common.errors import ProofdeskError, TemporaryError
from editorial.publishing.wordpress import send_draft, wordpress_is_set
from tests.support.site_server import Page, redirect
from tests.support.wordpress_server import WordPressServer


@pytest.fixture(params=[True, False], ids=["pretty permalinks", "plain permalinks"])
def blog(request, enter, settings):
    server = enter(WordPressServer(pretty=request.param))
    for name, value in server.settings.items():
        setattr(settings, name, value)
    return server


def send(html="<p>Words</p>", marker="piece-1", **known):
    return send_draft(title="Q&A <b>", html=html, marker=marker, **known)


def test_each_piece_gets_one_draft(blog):
    first = send()
    assert send(marker="piece-10").id != first.id == send("<p>Newer</p>", ours={first.fingerprint}).id
    assert (len(blog.posts), first.link) == (2, blog.url("/?p=1"))
    assert (blog.posts[1]["status"], blog.posts[1]["title"]) == ("draft", "Q&amp;A &lt;b&gt;")
    assert "<p>Newer</p>" in blog.posts[1]["content"]


def test_a_lost_reply_and_a_renamed_post_make_no_second_one(blog):
    blog.lose_next_reply = True
    with pytest.raises(TemporaryError):
        send()
    blog.posts[1] |= {"slug": "renamed", "status": "pending"}
    assert (send().id, len(blog.posts), blog.posts[1]["status"]) == (1, 1, "pending")


def test_a_post_that_has_lost_its_marker_is_neither_overwritten_nor_doubled(blog):
    post = send()
    blog.posts[1]["content"] = "Rewritten"
    with pytest.raises(ProofdeskError, match="edited there"):
        send(post_id=post.id, ours={post.fingerprint})
    assert [stored["content"] for stored in blog.posts.values()] == ["Rewritten"]


def test_newer_words_replace_those_whose_reply_was_lost(blog):
    blog.lose_next_reply, ours = True, set()
    with pytest.raises(TemporaryError):
        send(before_writing=lambda *fingerprints: ours.update(fingerprints))
    assert send("<p>Newer</p>", ours=ours).id == 1
    assert "Newer" in blog.posts[1]["content"]


@pytest.mark.parametrize("status", ["publish", "future", "private"])
def test_a_published_post_is_left_alone(blog, status):
    send()
    blog.posts[1]["status"] = status
    before = dict(blog.posts[1])
    with pytest.raises(ProofdeskError, match="left as it is"):
        send("<p>Newer</p>")
    assert blog.posts == {1: before}


def test_a_binned_or_deleted_post_is_replaced_once(blog):
    send()
    blog.posts[1]["status"] = "trash"
    assert send(post_id=1).id == send(post_id=1).id == 2
    blog.posts.clear()
    assert send(post_id=2).id == 3


@pytest.mark.parametrize("reply", [Page(status=500), "<html>Home</html>", {"posts": []}, {}, redirect("/x")])
def test_nothing_is_created_unless_the_search_worked(blog, reply):
    blog.pages["*"] = reply
    with pytest.raises(ProofdeskError):
        send()
    assert {visit.method for visit in blog.requests} == {"GET"}


def test_sign_in_failures_are_explained(blog, settings):
    settings.WORDPRESS_PASSWORD = "wrong"
    with pytest.raises(ProofdeskError, match="application password"):
        send()
    blog.strips_authorization = True
    with pytest.raises(ProofdeskError, match="Authorization header"):
        send()


def test_nothing_is_sent_until_wordpress_is_set():
    assert not wordpress_is_set()
    with pytest.raises(ProofdeskError, match="Set WORDPRESS_URL"):
        send()
