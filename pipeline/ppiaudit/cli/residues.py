"""`ppiaudit residues ...`."""

from typing import Annotated

from typer import Argument, Option, Typer

from ppiaudit.cli import options
from ppiaudit.cli.running import defaults_of, run_command
from ppiaudit.jobs.residues import AssessJob, BuildJob
from ppiaudit.residues.tracks import PARTNERS

app = Typer(help="Which residues bind? Assess predictors of that, and build benchmarks.", no_args_is_help=True)

ASSESS, BUILD = defaults_of(AssessJob), defaults_of(BuildJob)
LABELLING, THINNING = "Labelling", "Thinning"


@app.command()
def assess(
    labels: Annotated[
        list[str], Option(metavar="[PARTNER=]FILE", help="A three-line file or a long table. Give it once per file.")
    ],
    out: options.OutFolder,
    predictions: Annotated[
        list[str] | None,
        Option(
            metavar="[NAME=]PATH", help="A file of scores, or a folder with one per protein. Give it once per path."
        ),
    ] = None,
    target: Annotated[str, Option(metavar="PARTNER", help=f"What is predicted: {', '.join(PARTNERS)}.")] = ASSESS[
        "target"
    ],
    single_complex_labels: Annotated[
        str | None, Option(metavar="FILE", help="The target's labels from one complex per protein, for a second AUC.")
    ] = None,
    threshold: Annotated[
        float | None,
        Option(metavar="X", help="Call scores of X or more.", show_default="as many calls as binding residues"),
    ] = None,
    resamples: Annotated[
        int, Option(metavar="N", help="Resamples of the proteins, for intervals.", rich_help_panel=options.SAMPLING)
    ] = ASSESS["resamples"],
    seed: options.Seed = ASSESS["seed"],
    name: options.Name = ASSESS["name"],
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    wait: options.Wait = None,
    store: options.Store = None,
    performance_report: options.PerformanceReport = None,
) -> None:
    """Measure predictors of binding residues, and what they confuse with their target."""
    run_command(AssessJob, locals())


@app.command()
def build(
    structures: Annotated[
        list[str], Argument(metavar="STRUCTURES...", help="PDB or mmCIF files, folders of them, or BioLiP tables.")
    ],
    out: options.OutFolder,
    sequences: Annotated[
        str | None, Option(metavar="FASTA", help="Full sequences, by UniProt accession, to map the chains onto.")
    ] = None,
    unobserved: Annotated[
        str,
        Option(metavar="NAME", help="What unseen residues are: unannotated or non-binding.", rich_help_panel=LABELLING),
    ] = BUILD["unobserved"],
    single_complex: Annotated[
        bool,
        Option("--single-complex", help="Label each protein from one complex, not all.", rich_help_panel=LABELLING),
    ] = False,
    predicted: Annotated[
        bool, Option("--predicted", help="Take structures that name no experiment too.", rich_help_panel=LABELLING)
    ] = False,
    additives: Annotated[
        str | None,
        Option(
            metavar="FILE",
            help="Codes that are no ligands, one a line.",
            show_default="a built-in list",
            rich_help_panel=LABELLING,
        ),
    ] = None,
    training: Annotated[
        list[str] | None,
        Option(
            metavar="FILE",
            help="Drop homologues of this FASTA or three-line set. Give it once per file.",
            rich_help_panel=THINNING,
        ),
    ] = None,
    keep_redundant: Annotated[
        bool,
        Option("--keep-redundant", help="Keep proteins that are homologues of each other.", rich_help_panel=THINNING),
    ] = False,
    homology: Annotated[
        str,
        Option(
            metavar="NAME", help="mmseqs, pyhmmer, or auto for the first that is installed.", rich_help_panel=THINNING
        ),
    ] = BUILD["homology"],
    homology_table: Annotated[
        str | None, Option(metavar="FILE", help="Your own search, in BLAST's -outfmt 6.", rich_help_panel=THINNING)
    ] = None,
    sample: Annotated[
        int | None, Option(metavar="N", help="Keep N proteins at random.", rich_help_panel=THINNING)
    ] = None,
    seed: options.Seed = BUILD["seed"],
    name: options.Name = BUILD["name"],
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    wait: options.Wait = None,
    store: options.Store = None,
    performance_report: options.PerformanceReport = None,
) -> None:
    """Label binding residues from structures, merged over complexes and without redundancy."""
    run_command(BuildJob, locals())
