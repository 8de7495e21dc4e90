"""Sending email, and saying why it failed without repeating anybody's address, as a server's words do."""

import smtplib
from typing import cast

from django.conf import settings
from django.core import mail
from django.core.mail.message import sanitize_address

from common.errors import ProofdeskError, TemporaryError
from common.network import connection_fault
from editorial.publishing.models import Trouble
from editorial.site.mail import EmailBackend


def deliver(subject: str, body: str, recipients: list[str]) -> int:
    """How many recipients the server took; raises if none. The status page learns of any refusal."""
    if not recipients:
        return 0
    connection = mail.get_connection()
    try:
        mail.send_mail(subject, body, None, recipients, connection=connection)
    except (OSError, ValueError) as error:
        failure = _failure(error)
        Trouble.note(Trouble.Service.EMAIL, str(failure))
        raise failure from None
    refused = getattr(connection, "refused", [])
    Trouble.note(Trouble.Service.EMAIL, _refusal(refused, len(recipients)) if refused else "")
    return len(recipients) - len(refused)


def try_addresses(recipients: list[str]) -> None:
    """Go as far as a message would before its text, and send nothing. Raises if anything is refused."""
    try:
        with EmailBackend() as backend:
            server = cast(smtplib.SMTP, backend.connection)
            server.ehlo_or_helo_if_needed()
            code, words = server.mail(sanitize_address(settings.DEFAULT_FROM_EMAIL, "utf-8"))
            if code != 250:
                raise smtplib.SMTPSenderRefused(code, words, "")
            codes = [server.rcpt(sanitize_address(address, "utf-8"))[0] for address in recipients]
            server.rset()
    except (OSError, ValueError) as error:
        raise _failure(error) from None
    if refused := [code for code in codes if code not in (250, 251)]:
        raise ProofdeskError(_refusal(refused, len(recipients)))


def _failure(error: Exception) -> ProofdeskError:
    codes = [getattr(error, "smtp_code", 0)]
    match error:
        case smtplib.SMTPRecipientsRefused():
            codes = [code for code, _ in error.recipients.values()]
            cause = _refusal(codes, len(codes))
        case smtplib.SMTPSenderRefused():
            cause = f"The mail server refused the sender (SMTP {codes[0]}). Check PROOFDESK_FROM_EMAIL."
        case smtplib.SMTPAuthenticationError():
            cause = "The mail server did not accept the user and password in EMAIL_URL."
        case smtplib.SMTPResponseException():
            cause = f"The mail server refused the message (SMTP {codes[0]}). Check EMAIL_URL."
        case smtplib.SMTPNotSupportedError():
            return ProofdeskError("The mail server lacks the TLS or sign-in that EMAIL_URL asks for.")
        case ValueError() if not isinstance(error, OSError):
            return ProofdeskError(
                "An address cannot be used in email. Check PROOFDESK_FROM_EMAIL, and People."
            )
        case _:
            cause = f"The mail server could not be used: {connection_fault(error)}. Check EMAIL_URL."
    return ProofdeskError(cause) if min(codes) >= 500 else TemporaryError(cause)


def _refusal(codes: list[int], tried: int) -> str:
    listed = ", ".join(map(str, sorted(set(codes))))
    return (
        f"The mail server refused {len(codes)} of {tried} recipients (SMTP {listed}). "
        "Check their addresses under People, and that the account in EMAIL_URL may send to them."
    )
