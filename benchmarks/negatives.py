"""Negatives for the whole yeast network under each method, beside uniform sampling, which matches nothing.

python benchmarks/negatives.py
"""

import tempfile
import time
from pathlib import Path

from common import data_folder, hardware, print_table
from ppiaudit.flows.pairs.negatives import write_negatives
from ppiaudit.jobs.pairs import NegativesJob

if __name__ == "__main__":
    network = data_folder() / "pairs/yeast/biogrid_3.1.72_physical_and_genetic.tsv.gz"
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        for method in ("uniform", "simple", "balanced", "fold-balanced"):
            started = time.perf_counter()
            drawn = write_negatives(NegativesJob(interactions=network, method=method), Path(folder, f"{method}.tsv"))
            runs.append((method, drawn.negatives, time.perf_counter() - started))
    print(f"{drawn.positives:,} positives, from file to file; {hardware()}\n")
    rows = [[f"`{method}`", f"{n:,}", f"{seconds:.1f}", f"{seconds / runs[0][2]:.1f}"] for method, n, seconds in runs]
    print_table(["Method", "Negatives", "Seconds", "Ratio"], rows)
