import errno
import gc
import logging
import os
import signal
import socket
import sys
import threading
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from waitress import create_server

from common.broker import redis_client
from common.errors import ProofdeskError
from common.local_models import download_models
from editorial.accounts.first_account import setup_path
from editorial.management.base import DeskCommand, prepare_desk

MAX_REQUEST_BYTES = 2**30

log = logging.getLogger("proofdesk.serve")


class Command(DeskCommand):
    help = "Migrate, then run the site and, without Redis, its worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, metavar="N", help="0 takes any free port.")
        parser.add_argument("--host", default="127.0.0.1", metavar="ADDRESS", help="Default: loopback.")
        parser.add_argument(
            "--proxy",
            default="127.0.0.1",
            metavar="ADDRESS",
            help="With PROOFDESK_URL: whose X-Forwarded headers to believe; * for anybody's.",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        with _bound(options["host"], options["port"]) as listener:
            self.check()
            prepare_desk()
            server = _server(listener, options["proxy"])
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            if settings.REDIS_URL:
                redis_client(settings.REDIS_URL)  # Refuses an address that cannot be read.
                self._announce(listener, "Background work is left to `proofdesk worker`.")
                server.run()
            else:
                self._run_with_worker(server, listener)

    def _run_with_worker(self, server: Any, listener: socket.socket) -> None:
        from editorial.operations.worker import embedded_worker

        with suppress(KeyboardInterrupt), embedded_worker():
            self._announce(listener, "Stop it with Ctrl-C.")
            threading.Thread(target=_fetch_models, name="download", daemon=True).start()
            server.run()
        # A thread may be inside a model, and an ordinary exit would abort there.
        sys.stdout.flush()
        os._exit(0)

    def _announce(self, listener: socket.socket, remark: str) -> None:
        host, port = listener.getsockname()[:2]
        host = {"0.0.0.0": "127.0.0.1", "::": "[::1]", "::1": "[::1]"}.get(host, host)
        address = settings.PROOFDESK_URL or f"http://{host}:{port}"
        if not settings.PROOFDESK_URL and listener.getsockname()[0] not in ("127.0.0.1", "::1"):
            self.say("Other machines are refused until PROOFDESK_URL holds the address that they open.")
        self.stdout.write(f"Proofdesk is running at {address}/  {remark}")
        if path := setup_path():
            self.stdout.write(f"Create the first account (this link works once): {address}{path}")
        self.stdout.flush()


def _bound(host: str, port: int) -> socket.socket:
    """Bound before anything else is done, so that a busy port is told at once."""
    if not 0 <= port <= 65535:
        raise ProofdeskError(f"--port must be between 0 and 65535, not {port}.")
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    if os.name == "posix":
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
        listener.listen()
    except OSError as error:
        listener.close()
        if error.errno == errno.EADDRINUSE:
            raise ProofdeskError(f"Port {port} is in use. Stop what holds it, or give --port.") from None
        raise ProofdeskError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    return listener


def _server(listener: socket.socket, proxy: str) -> Any:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns whenever a request waits.
    application = get_wsgi_application()
    # A page gives up the interpreter at each query, and by default waits 5 ms to get it back from a busy
    # thread. And the collector would now and then stop a page to look through all the loaded code.
    sys.setswitchinterval(0.001)
    gc.freeze()
    behind_proxy = {"trusted_proxy": proxy, "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"}
    return create_server(
        application,
        sockets=[listener],
        ident="Proofdesk",
        max_request_body_size=MAX_REQUEST_BYTES,
        connection_limit=500,
        asyncore_use_poll=True,
        **(behind_proxy if settings.PROOFDESK_URL else {}),
    )


def _fetch_models() -> None:
    try:
        download_models()
    except ProofdeskError as error:
        log.warning("%s The first assignment will try again.", error)
