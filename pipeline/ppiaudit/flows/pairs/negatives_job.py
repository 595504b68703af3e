"""`pairs negatives` as a job in a study: one stored task."""

import shutil
from pathlib import Path
from typing import Any

from ppiaudit.flows.flow import Flow, Inputs
from ppiaudit.flows.graph import Graph, Stage, Stages
from ppiaudit.flows.pairs.negatives import draw_into
from ppiaudit.flows.summary import write_summary
from ppiaudit.jobs.pairs import NegativesJob
from ppiaudit.omissions import counted
from ppiaudit.report.page import Page
from ppiaudit.report.results import Results
from ppiaudit.store import schemas
from ppiaudit.store.keys import HashedFile
from ppiaudit.store.tables import read_omissions, read_table, write_omissions

FILES = ("negatives.tsv", "negatives.folds.tsv")


def negatives(graph: Graph, job: NegativesJob, inputs: Inputs, folder: Path) -> Stages[dict[str, Any]]:
    piece = graph.add(
        "draw-negatives",
        store_negatives,
        interactions=inputs.file("interactions", job.interactions),
        avoid=[inputs.file("avoid", location) for location in job.avoid],
        options=job.model_dump(include={"method", "folds", "ratio", "seed"}),
    )
    yield Stage("Drawing negatives", heavy=True)
    for file in piece.path.glob("negatives*.tsv"):
        shutil.copyfile(file, folder / file.name)
    rows = read_table(piece.path, schemas.SUMMARY).drop_columns("job").to_pylist()
    write_summary(folder, job.name, rows)
    write_omissions(folder, read_omissions(piece.path))
    return {}


def store_negatives(
    folder: Path, *, interactions: HashedFile, avoid: list[HashedFile], options: dict[str, Any]
) -> None:
    job = NegativesJob(interactions=str(interactions.path), avoid=tuple(str(file.path) for file in avoid), **options)
    drawn = draw_into(folder / FILES[0], job, Path)
    counts = {"positives": drawn.positives, "negatives": drawn.negatives}
    where = {"model": "labels", "negatives": job.method, "stratum": "all"}
    write_summary(folder, "", ({**where, "metric": name, "value": count} for name, count in counts.items()))
    write_omissions(folder, drawn.omissions)


def negatives_page(results: Results) -> Page:
    (method,) = results.distinct("negatives")
    drawn, given = (int(results.estimate("labels", method, name).value or 0) for name in ("negatives", "positives"))
    finding = f"{FILES[0]} has {counted(drawn, f'{method} negatives')} for {counted(given, 'positives')}."
    return Page("page.html", "Negatives", [finding], [], [])


NEGATIVES = Flow(FILES, negatives, Results, negatives_page)
