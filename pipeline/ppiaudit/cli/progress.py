"""A run's progress: bars on a terminal, and timed lines in a log."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import rich.progress

from ppiaudit.cli.terminal import show_page, stderr
from ppiaudit.flows.progress import Progress
from ppiaudit.omissions import Omission, counted

if TYPE_CHECKING:
    from ppiaudit.report.page import Page

SECONDS_BETWEEN_LINES = 30


def terminal_progress() -> Progress:
    return Bars() if stderr.is_terminal else LogLines()


class Shown(Progress):
    """Subclasses show counts towards a total under a label."""

    def begin(self, label: str, total: int | None, unit: str) -> None:
        raise NotImplementedError

    def advance(self, label: str, amount: int) -> None:
        raise NotImplementedError

    @contextmanager
    def downloading(self, url: str, size: int | None) -> Iterator[Callable[[int], None]]:
        self.note(f"Downloading {url}")
        self.begin("Download", size, "bytes")
        finished = False
        try:
            yield lambda received: self.advance("Download", received)
            finished = True
        finally:
            self.stage_ended("Download", finished=finished)

    def stage_started(self, stage: str, tasks: int, reused: int, damaged: int) -> None:
        if damaged:
            self.note(f"{stage}: found {counted(damaged, 'damaged pieces')} in the store, to be computed again")
        if tasks:
            self.begin(stage, tasks, "tasks")
        else:
            self.note(f"{stage}: {counted(reused, 'pieces')} stored, nothing to run")

    def task_finished(self, stage: str) -> None:
        self.advance(stage, 1)

    def run_finished(self, page: "Page", omissions: Sequence[Omission], report: Path) -> None:
        show_page(page, omissions, report)


@dataclass
class _Count:
    total: int | None
    unit: str
    done: int = 0
    began: float = field(default_factory=time.monotonic)
    last_line: float = field(default_factory=time.monotonic)


class LogLines(Shown):
    def __init__(self) -> None:
        self.counts: dict[str, _Count] = {}

    def note(self, text: str) -> None:
        stderr.print(f"{time.strftime('%H:%M:%S')} {text}")

    def begin(self, label: str, total: int | None, unit: str) -> None:
        self.counts[label] = _Count(total, unit)
        self.note(f"{label}: {counted(total, unit) if total else 'started'}")

    def advance(self, label: str, amount: int) -> None:
        count = self.counts[label]
        count.done += amount
        if time.monotonic() - count.last_line > SECONDS_BETWEEN_LINES:
            count.last_line = time.monotonic()
            self.note(f"{label}: {count.done:,}{f' of {count.total:,}' if count.total else ''} {count.unit} done")

    def stage_ended(self, stage: str, *, finished: bool) -> None:
        seconds = time.monotonic() - self.counts.pop(stage).began
        self.note(f"{stage}: {'done' if finished else 'stopped'} after {seconds:.0f} s")


class Bars(Shown):
    def __init__(self) -> None:
        self.open: dict[str, rich.progress.TaskID] = {}

    def note(self, text: str) -> None:
        stderr.print(text)

    def begin(self, label: str, total: int | None, unit: str) -> None:
        if not self.open:
            self.bars = rich.progress.Progress(
                rich.progress.TextColumn("{task.description:<18}", markup=False),
                rich.progress.BarColumn(),
                rich.progress.MofNCompleteColumn(),
                rich.progress.TimeElapsedColumn(),
                console=stderr,
            )
            self.bars.start()
        self.open[label] = self.bars.add_task(label, total=total)

    def advance(self, label: str, amount: int) -> None:
        self.bars.advance(self.open[label], amount)

    def stage_ended(self, stage: str, *, finished: bool) -> None:
        self.bars.stop_task(self.open.pop(stage))
        if not self.open:
            self.bars.stop()
