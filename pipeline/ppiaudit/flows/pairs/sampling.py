"""Subsets and negatives: one task per subset, and one per repeat of it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.compute as pc

from ppiaudit.errors import InputError
from ppiaudit.flows.graph import Graph
from ppiaudit.flows.pairs.network import Network
from ppiaudit.jobs.pairs import EvaluateJob
from ppiaudit.omissions import Omission, few
from ppiaudit.pairs.nulls import rewire
from ppiaudit.pairs.samples import Draw, Method, Sample, draw_samples
from ppiaudit.pairs.subsets import draw_balanceable_subset
from ppiaudit.randomness import derived_seed, stream
from ppiaudit.store import schemas
from ppiaudit.store.keys import HashedFile, Piece
from ppiaudit.store.tables import (
    TableWriter,
    pairs_in,
    read_omissions,
    read_pairs,
    read_sequences,
    read_table,
    write_omissions,
    write_pairs,
    write_table,
)

Stored = HashedFile | Piece


@dataclass(frozen=True)
class Repeat:
    """One repeat of one subset. Its piece holds a sample under each of the job's protocols."""

    rewired: bool
    subset: int
    number: int
    piece: Piece


def add_repeats(graph: Graph, job: EvaluateJob, network: Network, *, rewired: bool) -> list[Repeat]:
    whole: Stored = network.positives
    forbidden: Stored = network.forbidden
    if rewired:
        whole = forbidden = graph.add("rewire", store_rewired, positives=network.positives, seed=job.seed)
    methods = sorted(job.negatives)
    repeats = []
    for subset in range(1, (job.subsets or 1) + 1):
        seeds = [derived_seed(job.seed, subset, number) for number in range(1, job.repeats + 1)]
        shared: dict[str, Any] = {"forbidden": forbidden, "methods": methods, "folds": job.folds}
        size = {"proteins": job.subset_proteins, "pairs": job.subset_pairs}
        positives = (
            graph.add("subset", store_subset, whole=whole, size=size, seed=seeds[0], **shared) if job.subsets else whole
        )
        for number, seed in enumerate(seeds, start=1):
            piece = graph.add(
                "negatives",
                store_samples,
                positives=positives,
                proteins=network.proteins,
                is_subset=bool(job.subsets),
                ratio=job.ratio,
                seed=seed,
                **shared,
            )
            repeats.append(Repeat(rewired, subset, number, piece))
    return repeats


def store_rewired(folder: Path, *, positives: HashedFile, seed: int) -> None:
    # Real interactions are not forbidden here: rewired positives can be real ones, so negatives must be too.
    rewired = rewire(read_pairs(positives.path, schemas.POSITIVES), rng=stream(seed, "rewire"))
    for schema in (schemas.POSITIVES, schemas.FORBIDDEN):
        write_pairs(folder, schema, rewired)


def store_subset(
    folder: Path,
    *,
    whole: Stored,
    forbidden: Stored,
    size: dict[str, int | None],
    methods: list[Method],
    folds: int,
    seed: int,
) -> None:
    network, avoided = (read_pairs(whole.path, schemas.POSITIVES), read_pairs(forbidden.path, schemas.FORBIDDEN))
    subset, rejected = draw_balanceable_subset(network, avoided, methods=methods, folds=folds, seed=seed, **size)
    write_pairs(folder, schemas.POSITIVES, subset.positives)
    write_table(folder, schemas.SEEDS, {"protein": subset.seeds})
    write_table(folder, schemas.REJECTED_DRAWS, {"protein": rejected})


def store_samples(
    folder: Path,
    *,
    positives: Stored,
    forbidden: Stored,
    proteins: HashedFile,
    is_subset: bool,
    methods: list[Method],
    folds: int,
    ratio: float,
    seed: int,
) -> None:
    ids = list(read_sequences(proteins.path))
    seeds, rejected = None, []
    if is_subset:
        seeds = read_table(positives.path, schemas.SEEDS)["protein"].to_numpy()
        rejected = read_table(positives.path, schemas.REJECTED_DRAWS)["protein"].to_pylist()
    pairs, avoided = (read_pairs(positives.path, schemas.POSITIVES), read_pairs(forbidden.path, schemas.FORBIDDEN))
    draw = draw_samples(pairs, avoided, methods=methods, folds=folds, ratio=ratio, seeds=seeds, seed=seed)
    _check_folds_are_full(draw, folds, ids)
    with TableWriter(folder, schemas.SAMPLES) as writer:
        for method, sample in draw.samples.items():
            columns = {
                "a": sample.pairs[:, 0],
                "b": sample.pairs[:, 1],
                "label": sample.labels,
                "fold": sample.fold + 1,
            }
            writer.write(columns, negatives=method)
    redrawn = "balance would have cost over 1% of the positives, so another subset was used"
    unmatched = "too few allowed partners to balance them; left out under every protocol"
    write_omissions(
        folder,
        [
            Omission("subset", redrawn, "draws", len(rejected), tuple(ids[protein] for protein in rejected)),
            Omission(
                "sample", unmatched, "pairs", len(draw.unmatched), tuple(ids[protein] for protein in draw.stranded)
            ),
        ],
    )


def read_sample(piece: Piece, method: Method) -> Sample:
    table = read_table(piece.path, schemas.SAMPLES).filter(pc.field("negatives") == method)
    return Sample(pairs_in(table), table["label"].to_numpy() == 1, table["fold"].to_numpy() - np.int16(1))


def sampling_omissions(job: EvaluateJob, repeats: list[Repeat]) -> list[Omission]:
    """Each repeat's omissions, with their source spelt out."""
    omissions = []
    for repeat in repeats:
        subset = ("rewired " if repeat.rewired else "") + (f"subset {repeat.subset}" if job.subsets else "network")
        sample = subset + (f", repeat {repeat.number}" if job.repeats > 1 else "")
        for omission in read_omissions(repeat.piece.path):
            if omission.source == "sample" or repeat.number == 1:
                omissions.append(replace(omission, source=sample if omission.source == "sample" else subset))
    return omissions


def _check_folds_are_full(draw: Draw, folds: int, ids: list[str]) -> None:
    for method, sample in draw.samples.items():
        n_positives, n_negatives = int(sample.labels.sum()), int((~sample.labels).sum())
        if method == "simple" and n_negatives < n_positives:
            raise InputError(
                f"The network is too dense: its proteins allow only {n_negatives:,} negatives for {n_positives:,} "
                "positives. Use a network in which most pairs do not interact."
            )
        if min(len(np.unique(sample.fold[sample.labels == label])) for label in (True, False)) < folds:
            lost = (
                f", after {len(draw.unmatched):,} positives of {few(ids[protein] for protein in draw.stranded)} "
                "were left out for lack of partners to balance them"
            )
            raise InputError(
                f"Too few pairs for {folds} folds: {n_positives:,} positives and {n_negatives:,} {method} negatives"
                f"{lost if len(draw.unmatched) else ''}. Every fold needs both. Use more pairs or fewer --folds."
            )
