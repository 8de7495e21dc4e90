"""Starting the program that opens PDFs and pictures, and keeping it within its time and memory."""

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

READING_MEMORY = 768 * 2**20
RECOGNITION_MEMORY = 4 * 2**30

# The package is imported by its own name alone, as importing `research` would take most of a second.
_START = (
    "import sys; sys.path.append(sys.argv.pop()); from extraction.program import main; main(*sys.argv[1:])"
)


def is_picture(body: bytes) -> bool:
    """By its first bytes: PNG, JPEG, GIF, TIFF, WebP, AVIF or BMP."""
    return (
        body.startswith((b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*"))
        or (body[:4], body[8:12]) == (b"RIFF", b"WEBP")
        or body[4:12] == b"ftypavif"
        or (body.startswith(b"BM") and body[6:10] == bytes(4))
    )


def is_pdf(body: bytes) -> bool:
    return b"%PDF-" in body[:1024] and not is_picture(body)


class Extraction:
    """One file, open in another process. After a crash or a delay, the next request starts a new one."""

    def __init__(self, body: bytes, *, memory: int, seconds: float) -> None:
        self._body, self._memory, self._seconds = body, memory, seconds
        self._process: subprocess.Popen[bytes] | None = None
        self.crashes = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def ask(self, task: str, **arguments: Any) -> Any:
        """The answer, or None if the program crashed or took too long."""
        fresh = self._process is None
        process = self._process = self._process or self._start()
        assert process.stdin and process.stdout
        watch = threading.Timer(self._seconds, process.kill)
        watch.start()
        answer = b""
        try:
            with suppress(OSError):
                process.stdin.write(self._body if fresh else b"")
                process.stdin.write(json.dumps({"task": task, **arguments}).encode() + b"\n")
                process.stdin.flush()
                answer = process.stdout.readline()
        finally:
            watch.cancel()
        if answer.endswith(b"\n"):
            return json.loads(answer)
        self._stop()
        if not fresh and task != "summary":
            # PDFium keeps what it has parsed, so earlier pages may have used up the memory.
            return self.ask(task, **arguments)
        self.crashes += 1
        return None

    def _start(self) -> subprocess.Popen[bytes]:
        kind = "pdf" if is_pdf(self._body) else "picture"
        arguments = [
            kind,
            str(len(self._body)),
            str(self._memory + len(self._body)),
            str(Path(__file__).parent),
        ]
        return subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # Each thread of these libraries reserves memory, which would count against the limit.
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"},
        )

    def _stop(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            with suppress(OSError), process:
                pass
