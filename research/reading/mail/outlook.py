"""An Outlook .msg file as an ordinary email."""

from email.message import EmailMessage
from email.utils import format_datetime

from oxmsg import Message

from research.reading.blocks import fold

_TO, _COPIED = 0x0E04, 0x0E03


def is_outlook(body: bytes) -> bool:
    return body.startswith(b"\xd0\xcf\x11\xe0") and "__properties_version1.0".encode("utf-16-le") in body


def as_email(body: bytes) -> EmailMessage:
    item, message = Message.load(body), EmailMessage()
    sent = {name.lower(): value for name, value in item.message_headers.items()}
    headers = {
        "From": item.sender,
        "To": sent.get("to") or (item.properties.str_prop_value(_TO) or "").replace(";", ","),
        "Cc": sent.get("cc") or (item.properties.str_prop_value(_COPIED) or "").replace(";", ","),
        "Subject": item.subject,
        "Date": sent.get("date") or (item.sent_date and format_datetime(item.sent_date)),
    }
    for name, value in headers.items():
        if value := fold(value or ""):
            message[name] = value
    if html := item.html_body:
        message.set_content(html, subtype="html")
    else:
        message.set_content(item.body or "")
    for attachment in item.attachments:
        # An attached Outlook item has no bytes of its own. It is left empty, and so is reported as unread.
        name = fold(attachment.file_name or "attached item")
        message.add_attachment(attachment.file_bytes or b"", "application", "octet-stream", filename=name)
    return message
