"""What runs on a worker. Dask repeats the tasks of a worker that dies, finished or not, so each is safe to repeat."""

import socket
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from threadpoolctl import threadpool_limits

from ppiaudit.errors import ClusterError
from ppiaudit.store.keys import HashedFile, Piece, code_version
from ppiaudit.store.pieces import put_in_place

Write = Callable[[Path], None]


@dataclass(frozen=True)
class Work:
    """One task's share of a piece. Tasks that write a piece together have a `shared` folder; one of them `finishes`."""

    piece: Piece
    write: Write
    files: Sequence[HashedFile]
    workspace: Path
    code: str
    shared: Path | None = None
    finishes: bool = True

    def __call__(self, *finished: None) -> None:
        if self.code != code_version():
            raise ClusterError(other_version(socket.gethostname()))
        for path in (self.workspace, *(file.path for file in self.files)):
            if not path.exists():
                raise ClusterError(cannot_see(socket.gethostname(), path))
        if self.piece.path.exists():
            return
        folder = self.shared or self.workspace / uuid.uuid4().hex
        folder.mkdir(exist_ok=True)
        # Parallelism is Dask's. One thread also keeps sums in one order, so results cannot depend on the worker.
        with threadpool_limits(1):
            self.write(folder)
        if self.finishes:
            for file in self.files:
                file.check_unchanged()
            put_in_place(folder, self.piece)


def other_version(where: str) -> str:
    return (
        f"{where} lacks this version of ppiaudit, or of a library that it computes with. Install the same environment "
        "on the scheduler and on every worker."
    )


def cannot_see(worker: str, path: Path) -> str:
    return f"The worker {worker} cannot use {path}. Keep inputs and output on a shared file system."
