"""Label and prediction files into the store, and from there into one aligned comparison."""

from collections import defaultdict
from pathlib import Path
from typing import Any, cast

from ppiaudit.errors import InputError
from ppiaudit.flows.flow import Inputs
from ppiaudit.flows.graph import Graph
from ppiaudit.formats.residue_labels import read_labels
from ppiaudit.formats.residue_scores import ONLY, names_in, read_scores
from ppiaudit.jobs.locations import split_name
from ppiaudit.jobs.residues import AssessJob
from ppiaudit.omissions import Omission
from ppiaudit.residues.labels import Labels, merge_labels, relabelled
from ppiaudit.residues.predictions import RANDOM, compare_on_common_proteins
from ppiaudit.residues.tracks import Partner, Track
from ppiaudit.store import schemas
from ppiaudit.store.keys import HashedFile, Piece
from ppiaudit.store.residues import read_tracks, write_labels, write_tracks
from ppiaudit.store.tables import TableWriter, omissions_of, write_omissions, write_table

FILES_PER_TASK = 200
SINGLE_COMPLEX = "single_complex.parquet"


def add_comparison(graph: Graph, job: AssessJob, inputs: Inputs) -> Piece:
    def add_labels(role: str, partner: str | None, location: str) -> Piece:
        file = inputs.file(role, location)
        return graph.add(
            "read-labels", store_labels, file=file, path=str(file.path), partner=partner, target=job.target
        )

    labels = [add_labels("labels", name and name.lower(), path) for name, path in map(split_name, job.labels)]
    single = job.single_complex_labels and add_labels("single-complex labels", job.target, job.single_complex_labels)
    predictions = []
    for name, location in map(split_name, job.predictions):
        files, path = inputs.files("predictions", location), inputs.path_of(location)
        batches = (files[first : first + FILES_PER_TASK] for first in range(0, len(files), FILES_PER_TASK))
        # A file's name can be its protein's id, so paths are part of the key.
        pieces = [
            graph.add(
                "read-predictions",
                store_scores,
                files=batch,
                paths=[str(file.path) for file in batch],
                target=job.target,
            )
            for batch in batches
        ]
        default = (
            path.resolve().name
            if path.is_dir()
            else names_in(path.with_suffix("") if path.suffix == ".gz" else path)[0]
        )
        predictions.append({"name": name, "default_name": default, "pieces": pieces})
    return graph.add(
        "line-up",
        store_comparison,
        labels=labels,
        single=single,
        predictions=predictions,
        target=job.target,
        seed=job.seed,
    )


def store_labels(folder: Path, *, file: HashedFile, path: str, partner: Partner | None, target: Partner) -> None:
    label_sets, omissions = read_labels(Path(path), partner, target)
    write_tracks(folder, label_sets)
    write_omissions(folder, omissions)


def store_scores(folder: Path, *, files: list[HashedFile], paths: list[str], target: Partner) -> None:
    columns: defaultdict[str, list[Track]] = defaultdict(list)
    omissions = []
    for path in paths:
        found, left_out = read_scores(Path(path), target)
        omissions += left_out
        for name, tracks in found.items():
            columns[name] += tracks
    write_tracks(folder, columns.items())
    write_omissions(folder, omissions)


def store_comparison(
    folder: Path,
    *,
    labels: list[Piece],
    single: Piece | None,
    predictions: list[dict[str, Any]],
    target: Partner,
    seed: int,
) -> None:
    merged, omissions = _merged(labels, target)
    comparison = compare_on_common_proteins(merged, _by_predictor(predictions), seed=seed)
    kept = comparison.labels
    n_positives, n_residues = (kept.binds[target] & kept.annotated).sum(), kept.annotated.sum()
    if not 0 < n_positives < n_residues:
        raise InputError(
            f"{n_positives:,} of the {n_residues:,} annotated residues that can be compared bind {target}. "
            "The measures need some that do and some that do not. Check --target and the labels."
        )
    write_labels(folder, kept)
    if single:
        single_labels, left_out = relabelled(kept, _merged([single], target)[0], target)
        write_labels(folder / SINGLE_COMPLEX, single_labels)
        omissions.append(left_out)
    with TableWriter(folder, schemas.ALIGNED_SCORES) as writer:
        for scores in comparison.scores.values():
            writer.write({"score": scores[kept.annotated]})
    write_table(
        folder, schemas.PREDICTORS, {"model": list(comparison.coverage), "coverage": list(comparison.coverage.values())}
    )
    in_reading = omissions_of(piece for given in predictions for piece in given["pieces"])
    write_omissions(folder, [*omissions, *in_reading, *comparison.omissions])


def _merged(pieces: list[Piece], target: Partner) -> tuple[Labels, list[Omission]]:
    label_sets = [(cast(Partner, name), tracks) for piece in pieces for name, tracks in read_tracks(piece.path)]
    labels, omissions = merge_labels(label_sets, target)
    return labels, [*omissions_of(pieces), *omissions]


def _by_predictor(predictions: list[dict[str, Any]]) -> dict[str, list[Track]]:
    predictors: dict[str, list[Track]] = {}
    for given in predictions:
        columns: defaultdict[str, list[Track]] = defaultdict(list)
        for piece in given["pieces"]:
            for column, tracks in read_tracks(piece.path):
                columns[column] += tracks
        for column, tracks in columns.items():
            if column == ONLY or (given["name"] and len(columns) == 1):
                name = given["name"] or given["default_name"]
            else:
                name = f"{given['name']}:{column}" if given["name"] else column
            if name in predictors or name == RANDOM:
                raise InputError(
                    f"The predictor in {tracks[0].source} would be called {name!r}, which is taken. "
                    "Name it with --predictions NAME=PATH."
                )
            predictors[name] = tracks
    return predictors
