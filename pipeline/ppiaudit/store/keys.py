"""Content keys: a stored piece is named by its inputs' content, its options and the code that made it."""

import hashlib
import json
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path

import ppiaudit
from ppiaudit.errors import InputError

NUMERICAL_LIBRARIES = ("biopython", "gemmi", "numba", "numpy", "pyarrow", "pyhmmer", "scikit-learn", "scipy", "zarr")
PRESENTATION = ("cli", "report")  # packages that cannot change a stored piece


@dataclass(frozen=True)
class HashedFile:
    """A file that enters a key by its bytes, wherever it lies."""

    path: Path
    key: str
    size: int
    modified: int

    @classmethod
    def of(cls, path: Path) -> "HashedFile":
        if not path.is_file():
            problem = "is not a plain file" if path.exists() else "does not exist"
            raise InputError(f"{path} {problem}. Check the path.")
        try:
            status = path.stat()
            return cls(path.absolute(), sha256(path), status.st_size, status.st_mtime_ns)
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}.") from None

    def check_unchanged(self) -> None:
        status = self.path.stat()
        if (status.st_size, status.st_mtime_ns) != (self.size, self.modified):
            raise InputError(f"{self.path} changed while it was being read. Run again once it is whole.")


@dataclass(frozen=True)
class Piece:
    """A folder in the store. It exists only once it is whole."""

    path: Path

    @property
    def key(self) -> str:
        return self.path.name


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def content_key(*parts: object) -> str:
    """`parts` are JSON values, in which files and pieces stand for their keys."""
    return text_key(json.dumps([code_version(), parts], sort_keys=True, default=lambda part: part.key))


def text_key(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


@cache
def code_version() -> str:
    """A digest of the source, not the release number: two commits can share that."""
    root = Path(ppiaudit.__file__).parent
    sources = sorted(path for path in root.rglob("*.py") if path.relative_to(root).parts[0] not in PRESENTATION)
    parts = [sha256(path) for path in sources] + [version(name) for name in NUMERICAL_LIBRARIES]
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16]
