"""Emails, archives and Outlook files, made in memory."""

import io
import struct
import zipfile
from email.message import EmailMessage

_END, _FREE = 0xFFFFFFFE, 0xFFFFFFFF


def email(text, *, sender="Ines Caraval", subject="The lease", html=None, attachments=(), day=4):
    message = EmailMessage()
    message["From"], message["To"] = f"{sender} <sender@example.org>", "Bo Lindqvist <bo@example.org>"
    message["Subject"], message["Date"] = subject, f"{day} Mar 2025 09:12:00 +0100"
    message.set_content(text)
    if html:
        message.add_alternative(html, subtype="html")
    for name, body in dict(attachments).items():
        if isinstance(body, EmailMessage):
            message.add_attachment(body)
        else:
            message.add_attachment(body, "application", "octet-stream", filename=name)
    return message


def mailbox(*messages):
    return b"".join(b"From a@example.org Tue Mar  4 09:12:00 2025\n%b\n" % bytes(m) for m in messages)


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, body in members.items():
            archive.writestr(name, body)
    return buffer.getvalue()


def outlook(*, sender, subject, text, attachment):
    """The least that [MS-OXMSG] asks of a message with one attachment."""

    def properties(header, values, numbers=()):
        streams, table = {}, header
        for key, value in values.items():
            kind, body = (0x1F, value.encode("utf-16-le")) if isinstance(value, str) else (0x102, value)
            streams[f"__substg1.0_{key:04X}{kind:04X}"] = body
            table += struct.pack("<HHIQ", kind, key, 6, len(body))
        table += b"".join(struct.pack("<HHIQ", kind, key, 6, number) for kind, key, number in numbers)
        return {**streams, "__properties_version1.0": table}

    sent = (0x40, 0x39, 133_855_531_200_000_000)  # 4 March 2025
    values = {0x1A: "IPM.Note", 0x37: subject, 0xC1A: sender, 0xC1F: "sender@example.org", 0x1000: text}
    attached = properties(bytes(8), {0x3707: attachment[0], 0x3701: attachment[1]}, [(3, 0x3705, 1)])
    root = properties(struct.pack("<8x4I8x", 0, 1, 0, 1), values, [sent])
    return _compound_file({**root, "__attach_version1.0_#00000000": attached})


def _compound_file(tree):
    """Of small streams only, which all go in the mini stream."""
    entries, mini, mini_chain = [["Root Entry", 5, _FREE, _FREE, 0, 0]], bytearray(), []

    def add(folder):
        following = _FREE
        for name, body in folder.items():
            if isinstance(body, dict):
                entry = [name, 1, following, add(body), 0, 0]
            else:
                entry = [name, 2, following, _FREE, len(mini_chain), len(body)]
                count = -(-len(body) // 64)
                mini.extend(body.ljust(64 * count, b"\0"))
                mini_chain.extend([*range(len(mini_chain) + 1, len(mini_chain) + count), _END])
            following = len(entries)
            entries.append(entry)
        return following

    entries[0][3] = add(tree)
    mini_sectors, folder_sectors = -(-len(mini) // 512), -(-len(entries) // 4)
    entries[0][4:] = 2, len(mini)
    first = 2 + mini_sectors
    chain = [0xFFFFFFFD, _END, *range(3, first), _END, *range(first + 1, first + folder_sectors), _END]
    directory = b"".join(
        struct.pack("<64sHBB3I36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, _FREE, *rest)
        for name, kind, *rest in entries
    )
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H6x10I", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, first, 0, 4096, 1, 1, _END, 0, 0
    )
    tables = [header, *(struct.pack(f"<{len(links)}I", *links) for links in (chain, mini_chain))]
    sectors = [mini.ljust(512 * mini_sectors, b"\0"), directory.ljust(512 * folder_sectors, b"\0")]
    return b"".join([*(table.ljust(512, b"\xff") for table in tables), *sectors])
