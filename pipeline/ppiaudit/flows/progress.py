"""How a run tells its caller what it is doing."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ppiaudit.omissions import Omission

if TYPE_CHECKING:
    from ppiaudit.report.page import Page


class Progress:
    """Hears nothing. Subclass it to show a run's progress."""

    def cluster_ready(self, workers: int, dashboard: str) -> None:
        pass

    def stage_started(self, name: str, tasks: int, reused: int) -> None:
        pass

    def task_finished(self) -> None:
        pass

    def stage_ended(self) -> None:
        pass

    def job_finished(self, page: "Page", omissions: Sequence[Omission], report: Path) -> None:
        pass
