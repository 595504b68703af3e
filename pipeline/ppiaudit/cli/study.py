"""`ppiaudit run`, `compare` and `prune`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from ppiaudit.cli import options, terminal
from ppiaudit.cli.progress import terminal_progress
from ppiaudit.jobs.study import read_study
from ppiaudit.omissions import counted

if TYPE_CHECKING:
    from ppiaudit.flows.executor import JobRun
    from ppiaudit.report.changes import Changes, Move

MOST_MOVES = 20
DECIDING = ("Finding domains", "Reading structures")

Tolerance = Annotated[
    float | None, Option(min=0, metavar="X", help="Exit with 1 if a measure has moved by more than X, or is lost.")
]
Metrics = Annotated[
    list[str] | None, Option(metavar="NAME", help="Hold only this metric to the tolerance. Give it once per metric.")
]


def run(
    study: Annotated[Path, Argument(metavar="STUDY.toml", help="The jobs, and where to run them.")],
    out: options.OutFolder,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show what is stored, what would run and its memory. Write nothing.")
    ] = False,
    tolerance: Tolerance = None,
    metric: Metrics = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    wait: options.Wait = None,
    store: options.Store = None,
    performance_report: options.PerformanceReport = None,
) -> None:
    """Run a study's jobs together, into one summary and one report."""
    described = read_study(study)
    from ppiaudit.flows.runner import Runner, run_study

    if dry_run:
        with Runner(workers=workers, store=store, progress=terminal_progress()) as runner:
            planned = runner.plan(described, out)
        _show_plan(planned)
        if errors := [job.error for job in planned.values() if job.error]:
            raise ExceptionGroup("Jobs would fail", errors)
        return
    where = {"workers": workers, "scheduler": scheduler, "wait": wait, "performance_report": performance_report}
    done = run_study(described, out, store=store, progress=terminal_progress(), **where)
    if done.failed:
        raise ExceptionGroup("Jobs failed", list(done.failed.values()))
    if done.changes:
        _hold_to_tolerance(done.changes, tolerance, metric)


def compare(
    before: Annotated[Path, Argument(metavar="DIR_A", help="A result folder, or a run under its runs/.")],
    after: Annotated[Path, Argument(metavar="DIR_B", help="The one to set against it.")],
    tolerance: Tolerance = None,
    metric: Metrics = None,
) -> None:
    """Show which inputs and which measures moved between two runs."""
    from ppiaudit.report.changes import compare
    from ppiaudit.report.results import Results

    changes = compare(Results(before), Results(after))
    terminal.stdout.print("\n".join([changes.sentence(), *changes.causes]))
    _show_moves([move for move in changes.moves if not metric or move.metric in metric])
    _hold_to_tolerance(changes, tolerance, metric)


def prune(
    folder: Annotated[Path, Argument(metavar="DIR", help="A result folder.")],
    keep: Annotated[
        int | None, Option(min=1, metavar="N", help="First delete all but its latest N runs.", show_default="keep all")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Say what would go, and delete nothing.")] = False,
    store: options.Store = None,
) -> None:
    """Delete the stored pieces that no kept run uses."""
    from ppiaudit.store.pieces import Store
    from ppiaudit.store.results import delete_runs, kept_runs

    old_runs = kept_runs(folder)[:-keep] if keep else []
    pruned = Store(store or folder / "store").prune(forgotten_runs=old_runs, dry_run=dry_run)
    if not dry_run:
        delete_runs(old_runs)
    gone = f"{counted(len(old_runs), 'runs')} and {counted(pruned.pieces, 'pieces')} ({pruned.size / 1e6:,.1f} MB)"
    terminal.stdout.print(
        f"{'Would delete' if dry_run else 'Deleted'} {gone}, leaving {counted(pruned.kept, 'pieces')}."
    )


def _show_plan(planned: dict[str, "JobRun"]) -> None:
    rows = [["Job", "Stage", "Stored", "To run", "GB a task"]]
    for name, job in planned.items():
        for stage in job.stages:
            tasks = "\n".join(f"{count:,} × {task}" for task, count in stage["tasks"].items()) or "nothing"
            memory = f"{stage['bytes_per_task'] / 1e9:.1f}" if stage["tasks"] else ""
            rows.append([name, stage["stage"], f"{stage['reused']:,}", tasks, memory])
    terminal.show_table(rows)
    if any(job.stages and job.stages[-1]["tasks"] and job.stages[-1]["stage"] in DECIDING for job in planned.values()):
        terminal.stdout.print(
            "A stage that follows a domain scan or the reading of structures is planned only after it."
        )


def _show_moves(moves: list["Move"]) -> None:
    if moves:
        header = ["Job", "Model", "Negatives", "Stratum", "Metric", "Before", "After", "Change"]
        terminal.show_table([header, *(move.cells() for move in moves[:MOST_MOVES])])
    if len(moves) > MOST_MOVES:
        terminal.stdout.print(f"And {len(moves) - MOST_MOVES:,} more; --metric narrows the list.")


def _hold_to_tolerance(changes: "Changes", tolerance: float | None, metrics: list[str] | None) -> None:
    beyond = changes.beyond(math.inf if tolerance is None else tolerance, metrics or ())
    if tolerance is not None and beyond:
        worst = " ".join(filter(None, max(beyond, key=lambda move: move.size).cells()))
        terminal.stderr.print(
            f"{counted(len(beyond), 'measures')} moved by more than {tolerance}. The furthest: {worst}"
        )
        raise Exit(1)
