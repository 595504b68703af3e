"""A graph whose every result is a piece in the store. Tasks pass paths to each other, never data."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from ppiaudit.flows.tasks import Work, Write
from ppiaudit.store.keys import HashedFile, Piece, code_version, content_key
from ppiaudit.store.pieces import Store

Step = Callable[..., None]
Result = TypeVar("Result")
IDLE_WORKER_BYTES = 0.5e9


@dataclass(frozen=True)
class Stage:
    """A job yields one to wait for the pieces that it has added. A dry run stops at a `heavy` one."""

    name: str
    heavy: bool = False


Stages: TypeAlias = Generator[Stage, None, Result]


@dataclass(frozen=True)
class Memory:
    """What a task needs at its peak, and what to do if no worker has that."""

    size: float = IDLE_WORKER_BYTES
    remedy: str = "Give each worker more memory."


@dataclass(eq=False)
class Task:
    name: str
    work: Work
    after: Sequence["Task"]
    memory: Memory


@dataclass
class Plan:
    """What a stage needs: `tasks`, each after those it depends on, make the `computed` pieces."""

    tasks: dict[Task, None] = field(default_factory=dict)
    computed: set[Piece] = field(default_factory=set)
    reused: set[Piece] = field(default_factory=set)
    damaged: set[Piece] = field(default_factory=set)


class Graph:
    """Collects the pieces that a run's jobs need, with one set of tasks for each that the store lacks."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._makers: dict[Piece, list[Task]] = {}
        self._whole: dict[tuple[str, str], Piece] = {}
        self._plan = Plan()

    def add(self, name: str, step: Step, /, *, memory: Memory | None = None, **inputs: Any) -> Piece:
        """The piece that `step(folder, **inputs)` writes.

        `inputs` are JSON values, hashed files and other pieces. They make the key, so `step` reads nothing else.
        """
        piece, is_new = self._look_up(name, content_key(step.__name__, inputs))
        if is_new:
            work = self._work(piece, partial(step, **inputs), inputs)
            self._makers[piece] = [Task(name, work, self._makers_of(inputs), memory or Memory())]
        return self._planned(piece)

    def add_in_parts(self, name: str, begin: Step, parts: Sequence[Step], check: Step, **inputs: Any) -> Piece:
        """A piece that many tasks write: `begin(folder)`, each `part(folder, **inputs)`, then `check(folder)`."""
        piece, is_new = self._look_up(name, content_key(name, inputs))

        def task(role: str, write: Write, after: Sequence[Task]) -> Task:
            work = self._work(piece, write, inputs, shared=self.store.workspace / piece.key, finishes=role == "finish")
            return Task(f"{name}-{role}", work, after, Memory())

        if is_new:
            begun = task("begin", begin, self._makers_of(inputs))
            written = [task("block", partial(part, **inputs), [begun]) for part in parts]
            self._makers[piece] = [begun, *written, task("finish", check, written)]
        return self._planned(piece)

    def take_plan(self) -> Plan:
        """What was added since the last call."""
        plan, self._plan = self._plan, Plan()
        return plan

    def finished(self, task: Task) -> None:
        if task.work.finishes:
            piece = task.work.piece
            self._whole[piece.path.parent.name, piece.key] = piece
            self._makers.pop(piece, None)

    def abandon(self, tasks: Iterable[Task]) -> None:
        """Forget tasks that will not finish, so that a later need makes new ones."""
        for task in tasks:
            self._makers.pop(task.work.piece, None)

    def _look_up(self, name: str, key: str) -> tuple[Piece, bool]:
        if piece := self._whole.get((name, key)):
            return piece, False
        if (piece := Piece(self.store.root / name / key)) in self._makers:
            return piece, False
        piece, is_whole, was_damaged = self.store.find(name, key)
        if is_whole:
            self._whole[name, key] = piece
        if was_damaged:
            self._plan.damaged.add(piece)
        return piece, not is_whole

    def _planned(self, piece: Piece) -> Piece:
        (self._plan.computed if piece in self._makers else self._plan.reused).add(piece)
        self._plan.tasks |= dict.fromkeys(self._makers.get(piece, []))
        return piece

    def _makers_of(self, inputs: dict[str, Any]) -> list[Task]:
        return [self._makers[piece][-1] for piece in _among(inputs, Piece) if piece in self._makers]

    def _work(self, piece: Piece, write: Callable[[Path], None], inputs: dict[str, Any], **sharing: Any) -> Work:
        return Work(piece, write, list(_among(inputs, HashedFile)), self.store.workspace, code_version(), **sharing)


def _among(value: object, kind: type) -> Iterator[Any]:
    if isinstance(value, kind):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _among(item, kind)
