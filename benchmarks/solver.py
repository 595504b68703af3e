"""Ten folds of about 30,000 real yeast pairs: the compiled solver beside scikit-learn's SVC, on one core.

    python benchmarks/solver.py [MODEL [NEGATIVES]]

Each solver runs in a process of its own, on the same pairs, folds and protein kernel. SVC needs about 7 GB.
"""

import multiprocessing
import re
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from common import data_folder, hardware, print_table
from ppiaudit.formats.fasta import read_fasta
from ppiaudit.formats.interactions import InteractionFile
from ppiaudit.measures.ranking import Ranking
from ppiaudit.pairs import cleaning
from ppiaudit.pairs.crossval import cross_validate_svm
from ppiaudit.pairs.kernels import PairKernel
from ppiaudit.pairs.models import MODELS
from ppiaudit.pairs.samples import Sample, draw_samples
from ppiaudit.pairs.subsets import draw_balanceable_subset
from ppiaudit.proteins.features import is_standard
from ppiaudit.proteins.kernels import protein_kernel


def real_problem(model, method):
    folder = data_folder() / "pairs" / "yeast"
    sequences = {name: text for name, text in read_fasta(folder / "proteins.fasta.gz").items() if is_standard(text)}
    names = sorted(sequences)
    rows = pa.concat_tables(InteractionFile(folder / "biogrid_3.1.72_physical_and_genetic.tsv.gz"))
    network = cleaning.numbered(rows, names)
    subset, _ = draw_balanceable_subset(network, network, methods=[method], folds=10, seed=0, pairs=15000)
    sample = draw_samples(subset.positives, network, methods=[method], seeds=subset.seeds).samples[method]
    used, pairs = np.unique(sample.pairs, return_inverse=True)
    kernel = protein_kernel(model.features([sequences[names[protein]] for protein in used]), model.protein_kernel)
    return replace(sample, pairs=pairs), kernel


def timed(solver, model, sample, kernel_file):
    from sklearn.svm import SVC

    kernel = PairKernel(np.load(kernel_file), kind=model.pair_kernel)
    fit, fit_seconds = SVC.fit, []

    def timed_fit(*arguments):
        started = time.perf_counter()
        fit(*arguments)
        fit_seconds.append(time.perf_counter() - started)

    with threadpool_limits(1):
        few = Sample(sample.pairs[::50], sample.labels[::50], sample.fold[::50])
        cross_validate_svm(few, kernel, C=model.C, solver=solver)  # compiles
        SVC.fit = timed_fit
        started = time.perf_counter()
        held_out = cross_validate_svm(sample, kernel, C=model.C, solver=solver)
        seconds = time.perf_counter() - started
    assert held_out.converged.all()
    peak = 1024 * int(re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[1])
    return held_out.scores, seconds, sum(fit_seconds), peak


def main(model_name="tppk", method="fold-balanced"):
    model = MODELS[model_name]
    sample, kernel = real_problem(model, method)
    runs = {}
    with tempfile.TemporaryDirectory() as folder:
        np.save(kernel_file := Path(folder, "kernel.npy"), kernel)
        for solver in ("compiled", "svc"):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                runs[solver] = process.submit(timed, solver, model, sample, kernel_file).result()
    (ours, seconds, _, peak), (theirs, svc_seconds, svc_fit_seconds, svc_peak) = runs.values()
    aucs = np.array([[Ranking.of(sample.labels[t], s[t]).auc() for t in sample.test_masks()] for s in (ours, theirs)])
    print(f"{model_name}, {method}: {len(sample.pairs):,} pairs of {len(kernel):,} proteins; {hardware()}\n")
    print_table(
        ["Solver", "Seconds", "Ratio", "Peak GB", "AUC"],
        [
            ["compiled", f"{seconds:.1f}", "1", f"{peak / 1e9:.2f}", f"{aucs[0].mean():.4f}"],
            [
                "SVC",
                f"{svc_seconds:.0f}",
                f"{svc_seconds / seconds:.1f}",
                f"{svc_peak / 1e9:.2f}",
                f"{aucs[1].mean():.4f}",
            ],
            ["SVC, its fit alone", f"{svc_fit_seconds:.0f}", f"{svc_fit_seconds / seconds:.1f}", "", ""],
        ],
    )
    print(
        f"Largest difference: {np.abs(ours - theirs).max():.4f} in a score, "
        f"{np.ptp(aucs, axis=0).max():.5f} in a fold's AUC"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
