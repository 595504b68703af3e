"""One task per cross-validation."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from ppiaudit.flows.graph import IDLE_WORKER_BYTES, Graph, Memory
from ppiaudit.flows.pairs.sampling import Repeat, read_sample
from ppiaudit.jobs.pairs import EvaluateJob
from ppiaudit.measures.confusion import call_measures
from ppiaudit.measures.ranking import Ranking, ranking_measures
from ppiaudit.pairs.controls import CONTROLS, cross_validate_control
from ppiaudit.pairs.models import MODELS
from ppiaudit.pairs.samples import HeldOut, Method, Sample
from ppiaudit.randomness import derived_seed
from ppiaudit.store import schemas
from ppiaudit.store.arrays import read_kernel
from ppiaudit.store.keys import Piece
from ppiaudit.store.tables import write_table

ROC_GRID = np.concatenate([np.arange(50) / 1000, np.arange(5, 101) / 100])


@dataclass(frozen=True)
class CrossValidation:
    model: str
    negatives: Method
    stratum: str
    repeat: Repeat
    piece: Piece


def add_cross_validations(
    graph: Graph, job: EvaluateJob, repeat: Repeat, kernels: dict[str, Piece], *, n_proteins: int
) -> list[CrossValidation]:
    strata: dict[str, tuple[int, int] | None] = {"null-rewired" if repeat.rewired else "all": None}
    if "permuted" in job.null and not repeat.rewired:
        strata["null-permuted"] = (n_proteins, derived_seed(job.seed, "permuted", repeat.subset, repeat.number))
    added = []
    for method in job.negatives:
        memory = _svm_memory(read_sample(repeat.piece, method), job)
        for stratum, permutation in strata.items():
            for model, kernel in kernels.items():
                piece = graph.add(
                    f"cross-validate-{model}",
                    store_svm_scores,
                    memory=memory,
                    samples=repeat.piece,
                    method=method,
                    model=model,
                    kernel=kernel,
                    permutation=permutation,
                    solver=job.solver,
                    max_passes=job.max_passes,
                )
                added.append(CrossValidation(model, method, stratum, repeat, piece))
            for name in CONTROLS:
                piece = graph.add(
                    f"control-{name}", store_control_scores, samples=repeat.piece, method=method, control=name
                )
                added.append(CrossValidation(name, method, stratum, repeat, piece))
    return added


def store_svm_scores(
    folder: Path,
    *,
    samples: Piece,
    method: Method,
    model: str,
    kernel: Piece,
    permutation: tuple[int, int] | None,
    solver: Literal["compiled", "svc"],
    max_passes: int,
) -> None:
    """`permutation` is the number of proteins and a seed, by which each protein gets another's features."""
    from ppiaudit.pairs.crossval import cross_validate_svm
    from ppiaudit.pairs.kernels import PairKernel

    sample = read_sample(samples, method)
    pairs = sample.pairs
    if permutation:
        pairs = np.random.default_rng(permutation[1]).permutation(permutation[0]).astype(np.int32)[pairs]
    proteins, local = np.unique(pairs, return_inverse=True)
    pair_kernel = PairKernel(read_kernel(kernel.path, proteins), kind=MODELS[model].pair_kernel)
    sample = replace(sample, pairs=local.astype(np.int32))
    _store(
        folder, sample, cross_validate_svm(sample, pair_kernel, C=MODELS[model].C, solver=solver, max_passes=max_passes)
    )


def store_control_scores(folder: Path, *, samples: Piece, method: Method, control: str) -> None:
    sample = read_sample(samples, method)
    _store(folder, sample, cross_validate_control(sample, CONTROLS[control]))


def _store(folder: Path, sample: Sample, held_out: HeldOut) -> None:
    rows, curves = [], []
    for fold, test in enumerate(sample.test_masks()):
        labels, scores = sample.labels[test], held_out.scores[test]
        ranking = Ranking.of(labels, scores)
        measures = {**ranking_measures(ranking), **call_measures(labels, scores > 0)}
        if held_out.converged is not None:
            measures["converged"] = float(held_out.converged[fold])
        rows += [{"fold": fold + 1, "metric": metric, "value": value} for metric, value in measures.items()]
        curves.append(ranking.tpr_at(ROC_GRID))
    write_table(folder, schemas.HELD_OUT_SCORES, {"score": held_out.scores})
    write_table(folder, schemas.HELD_OUT_MEASURES, rows)
    write_table(folder, schemas.HELD_OUT_ROC, {"fpr": ROC_GRID, "tpr": np.mean(curves, axis=0)})


def _svm_memory(sample: Sample, job: EvaluateJob) -> Memory:
    size = IDLE_WORKER_BYTES + 4 * len(np.unique(sample.pairs)) ** 2 + (1000 + 20 * job.folds) * len(sample.pairs)
    if job.solver == "svc":
        pair_matrix = 8 * (len(sample.pairs) * (1 - 1 / job.folds)) ** 2
        return Memory(size + pair_matrix, "Use the default --solver, which holds no pair matrix, or smaller --subsets.")
    return Memory(size, "Use fewer --workers, or --subsets with fewer proteins.")
