"""`ppiaudit pairs ...`. Heavy libraries are imported inside the commands, so that help is instant."""

from pathlib import Path
from typing import Annotated, get_args

from typer import Option, Typer

from ppiaudit.cli import options, terminal
from ppiaudit.cli.options import SAMPLING
from ppiaudit.cli.progress import terminal_progress
from ppiaudit.cli.running import defaults_of, job_from, run_command
from ppiaudit.jobs.pairs import EvaluateJob, NegativesJob
from ppiaudit.omissions import counted
from ppiaudit.pairs.models import MODELS
from ppiaudit.pairs.samples import Method

app = Typer(help="Do two proteins interact? Evaluate predictors of that, and draw negatives.", no_args_is_help=True)

METHODS = ", ".join(get_args(Method))
MODELS_PANEL = "Models"
DEFAULT = defaults_of(NegativesJob) | defaults_of(EvaluateJob)


@app.command()
def evaluate(
    interactions: options.Interactions,
    sequences: Annotated[str, Option(metavar="FASTA", help="The proteins' sequences.")],
    out: options.OutFolder,
    avoid: options.Avoid = None,
    name: options.Name = DEFAULT["name"],
    model: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help=f"One of {', '.join(MODELS)}. Give it once per model. The degree and degree-pair controls always run.",
            show_default=", ".join(DEFAULT["model"]),
            rich_help_panel=MODELS_PANEL,
        ),
    ] = None,
    domains: Annotated[
        str | None,
        Option(
            metavar="FILE",
            help="For pfam: a protein-to-domain table, or a .hmm library to scan.",
            rich_help_panel=MODELS_PANEL,
        ),
    ] = None,
    domain_weight: Annotated[
        str, Option(metavar="NAME", help="For pfam: count, binary, score or evalue.", rich_help_panel=MODELS_PANEL)
    ] = DEFAULT["domain_weight"],
    solver: Annotated[
        str, Option(metavar="NAME", help="compiled, or svc for scikit-learn's.", rich_help_panel=MODELS_PANEL)
    ] = DEFAULT["solver"],
    max_passes: Annotated[
        int, Option(metavar="N", help="The solver's limit, in updates per pair.", rich_help_panel=MODELS_PANEL)
    ] = DEFAULT["max_passes"],
    negatives: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help=f"One of {METHODS}. Give it once per protocol.",
            show_default=", ".join(DEFAULT["negatives"]),
            rich_help_panel=SAMPLING,
        ),
    ] = None,
    null: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="Add a null control: rewired (network) or permuted (sequences).",
            rich_help_panel=SAMPLING,
        ),
    ] = None,
    folds: options.Folds = DEFAULT["folds"],
    repeats: Annotated[
        int,
        Option(metavar="N", help="Cross-validations per subset, each with new negatives.", rich_help_panel=SAMPLING),
    ] = DEFAULT["repeats"],
    subsets: Annotated[
        int | None,
        Option(metavar="N", help="Evaluate N random subsets, not the whole network.", rich_help_panel=SAMPLING),
    ] = None,
    subset_proteins: Annotated[
        int | None,
        Option(metavar="N", help="A subset is every interaction of N random proteins.", rich_help_panel=SAMPLING),
    ] = None,
    subset_pairs: Annotated[
        int | None, Option(metavar="N", help="Or of as many as it takes to reach N pairs.", rich_help_panel=SAMPLING)
    ] = None,
    ratio: options.Ratio = DEFAULT["ratio"],
    seed: options.Seed = DEFAULT["seed"],
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    wait: options.Wait = None,
    store: options.Store = None,
    performance_report: options.PerformanceReport = None,
) -> None:
    """Cross-validate sequence models beside hub controls, under each kind of negatives."""
    run_command(EvaluateJob, locals())


@app.command()
def negatives(
    interactions: options.Interactions,
    out: Annotated[Path, Option(metavar="FILE", help="Tab-separated file for the negatives.")],
    method: Annotated[str, Option(metavar="NAME", help=f"One of {METHODS}.")] = DEFAULT["method"],
    avoid: options.Avoid = None,
    folds: options.Folds = DEFAULT["folds"],
    ratio: options.Ratio = DEFAULT["ratio"],
    seed: options.Seed = DEFAULT["seed"],
) -> None:
    """Draw non-interacting pairs, by default with every protein as often as in the interactions."""
    job = job_from(NegativesJob, locals())
    from ppiaudit.flows.pairs.negatives import write_negatives

    drawn = write_negatives(job, out, terminal_progress())
    terminal.show_omissions(drawn.omissions)
    terminal.stdout.print(
        f"{counted(drawn.negatives, f'{method} negatives')} for {counted(drawn.positives, 'positives')}: {out}"
    )
    if drawn.folds_file:
        terminal.stdout.print(f"They are balanced within these folds, so train and test on them: {drawn.folds_file}")
