"""Django's SMTP backend, trusting the newsroom's certificate authority and telling of refused recipients."""

import smtplib
import ssl
from typing import Any

from django.core.mail.backends import smtp

from common.network import tls_context


class EmailBackend(smtp.EmailBackend):
    """`refused` has the server's code for each recipient that it turned away while it accepted others."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.refused: list[int] = []

    @property
    def ssl_context(self) -> ssl.SSLContext:
        return tls_context()

    @property
    def connection_class(self) -> type[smtplib.SMTP]:
        refused = self.refused

        class Connection(super().connection_class):  # type: ignore[misc]
            def sendmail(self, *args: Any, **kwargs: Any) -> None:
                refused.extend(code for code, _ in super().sendmail(*args, **kwargs).values())

        return Connection
