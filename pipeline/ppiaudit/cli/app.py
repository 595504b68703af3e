"""The `ppiaudit` command and its exit status: 0 done, 2 bad input or options, 1 anything else."""

import signal
import sys
import traceback
from pathlib import Path
from typing import Annotated

from pydantic import ValidationError
from typer import Exit, Option, Typer

import ppiaudit
from ppiaudit.cli import options, pairs, residues, study, terminal
from ppiaudit.cli.progress import terminal_progress
from ppiaudit.errors import InputError, RunError
from ppiaudit.jobs.locations import without_secrets
from ppiaudit.jobs.study import describe

app = Typer(
    help=ppiaudit.__doc__,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(pairs.app, name="pairs")
app.add_typer(residues.app, name="residues")
for command in (study.run, study.compare, study.prune):
    app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        terminal.stdout.print(f"ppiaudit {ppiaudit.__version__}")
        raise Exit


@app.callback()
def _root(
    version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


@app.command()
def demo(
    out: options.OutFolder = Path("ppiaudit-demo"),
    seed: options.Seed = 0,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
) -> None:
    """See on synthetic data how hubs inflate a pair predictor, and how residue predictors confuse partners."""
    from ppiaudit.flows.demo import prepare_pair_demo, prepare_residue_demo
    from ppiaudit.flows.runner import Runner

    with Runner(workers=workers, scheduler=scheduler, progress=terminal_progress()) as runner:
        terminal.stdout.print("Pairs: a synthetic network with hubs and a planted sequence signal", style="bold")
        runner.run(prepare_pair_demo(out, seed=seed), out)
        terminal.stdout.print("\nResidues: synthetic binding sites and three synthetic predictors", style="bold")
        runner.run(prepare_residue_demo(out, seed=seed), out / "residues")


def main() -> None:
    # Schedulers stop a job with SIGTERM. Unwinding, as for Ctrl-C, stops the workers and cancels Slurm jobs.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app(prog_name="ppiaudit")
    except ExceptionGroup as group:
        sys.exit(min([_report(error) for error in group.exceptions]))
    except (ValidationError, InputError, RunError, OSError) as error:
        sys.exit(_report(error))


def _report(error: Exception) -> int:
    """Print an error, and return its exit status."""
    if isinstance(error, ValidationError):
        message = " ".join(f"{describe(problem)}." for problem in error.errors())
    elif isinstance(error, InputError | RunError):
        message = str(error)
    elif isinstance(error, OSError):
        message = f"{error}. Earlier results are untouched."
    else:
        message = "".join(traceback.format_exception(error))
    notes = getattr(error, "__notes__", [])
    terminal.stderr.print(without_secrets(" ".join(["Error:", *notes, message])), style="red")
    return 2 if isinstance(error, InputError | ValidationError) else 1
