"""A Dask graph whose every result is a piece in the store. Tasks pass paths to each other, never data."""

import shutil
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import dask
from dask.delayed import Delayed
from dask.utils import key_split
from distributed import KilledWorker, as_completed
from threadpoolctl import threadpool_limits

from ppiaudit.errors import InputError, RunError
from ppiaudit.flows.cluster import Cluster
from ppiaudit.flows.progress import Progress
from ppiaudit.store.keys import HashedFile, Piece, content_key

Step = Callable[..., None]


@dataclass(frozen=True)
class Memory:
    """What a task needs at its peak, and what to do if no worker has that."""

    size: float
    remedy: str


class Graph:
    """Collects the pieces that a run needs, and computes those that the store lacks."""

    def __init__(self, store: Path, cluster: Cluster, progress: Progress) -> None:
        self.store, self.cluster, self.progress = store.absolute(), cluster, progress
        self.run_id = uuid.uuid4().hex[:12]
        self.unfinished = self.store / "unfinished" / self.run_id
        self.stages: list[dict[str, Any]] = []
        self._clear()

    def add(self, name: str, step: Step, /, *, memory: Memory | None = None, **inputs: Any) -> Piece:
        """The piece that `step(folder, **inputs)` writes.

        `inputs` are JSON values, hashed files and other pieces. They make the key, so `step` reads nothing else.
        """
        piece = Piece(self.store / name / content_key(step.__name__, inputs))
        if self._is_needed(piece):
            work = partial(step, self._staging(piece), **inputs)
            finish = partial(_finish, self._staging(piece), piece, inputs)
            self._makers[piece] = self._task(name, [partial(_begin, self._staging(piece)), work, finish], inputs)
            self._memory += [memory] if memory else []
        return piece

    def add_in_parts(self, name: str, begin: Step, parts: Sequence[Step], check: Step, **inputs: Any) -> Piece:
        """A piece that many tasks write: `begin(folder)`, each `part(folder, **inputs)`, then `check(folder)`."""
        piece = Piece(self.store / name / content_key(name, inputs))
        if self._is_needed(piece):
            staging = self._staging(piece)
            begun = self._task(f"{name}-begin", [partial(_begin, staging), partial(begin, staging)], inputs)
            written = [self._task(f"{name}-block", [partial(part, staging, **inputs)], {}, [begun]) for part in parts]
            finish = [partial(check, staging), partial(_finish, staging, piece, inputs)]
            self._makers[piece] = self._task(f"{name}-finish", finish, {}, written)
        return piece

    def compute(self, stage: str) -> None:
        """Run everything added since the last call. The first error ends it."""
        started = time.perf_counter()
        if self._tasks:
            self._refuse_what_cannot_fit()
        self.progress.stage_started(stage, len(self._tasks), len(self._reused))
        try:
            if self._tasks:
                self._run()
        finally:
            self.progress.stage_ended()
        seconds = round(time.perf_counter() - started, 2)
        self.stages.append(
            {"stage": stage, "computed": len(self._makers), "reused": len(self._reused), "seconds": seconds}
        )
        self._clear()

    def discard_unfinished(self) -> None:
        shutil.rmtree(self.unfinished, ignore_errors=True)

    def _clear(self) -> None:
        self._tasks: list[Delayed] = []
        self._makers: dict[Piece, Delayed] = {}
        self._reused: set[Piece] = set()
        self._memory: list[Memory] = []

    def _is_needed(self, piece: Piece) -> bool:
        if piece in self._makers:
            return False
        if piece.path.exists():
            self._reused.add(piece)
            return False
        return True

    def _staging(self, piece: Piece) -> Path:
        return self.unfinished / piece.key

    def _task(self, name: str, calls: Sequence[Step], inputs: dict[str, Any], after: Sequence[Delayed] = ()) -> Delayed:
        needed = [self._makers[piece] for piece in _among(inputs, Piece) if piece in self._makers]
        key = (name, self.run_id, len(self.stages), len(self._tasks))
        task: Delayed = dask.delayed(partial(_run_calls, calls), name=name)(*needed, *after, dask_key_name=key)
        self._tasks.append(task)
        return task

    def _refuse_what_cannot_fit(self) -> None:
        available = self.cluster.memory_per_task()
        for need in self._memory:
            if need.size > available:
                raise InputError(
                    f"A task needs about {need.size / 1e9:.1f} GB, but a worker has {available / 1e9:.1f} GB. "
                    f"{need.remedy}"
                )

    def _run(self) -> None:
        client = self.cluster.client
        futures = client.compute(self._tasks, optimize_graph=False)
        try:
            for future in as_completed(futures, loop=client.loop):
                future.result()
                self.progress.task_finished()
        except KilledWorker as error:
            raise RunError(
                f"The task {key_split(error.task)} kept killing its worker, most likely for lack of memory. "
                "Use fewer workers or smaller subsets."
            ) from None
        finally:
            client.cancel(futures)


def _among(value: object, kind: type) -> Iterator[Any]:
    if isinstance(value, kind):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _among(item, kind)


def _run_calls(calls: Sequence[Step], *finished: None) -> None:
    # Parallelism is Dask's. One thread also keeps sums in one order, so results cannot depend on the worker.
    with threadpool_limits(1):
        for call in calls:
            call()


def _begin(staging: Path) -> None:
    shutil.rmtree(staging, ignore_errors=True)  # left by a worker that died in this task
    staging.mkdir(parents=True)


def _finish(staging: Path, piece: Piece, inputs: dict[str, Any]) -> None:
    for file in _among(inputs, HashedFile):
        file.check_unchanged()
    piece.path.parent.mkdir(exist_ok=True)
    try:
        staging.rename(piece.path)
    except OSError:
        if not piece.path.exists():  # otherwise another run has just stored the same piece
            raise
