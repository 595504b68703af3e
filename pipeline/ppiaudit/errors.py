"""Errors that reach the user as one message, with no traceback."""

from pathlib import Path


class InputError(ValueError):
    """Bad input or options. The message names the place, the cause and the remedy."""


class RunError(RuntimeError):
    """A failure that is not the input's fault, and whose remedy is known."""


class DamagedFile(RunError):
    """A stored file is missing, cut short or fails its checksum."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(path, cause)
        self.path, self.cause = path, cause

    def __str__(self) -> str:
        return f"{self.path} is damaged ({self.cause}). If it is in the store, run again to remake it."


class ClusterError(RunError):
    """The cluster cannot do any job's work."""
