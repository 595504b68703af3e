"""`residues assess`: a task per file to read it, one to line them all up, and one per predictor to measure it."""

from collections.abc import Iterator
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np

from ppiaudit.flows.flow import Flow, Inputs
from ppiaudit.flows.graph import Graph, Stage, Stages
from ppiaudit.flows.residues.comparison import SINGLE_COMPLEX, add_comparison
from ppiaudit.flows.summary import write_summary
from ppiaudit.jobs.residues import AssessJob
from ppiaudit.measures.bootstrap import percentile_interval, resample_groups
from ppiaudit.randomness import stream
from ppiaudit.report.assess.page import assessment_page
from ppiaudit.report.assess.results import ResidueResults
from ppiaudit.residues.assessment import Classes, Measures, assess, curves
from ppiaudit.residues.labels import Labels
from ppiaudit.residues.predictions import RANDOM
from ppiaudit.residues.tracks import Partner
from ppiaudit.store import schemas
from ppiaudit.store.keys import Piece
from ppiaudit.store.residues import read_labels, residue_columns, write_labels
from ppiaudit.store.tables import TableWriter, read_omissions, read_table, write_omissions, write_table

PAIRED_METRICS = ("auc", "ap", "mcc", "aucc")


def assess_predictors(graph: Graph, job: AssessJob, inputs: Inputs, folder: Path) -> Stages[dict[str, Any]]:
    comparison = add_comparison(graph, job, inputs)
    yield Stage("Reading inputs")
    predictors = read_table(comparison.path, schemas.PREDICTORS).to_pylist()
    pieces = {
        predictor["model"]: graph.add(
            "measure-predictor",
            store_measures,
            comparison=comparison,
            number=number,
            target=job.target,
            # The user's threshold is on their predictors' scale, not on the control's.
            threshold=None if predictor["model"] == RANDOM else job.threshold,
            resamples=job.resamples,
            seed=job.seed,
        )
        for number, predictor in enumerate(predictors)
    }
    yield Stage("Measuring", heavy=True)

    labels = read_labels(comparison.path)
    residues = residue_columns(labels).filter(labels.annotated)
    with TableWriter(folder, schemas.RESIDUE_SCORES) as scores, TableWriter(folder, schemas.CURVES) as points:
        for number, (model, piece) in enumerate(pieces.items()):
            score = read_table(comparison.path, schemas.ALIGNED_SCORES, row_group=number)["score"]
            scores.write(residues.append_column("score", score), job=job.name, model=model)
            points.write(read_table(piece.path, schemas.PREDICTOR_CURVES), job=job.name, model=model)
    write_labels(folder, labels)
    write_omissions(folder, read_omissions(comparison.path))
    measures = {model: _read_measures(piece) for model, piece in pieces.items()}
    write_summary(folder, job.name, _summary_rows(measures, {row["model"]: row["coverage"] for row in predictors}))
    return {"benchmark": _sizes(labels, job.target)}


def store_measures(
    folder: Path, *, comparison: Piece, number: int, target: Partner, threshold: float | None, resamples: int, seed: int
) -> None:
    labels = read_labels(comparison.path)
    classes = Classes.of(labels, target)
    scores = read_table(comparison.path, schemas.ALIGNED_SCORES, row_group=number)["score"].to_numpy()
    # Every predictor gets the same resamples, which pairs the differences between them.
    weights = resample_groups(len(labels.sequences), resamples, stream(seed, "resample"))
    measures = assess(classes, scores, weights, threshold=threshold)
    if (comparison.path / SINGLE_COMPLEX).exists():
        single = read_labels(comparison.path / SINGLE_COMPLEX)
        measures["single-complex", "auc"] = assess(
            Classes.of(single, target), scores[single.annotated[labels.annotated]], weights
        )["binders", "auc"]
    rows = [{"stratum": stratum, "metric": metric, "values": values} for (stratum, metric), values in measures.items()]
    write_table(folder, schemas.RESAMPLED_MEASURES, rows)
    with TableWriter(folder, schemas.PREDICTOR_CURVES) as writer:
        for name, x, y in curves(classes, scores):
            writer.write({"x": x, "y": y}, curve=name)


def _read_measures(piece: Piece) -> Measures:
    rows = read_table(piece.path, schemas.RESAMPLED_MEASURES).to_pylist()
    return {(row["stratum"], row["metric"]): np.array(row["values"]) for row in rows}


def _summary_rows(measures: dict[str, Measures], coverage: dict[str, float]) -> Iterator[dict[str, Any]]:
    for model, own in measures.items():
        for (stratum, metric), values in own.items():
            yield {"model": model, "stratum": stratum, "metric": metric, **percentile_interval(values)}
        yield {"model": model, "stratum": "all", "metric": "coverage", "value": coverage[model]}
    for model, other in permutations(measures, 2):
        for metric in PAIRED_METRICS:
            difference = percentile_interval(measures[model]["all", metric] - measures[other]["all", metric])
            yield {"model": model, "stratum": "all", "metric": f"{metric}_minus:{other}", **difference}


def _sizes(labels: Labels, target: Partner) -> dict[str, Any]:
    classes = Classes.of(labels, target)
    per_kind = np.bincount(classes.kind)
    return {
        "proteins": len(labels.sequences),
        "binders": len(np.unique(classes.protein[classes.positive[classes.kind]])),
        "residues": len(classes.kind),
        "positives": int(per_kind[classes.positive].sum()),
        "other_binding": int(per_kind[classes.any_other].sum()),
        "other_binding_by_partner": {name: int(per_kind[kinds].sum()) for name, kinds in classes.other_binding.items()},
        "non_binding": int(per_kind[classes.non_binding].sum()),
    }


TABLES = (schemas.RESIDUE_LABELS, schemas.RESIDUE_SCORES, schemas.CURVES)
ASSESS = Flow([schema.file_name for schema in TABLES], assess_predictors, ResidueResults, assessment_page)
