"""Failures whose message is written for the person who will read it."""


class ProofdeskError(Exception):
    """Names the cause, and what to do where that is known. Trying again unchanged will not help."""


class TemporaryError(ProofdeskError):
    """May pass by itself, so the stage that met it runs again after `retry_after` seconds."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after
