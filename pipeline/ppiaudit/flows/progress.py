"""How a run tells its caller what it is doing."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ppiaudit.omissions import Omission

if TYPE_CHECKING:
    from ppiaudit.report.page import Page


class Progress:
    """Hears nothing. Subclass it to show a run's progress. Stages of several jobs can be under way at once."""

    def note(self, text: str) -> None:
        pass

    @contextmanager
    def downloading(self, url: str, size: int | None) -> Iterator[Callable[[int], None]]:
        """Gives a function that is told of each further number of bytes."""
        yield lambda received: None

    def stage_started(self, stage: str, tasks: int, reused: int, damaged: int) -> None:
        """A stage with no tasks ends here too."""

    def task_finished(self, stage: str) -> None:
        pass

    def stage_ended(self, stage: str, *, finished: bool) -> None:
        pass

    def run_finished(self, page: "Page", omissions: Sequence[Omission], report: Path) -> None:
        pass
