"""Reading a file that a person named."""

from pathlib import Path

from common.errors import ProofdeskError


def read_file(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            body = file.read(limit + 1)
    except OSError as error:
        raise ProofdeskError(f"Cannot read {path}: {error.strerror}.") from None
    if len(body) > limit:
        raise ProofdeskError(f"{path} is larger than the limit of {limit >> 20} MB.")
    return body
