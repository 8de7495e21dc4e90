from datetime import date

import pytest

from tests.reading.files import passage_with, read, refusal, texts

PROSE = "We keep your notes for as long as your account is open, and we explain each case below."
STORY = f"<p>{PROSE}</p>" * 15


@pytest.mark.parametrize(
    ("markup", "locator"),
    [
        ("<h1>Policy</h1><h2>Data</h2><h3>Sharing</h3><h3>Keeping</h3><p>{}</p>", "Data › Keeping"),
        ("<p><b>Keeping</b></p><p>{}</p>", "Keeping"),
        ("<p><strong>Keeping</strong><br>{}</p>", "Keeping"),
        ("<p>Earlier words.</p>Keeping Data<p>{}</p>", "Keeping Data"),
        ("<p>14. Closing</p><p>14.4 You may go.</p><p>14.5 {}</p>", "14. Closing › 14.5"),
        ("<ul><li>3.3. <b>Effect of closing.</b> {}</li></ul>", "3.3 Effect of closing"),
        ("<h2>Rules</h2><ol start=4><li>Be kind.</li><li>{}</li></ol>", "Rules › item 5"),
        ("<p>First.</p><p>{}</p>", "paragraph 2"),
    ],
)
def test_a_locator_can_be_followed(markup, locator):
    assert passage_with(PROSE, read(markup.format(PROSE))).locator == locator


@pytest.mark.parametrize(
    ("markup", "lead_in"),
    [
        ("<p>Be calm. We never:</p><ul><li>rent it</li><li>sell it</li></ul>", "We never:"),
        ("<p>We never:</p><ul><li>in Europe:<ul><li>sell it</li></ul></li></ul>", "We never: in Europe:"),
        ("<p>We never:</p><p>(a) rent it;</p><p>(b) sell it.</p>", "We never:"),
        ("<p>We never:<br>• rent it<br>• sell it</p>", "We never:"),
        ("<h3>We never:</h3><ul><li>sell it</li></ul>", "We never:"),
        ("<p>Welcome.</p><ul><li>We sell it.</li></ul>", ""),
        ("<details><summary>And my data?</summary><p>We sell it.</p></details>", "And my data?"),
        ("<button aria-expanded=false>And my data?</button><div hidden>We sell it.</div>", "And my data?"),
        ("<dl><dt>Location</dt><dd>We sell it.</dd></dl>", "Location"),
    ],
)
def test_an_item_keeps_the_words_that_introduce_it(markup, lead_in):
    assert passage_with("sell it", read(markup)).lead_in == lead_in


def test_table_rows_keep_their_header_and_spanning_cells():
    document = read(
        "<table><tr><th>Plan<th>Data<th>Kept<tr><td rowspan=2>Free<td>Notes<td>30 days<tr><td>Logs"
        "<td>1 year</table>"
    )
    assert [(p.locator, p.lead_in, p.text) for p in document.passages] == [
        ("row 1", "Plan | Data | Kept:", "Free | Notes | 30 days"),
        ("row 2", "Plan | Data | Kept:", "Free | Logs | 1 year"),
    ]


def test_prose_in_a_table_can_be_quoted_by_itself():
    cell = " ".join([PROSE] * 3)
    document = read(f"<table><tr><th>Data<th>Kept<tr><td>Notes<td>{cell}</table>")
    assert (document.passages[1].lead_in, document.passages[1].text) == ("Notes | Kept:", cell)


def test_text_is_what_a_reader_sees():
    markup = (
        "<p>We <i>de</i>lete\n it&nbsp;in <del>60</del> 30<sup>1</sup> da&shy;ys<br>or less."
        "<script>x()</script></p>"
    )
    assert texts(markup) == ["We delete it in 30¹ days or less."]


def test_text_after_a_stray_closing_tag_is_read():
    assert texts("<html><body><p>One.</p></body></html><p>Two.</p>") == ["One.", "Two."]


def test_a_statement_set_as_a_heading_is_still_evidence():
    assert "We do not sell your data." in texts(f"<h2>We do not sell your data.</h2><p>{PROSE}</p>")


def test_menus_banners_and_comments_go_but_their_links_stay():
    document = read(
        f"<nav><a href='../about#top'>About</a></nav>"
        f"<div class='cookie-banner'>We use cookies to serve you.</div>"
        f"<article>{STORY}</article><div id='comments'><p>{'What a fine article this is. ' * 9}</p></div>"
        "<footer>© Acme. <a href='privacy'>Privacy</a> <a href='mailto:a@acme.example'>Mail</a></footer>"
    )
    assert {passage.text for passage in document.passages} == {PROSE}
    assert [(link.text, link.url) for link in document.links] == [
        ("About", "https://acme.example/about"),
        ("Privacy", "https://acme.example/legal/privacy"),
    ]


@pytest.mark.parametrize(
    "opening",
    ["aside", "div id='how-we-share'", "section id='cookies'", "section id='comments'", "footer", "form"],
)
def test_policy_text_in_a_suspicious_container_stays(opening):
    exception = "Backups may hold copies of deleted notes for up to one more year."
    assert exception in texts(f"<main>{STORY}<{opening}><p>{exception}</p></main>")


def test_an_index_page_is_read_for_its_links():
    document = read("<script></script><h1>Legal</h1><a href=terms>Terms</a> <a href=privacy>Privacy</a>")
    assert [link.text for link in document.links] == ["Terms", "Privacy"]


def test_a_page_describes_itself():
    document = read(
        "<html lang=de><title>Privacy</title><meta property=og:site_name content=Acme>"
        f"<meta property=article:published_time content=2019-01-05T10:00>"
        f"<p>Last updated: March 3rd, 2024</p>{STORY}"
    )
    assert (document.title, document.publisher, document.language) == ("Privacy", "Acme", "en")
    assert document.published == date(2024, 3, 3)


@pytest.mark.parametrize(
    ("line", "day"),
    [
        ("Effective as of 25 December 2023", date(2023, 12, 25)),
        ("Stand: 01.02.2024", date(2024, 2, 1)),
        ("Updated 12/31/2024", date(2024, 12, 31)),
        ("Updated 01/02/2024", None),
        ("Acme was founded on May 4, 1999.", None),
    ],
)
def test_only_a_clear_date_of_the_document_counts(line, day):
    assert read(f"<p>{line}</p>{STORY}").published == day


@pytest.mark.parametrize(
    ("text", "encoding", "head", "content_type"),
    [
        ("We’ll keep “José’s” notes – for a year.", "cp1252", "", ""),
        ("We’ll keep £5 for José.", "cp1252", "<meta charset=iso-8859-1>", ""),
        ("Διαγράφουμε τα δεδομένα.", "cp1253", "", "text/html; charset=windows-1253"),
        ("我们会在三十天后删除您的数据。", "gbk", "<meta charset=gb2312>", ""),
        ("We’ll keep it.", "utf-16", "", "application/octet-stream"),
    ],
)
def test_any_encoding_is_read(text, encoding, head, content_type):
    assert read(f"{head}<p>{text}</p>".encode(encoding), content_type=content_type).passages[0].text == text


@pytest.mark.parametrize(
    ("markup", "kind", "cause"),
    [
        (
            "<title>Just a moment...</title><noscript>Enable JavaScript and cookies</noscript>",
            "refused",
            "bot check",
        ),
        ("<title>Acme</title><p>Please verify you are a human to continue.</p>", "refused", "bot check"),
        ("<h1>Checking your browser before accessing acme.example</h1>", "refused", "bot check"),
        ("<h1>Access Denied</h1>You don't have permission to access this server.", "refused", "bot check"),
        ("<title>Sign in - Acme</title><p>Welcome back.</p>", "refused", "sign-in"),
        ("<p>You must be logged in to view this page.</p>", "refused", "sign-in"),
        ("<h1>Sign in to continue</h1><p>Use your Acme account.</p>", "refused", "sign-in"),
        ("<form>Email <input> Password <input type=password></form>", "refused", "sign-in"),
        ("<title>Page not found | Acme</title><p>Try our search instead.</p>", "gone", "not found"),
        ("<h1>404 Not Found</h1><hr>nginx", "gone", "not found"),
        ("<h1>Oops!</h1><p>Sorry, we couldn’t find that page.</p>", "gone", "not found"),
        ("<p>The page you are looking for doesn't exist.</p>", "gone", "not found"),
        (
            "<title>Acme</title><nav><a href=/a>A</a><a href=/b>B</a></nav><script src=a.js></script>",
            "refused",
            "JavaScript",
        ),
        (
            "<noscript>You need to enable JavaScript to run this app.</noscript><div id=root>",
            "refused",
            "JavaScript",
        ),
        ("<h1>503 Service Unavailable</h1><p>Please try again later.</p>", "outage", "out of service"),
        (
            "<title>Acme</title><h1>We'll be back soon!</h1><p>We are down for maintenance.</p>",
            "outage",
            "out of service",
        ),
    ],
)
def test_a_wall_is_refused_with_its_cause(markup, kind, cause):
    error = refusal(markup)
    assert error.kind == kind
    assert cause in str(error)


@pytest.mark.parametrize(
    "markup",
    [
        "<script src=a.js></script><h1>Retention</h1><p>We keep nothing.</p>",
        "<noscript>Please enable JavaScript.</noscript><h1>Retention</h1><p>We keep notes for 30 days.</p>",
        "<h1>Why CAPTCHAs fail</h1><p>Sites ask you to verify you are human, and bots now pass.</p>",
        f"<title>Access denied: a history</title><p>Verify you are human, it says.</p>{STORY}",
        "<h1>How to sign in</h1><p>Sign in to your account and open Settings.</p>",
        "<h1>What a 404 means</h1><p>A server says 404 when a page is not found.</p>",
        "<h1>Deleting</h1><p>The content you delete is no longer available after 30 days.</p>",
        "<form><input type=password></form><p>We delete closed accounts after 30 days.</p>",
    ],
)
def test_a_real_page_is_not_taken_for_a_wall(markup):
    assert read(markup).passages


def test_the_opening_of_a_paid_article_is_read_with_a_notice():
    assert "subscription" in read(f"{STORY}<p>Subscribe to continue reading.</p>").notices[0]
