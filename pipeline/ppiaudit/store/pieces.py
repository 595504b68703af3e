"""The store: sealed pieces, the runs at work in it, and the record of which finished run used what."""

import json
import os
import re
import shutil
import uuid
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from ppiaudit.errors import InputError
from ppiaudit.store.keys import Piece

SEAL = "piece.json"
VERSION = 1
KEY = re.compile("[0-9a-f]{32}")


def seal(folder: Path) -> None:
    (folder / SEAL).write_text(json.dumps({"ppiaudit_piece": VERSION, "crc32": _checksums(folder)}))


def is_whole(folder: Path) -> bool:
    """Whether it has the very files that it was sealed with."""
    try:
        return bool(
            json.loads((folder / SEAL).read_bytes()) == {"ppiaudit_piece": VERSION, "crc32": _checksums(folder)}
        )
    except (OSError, ValueError):
        return False


def put_in_place(staging: Path, piece: Piece) -> None:
    seal(staging)
    piece.path.parent.mkdir(exist_ok=True)
    try:
        staging.rename(piece.path)
    except OSError:
        if not piece.path.exists():  # otherwise another task has just stored the same piece
            raise


@dataclass(frozen=True)
class Pruned:
    pieces: int
    size: int
    kept: int


class Store:
    """`earlier` is a store that is read and never changed, as in a dry run."""

    def __init__(self, root: Path, *, earlier: Path | None = None) -> None:
        self.root, self.earlier = root.absolute(), earlier
        self.run_id = uuid.uuid4().hex
        self.workspace = self.root / "unfinished" / self.run_id

    @contextmanager
    def in_use(self) -> Iterator["Store"]:
        """Keeps pruning off, and gives the run a workspace. The operating system frees the lock if the run dies."""
        try:
            self.workspace.parent.mkdir(parents=True, exist_ok=True)
            with self._gate():
                self._clear_dead_runs()
                held = FileLock(self.workspace.with_suffix(".lock")).acquire()
                self.workspace.mkdir()
        except (PermissionError, NotADirectoryError, FileExistsError) as error:
            raise InputError(f"{self.root} cannot be used as the store: {error.strerror}. Choose another.") from None
        try:
            with held:
                yield self
        finally:
            with suppress(OSError), self._gate():
                self._clear_dead_runs()

    def find(self, name: str, key: str) -> tuple[Piece, bool, bool]:
        """The piece, whether it is whole, and whether it was found damaged. A damaged one is removed."""
        if self.earlier and is_whole(self.earlier / name / key):
            return Piece(self.earlier.absolute() / name / key), True, False
        piece = Piece(self.root / name / key)
        if not piece.path.exists():
            return piece, False, False
        if is_whole(piece.path):
            return piece, True, False
        self.discard(piece.path)
        return piece, False, True

    def discard(self, folder: Path) -> None:
        """Renamed first, so that no half-deleted piece is ever seen."""
        with suppress(FileNotFoundError):
            shutil.rmtree(folder.rename(self.workspace / uuid.uuid4().hex))

    def record_use(self, run: Path, pieces: Iterable[Piece]) -> None:
        # The path is relative so that a result folder can be moved together with its store.
        used = sorted(f"{piece.path.parent.name}/{piece.key}" for piece in pieces)
        record = {"ppiaudit_use": VERSION, "run": os.path.relpath(run.resolve(), self.root.resolve()), "pieces": used}
        (aside := self.workspace / "use.json").write_text(json.dumps(record))
        (self.root / "used-by").mkdir(exist_ok=True)
        aside.replace(self.root / "used-by" / f"{self.run_id}.json")

    def prune(self, *, forgotten_runs: Iterable[Path] = (), dry_run: bool = False) -> Pruned:
        """Delete the pieces of no run whose folder still exists, and is not among `forgotten_runs`."""
        if not (self.root / "unfinished").is_dir():
            raise InputError(f"{self.root} is not a ppiaudit store. Give a result folder, or its --store.")
        with self._gate():
            if self._clear_dead_runs():
                raise InputError(f"A run is using {self.root}. Prune it when that has ended.")
            forgotten, used = {run.resolve() for run in forgotten_runs}, set()
            for path in self.root.glob("used-by/*.json"):
                record = json.loads(path.read_bytes())
                if (run := (self.root.resolve() / record["run"]).resolve()).exists() and run not in forgotten:
                    used.update(record["pieces"])
                elif not dry_run:
                    path.unlink()
            pieces = [path.parent for path in self.root.glob(f"*/*/{SEAL}") if KEY.fullmatch(path.parent.name)]
            unused = [piece for piece in pieces if f"{piece.parent.name}/{piece.name}" not in used]
            size = sum(file.stat().st_size for piece in unused for file in piece.rglob("*") if file.is_file())
            for piece in [] if dry_run else unused:
                shutil.rmtree(piece)
        return Pruned(len(unused), size, len(pieces) - len(unused))

    def _gate(self) -> FileLock:
        return FileLock(self.root / ".ppiaudit-store.lock")

    def _clear_dead_runs(self) -> int:
        """Delete the workspaces that nobody holds, and return how many are held."""
        alive = 0
        for run_id in {path.stem for path in self.workspace.parent.iterdir() if KEY.fullmatch(path.stem)}:
            lock = self.workspace.with_name(f"{run_id}.lock")
            try:
                with FileLock(lock).acquire(blocking=False):
                    shutil.rmtree(lock.with_suffix(""), ignore_errors=True)
                lock.unlink(missing_ok=True)
            except Timeout:
                alive += 1
        return alive


def _checksums(folder: Path) -> dict[str, int]:
    checksums = {}
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path != folder / SEAL:
            checksum = 0
            with path.open("rb") as file:
                while block := file.read(2**22):
                    checksum = zlib.crc32(block, checksum)
            checksums[path.relative_to(folder).as_posix()] = checksum
    return checksums
