"""Results on standard output; warnings and errors on standard error."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table

from ppiaudit.omissions import Omission

if TYPE_CHECKING:
    from ppiaudit.report.page import Page

MOST_OMISSIONS = 8

# Ids and paths are the user's text, so nothing is read as markup.
stdout = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
stderr = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)


def show_page(page: "Page", omissions: Sequence[Omission], report: Path) -> None:
    for rows in page.headlines:
        show_table(rows)
    stdout.print("\n".join(page.finding) + "\n", soft_wrap=not stdout.is_terminal)
    for caution in page.cautions:
        stderr.print(f"Warning: {caution}", style="yellow")
    show_omissions(omissions[:MOST_OMISSIONS])
    if len(omissions) > MOST_OMISSIONS:
        stderr.print(f"The report lists {len(omissions) - MOST_OMISSIONS} more.")
    if page.changes:
        stdout.print(page.changes.sentence())
    stdout.print(f"Report: {report}", style="bold")


def show_table(rows: Sequence[Sequence[str]]) -> None:
    """The first row is the header. A narrow terminal folds cells, and a log has no width."""
    table = Table(box=box.SIMPLE_HEAD)
    for title in rows[0]:
        table.add_column(title, overflow="fold")
    for row in rows[1:]:
        table.add_row(*row)
    (stdout if stdout.is_terminal else Console(markup=False, emoji=False, highlight=False, width=1000)).print(table)


def show_omissions(omissions: Sequence[Omission]) -> None:
    for omission in omissions:
        stderr.print(f"Left out of {omission}")
