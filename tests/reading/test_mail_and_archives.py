import zipfile
from datetime import date

import pytest

from common.brief import Brief
from common.errors import ProofdeskError
from editorial.actions.assignments import file_assignment
from editorial.filing.orders import Attachment, Order, unpacked
from research.capture.store import DatabaseStore
from research.capture.unstored import capture_anywhere
from tests.reading.files import passage_with, read, refusal
from tests.reading.mail_files import email, mailbox, outlook, zipped

REPLY, QUESTION, FIRST = "We will not renew it.", "Will you renew the lease?", "The lease ends in May."
GMAIL = "On Mon, Mar 3, 2025 at 4:05 PM Bo Lindqvist <bo@example.org> wrote:"
OUTLOOK = (
    "From: Lindqvist, Bo <bo@example.org>\nSent: Monday, March 3, 2025 4:05 PM\nTo: Ines\nSubject: Lease"
)
THREADS = {
    "quoted": email(f"{REPLY}\n\n{GMAIL}\n> {QUESTION}\n>\n> Ada Pell wrote:\n>> {FIRST}\n"),
    "answered below": email(f"{GMAIL}\n> On 1/3/25, Ada Pell wrote:\n> > {FIRST}\n> {QUESTION}\n\n{REPLY}"),
    "wrapped": email(
        f"{REPLY}\n{GMAIL.replace(' <', ' <' + chr(10))}\n\n> {QUESTION}\n> Ada Pell wrote:\n>> {FIRST}"
    ),
    "Outlook": email(
        f"{REPLY}\n\n-----Original Message-----\n{OUTLOOK}\n\n{QUESTION}\n\n________\n"
        f"From: Ada Pell [mailto:ada@example.org]\nSent: 1 March 2025\nSubject: Lease\n{FIRST}"
    ),
    "Gmail's HTML": email(
        "See the HTML.",
        html=f"<div>{REPLY}</div><div>{GMAIL.replace('<', '&lt;')}<br></div><blockquote>{QUESTION}"
        f"<div>Am 01.03.2025 um 10:00 schrieb Ada Pell:</div><blockquote>{FIRST}</blockquote></blockquote>",
    ),
    "Outlook's HTML": email(
        "See the HTML.",
        html=f"<p>{REPLY}</p><div><p><b>From:</b> Bo Lindqvist &lt;bo@example.org&gt;<br><b>Sent:</b> Monday"
        f"<br><b>To:</b> Ines<br><b>Subject:</b> Lease</p></div><p>{QUESTION}</p>"
        f"<blockquote><div>On 1 Mar 2025, at 10:00, Ada Pell wrote:</div><div>{FIRST}</div></blockquote>",
    ),
}


@pytest.mark.parametrize("style", THREADS)
def test_each_part_of_a_thread_is_credited_to_its_writer(style):
    document = read(bytes(THREADS[style]), "upload")
    assert {p.text: p.speaker for p in document.passages[1:]} == {
        REPLY: "Ines Caraval",
        QUESTION: "Bo Lindqvist",
        FIRST: "Ada Pell",
    }


def test_a_quotation_that_nobody_introduces_is_not_the_senders():
    document = read(bytes(email(f"> {QUESTION}\n\n{REPLY}\n\nUpdated 5 May 2011")), "a.eml")
    assert passage_with(QUESTION, document).speaker == "Unnamed earlier writer"
    assert (document.title, document.published) == ("The lease", date(2025, 3, 4))


def test_a_memo_is_not_taken_for_an_email():
    assert read("To: Staff\nFrom: The clerk\nDate: 4 March\n\nThe hall is shut.", "memo.txt").publisher == ""


def test_an_outlook_file_is_read_with_its_attachment():
    text = f"{REPLY}\r\n\r\n{OUTLOOK}\r\n\r\n{QUESTION}"
    body = outlook(
        sender="Inès Caraval", subject="Café", text=text, attachment=("due.csv", b"Who,Owes\nBo,40")
    )
    document = read(body, "a.msg")
    assert (document.title, document.published) == ("Café", date(2025, 3, 4))
    assert [(p.speaker, p.text) for p in document.passages[1:]] == [
        ("Inès Caraval", REPLY),
        ("Bo Lindqvist", QUESTION),
        ("", "Bo | 40"),
    ]


def release():
    forwarded = email(QUESTION, sender="Bo Lindqvist", subject="Renewal", day=3)
    attachments = {"arrears.txt": b"The arrears are 14,200 euros.", "": forwarded}
    mail = mailbox(email(REPLY, attachments=attachments), email(FIRST, subject="Dates", day=9))
    memo = "# Memo\n\nLast updated: 2 May 2024\n\nThe hall is shut."
    members = {
        "../memo.md": memo,
        "mail/all.mbox": mail,
        "old.doc": b"\xd0\xcf\x11\xe0",
        "__MACOSX/._a": b"x",
    }
    return zipped(members)


def test_an_archive_read_as_one_names_each_file_and_what_it_could_not_read():
    document = read(release(), "release.zip")
    assert passage_with("14,200", document).locator.startswith("mail/all.mbox/1 The lease.eml/arrears.txt › ")
    assert [notice.partition(":")[0] for notice in document.unread] == ["old.doc"]
    whole = "\n\n".join(passage.text for passage in document.passages)
    assert all(whole[p.anchor.start : p.anchor.end] == p.text for p in document.passages)


@pytest.mark.django_db
def test_each_file_of_a_filed_archive_is_a_document_of_its_own():
    order = Order(Brief(question="Why?"), attachments=[Attachment("release.zip", release(), True)], web=False)
    assignment = file_assignment(order, by=None)
    uploads = list(assignment.uploads.order_by("pk"))
    memo, reply, arrears, forwarded, dates, old = DatabaseStore(assignment).capture([u.url for u in uploads])
    assert [(c.document.title, c.document.published) for c in (memo, reply, forwarded, dates)] == [
        ("Memo", date(2024, 5, 2)),
        ("The lease", date(2025, 3, 4)),
        ("Renewal", date(2025, 3, 3)),
        ("Dates", date(2025, 3, 9)),
    ]
    assert [p.text for p in reply.document.passages[1:]] == [REPLY]
    assert arrears.confidential
    assert old.kind == "unreadable"
    assert len(list(unpacked(Attachment(u.name, bytes(u.blob.body)) for u in uploads))) == len(uploads)


def test_a_file_in_an_archive_on_disk_can_be_opened_again(tmp_path):
    (path := tmp_path / "release.zip").write_bytes(release())
    members = list(unpacked([Attachment(path.name, path.read_bytes(), url=path.as_uri())]))
    found, lost = capture_anywhere([members[2].url, f"{path.as_uri()}/lost.txt"])
    assert "14,200" in found.document.passages[0].text
    assert lost.kind == "gone"


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)}) if depth else b"Text."


def locked():
    body = bytearray(zipped({"a.txt": "Text."}))
    body[body.index(b"PK\x01\x02") + 8] |= 1
    return bytes(body)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: zipped({"a.txt": bytes(30_000_000)}), "200 times its size"),
        (lambda: zipped({f"{n}.txt": "a" for n in range(5_001)}), "more than 5,000 files"),
        (lambda: nested(9), "nested more than 6"),
        (lambda: zipped({"a.txt": "Text."})[:-30], "cut short"),
        (lambda: zipped({"a.txt": "Text."}, zipfile.ZIP_STORED).replace(b"Text", b"Tent"), "is damaged"),
        (lambda: zipped({"a.txt": "Text."}, zipfile.ZIP_BZIP2), "unusual way"),
        (locked, "password"),
    ],
)
def test_an_archive_past_a_limit_is_refused_with_its_cause(make, cause):
    body = make()
    assert cause in str(refusal(body, "a.zip"))
    with pytest.raises(ProofdeskError, match=cause):
        list(unpacked([Attachment("a.zip", body)]))
