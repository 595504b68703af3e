"""The `ppiaudit` command and its exit status: 0 done, 2 bad input or options, 1 anything else."""

import sys
from pathlib import Path
from typing import Annotated, NoReturn

from pydantic import ValidationError
from typer import Exit, Option, Typer

import ppiaudit
from ppiaudit.cli import options, pairs, residues, terminal
from ppiaudit.errors import InputError, RunError

app = Typer(
    help=ppiaudit.__doc__,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(pairs.app, name="pairs")
app.add_typer(residues.app, name="residues")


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

    with Runner(workers=workers, scheduler=scheduler, progress=terminal.TerminalProgress()) as runner:
        terminal.stdout.print("Pairs: a synthetic network with hubs and a planted sequence signal", style="bold")
        runner.run(prepare_pair_demo(out, seed=seed), out)
        terminal.stdout.print("\nResidues: synthetic binding sites and three synthetic predictors", style="bold")
        runner.run(prepare_residue_demo(out, seed=seed), out / "residues")


def main() -> None:
    try:
        app(prog_name="ppiaudit")
    except ValidationError as error:
        _fail(_as_option_error(error), 2)
    except InputError as error:
        _fail(str(error), 2)
    except (RunError, OSError) as error:
        _fail(str(error), 1)


def _as_option_error(error: ValidationError) -> str:
    first = error.errors()[0]
    if first["type"] == "value_error":
        return f"{first['ctx']['error']}."
    return f"--{str(first['loc'][0]).replace('_', '-')} is {first['input']!r}: {first['msg'].removeprefix('Input ')}."


def _fail(message: str, status: int) -> NoReturn:
    terminal.stderr.print(f"Error: {message}", style="red")
    sys.exit(status)
