"""What a run shows on the terminal. Results go to standard output; progress and errors to standard error."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import rich.progress
from rich import box
from rich.console import Console
from rich.table import Table

from ppiaudit.flows.progress import Progress
from ppiaudit.omissions import Omission, counted

if TYPE_CHECKING:
    from ppiaudit.report.page import Page

MOST_OMISSIONS = 8

# Ids and paths are the user's text, so nothing is read as markup.
stdout = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
stderr = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)


class TerminalProgress(Progress):
    """A bar per stage, or a line where there is no terminal."""

    def cluster_ready(self, workers: int, dashboard: str) -> None:
        stderr.print(f"{counted(workers, 'workers')}. Dashboard: {dashboard}")

    def stage_started(self, name: str, tasks: int, reused: int) -> None:
        self.bar = rich.progress.Progress(
            rich.progress.TextColumn("{task.description:<18}"),
            rich.progress.BarColumn(),
            rich.progress.MofNCompleteColumn(),
            rich.progress.TimeElapsedColumn(),
            console=stderr,
        )
        self.task = self.bar.add_task(name, total=tasks)
        if not tasks:
            stderr.print(f"{name}: all {counted(reused, 'pieces')} reused")
        elif stderr.is_terminal:
            self.bar.start()
        else:
            stderr.print(f"{name}: {counted(tasks, 'tasks')}, {counted(reused, 'pieces')} reused")

    def task_finished(self) -> None:
        self.bar.advance(self.task)

    def stage_ended(self) -> None:
        if self.bar.live.is_started:
            self.bar.stop()

    def job_finished(self, page: "Page", omissions: Sequence[Omission], report: Path) -> None:
        for header, *rows in page.headlines:
            table = Table(*header, box=box.SIMPLE_HEAD)
            for row in rows:
                table.add_row(*row)
            stdout.print(table)
        stdout.print("\n".join(page.finding) + "\n", soft_wrap=False)
        for caution in page.cautions:
            stderr.print(f"Warning: {caution}", style="yellow")
        show_omissions(omissions[:MOST_OMISSIONS])
        if len(omissions) > MOST_OMISSIONS:
            stderr.print(f"The report lists {len(omissions) - MOST_OMISSIONS} more.")
        stdout.print(f"Report: {report}", style="bold")


def show_omissions(omissions: Sequence[Omission]) -> None:
    for omission in omissions:
        stderr.print(f"Left out of {omission}")
