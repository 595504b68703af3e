"""Options that several commands share, each declared once."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

RUNNING = "Running"
SAMPLING = "Sampling"

Interactions = Annotated[
    str, Argument(metavar="INTERACTIONS", help="Interacting pairs: two protein ids a line, plain or gzipped.")
]
Avoid = Annotated[
    list[str] | None, Option(metavar="FILE", help="More pairs never to draw as negatives. Give it once per file.")
]
Folds = Annotated[int, Option(metavar="N", help="Number of folds.", rich_help_panel=SAMPLING)]
Ratio = Annotated[float, Option(metavar="X", help="Uniform negatives per positive.", rich_help_panel=SAMPLING)]
Seed = Annotated[int, Option(metavar="N", help="Seed of every random draw.", rich_help_panel=SAMPLING)]
Name = Annotated[str, Option(metavar="TEXT", help="The job's name in the results.")]
OutFolder = Annotated[Path, Option(metavar="DIR", help="Folder for the report and the tables.")]
Workers = Annotated[
    int | None,
    Option(min=1, metavar="N", help="Local worker processes.", show_default="one per core", rich_help_panel=RUNNING),
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Use this Dask scheduler, not a local cluster.", rich_help_panel=RUNNING)
]
Wait = Annotated[
    int | None,
    Option(
        min=1,
        metavar="SECONDS",
        help="Give up after this long with no worker.",
        show_default="120; 3600 on Slurm",
        rich_help_panel=RUNNING,
    ),
]
PerformanceReport = Annotated[
    Path | None, Option(metavar="FILE", help="Write Dask's performance report, as HTML.", rich_help_panel=RUNNING)
]
Store = Annotated[
    Path | None,
    Option(
        metavar="DIR", help="Folder for reusable pieces.", show_default="store, inside --out", rich_help_panel=RUNNING
    ),
]
