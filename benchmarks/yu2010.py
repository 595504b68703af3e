"""The three tables of Yu et al. 2010 at full size, and the calibration of fold-balanced negatives.

    python benchmarks/yu2010.py OUT

It runs deploy/studies/yu2010.toml, and then runs it again unchanged. An interrupted run resumes.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

from common import data_folder, hardware, print_table
from ppiaudit.cli.progress import LogLines
from ppiaudit.flows.runner import run_study
from ppiaudit.jobs.study import read_study

STUDY = Path(__file__).parents[1] / "deploy/studies/yu2010.toml"
PROTOCOLS = ("simple", "balanced", "fold-balanced")
STRATA = ("all", "null-rewired", "null-permuted")

# AUCs under simple and balanced negatives, as the paper's text gives them.
PAPER = {
    ("table1-yeast", "tppk"): ("0.95", "0.50"),
    ("table1-yeast", "s-kernel"): ("0.72", "0.53"),
    ("table1-human", "tppk"): ("0.83", "0.55"),
    ("table1-human", "s-kernel"): ("0.67", "0.55"),
    **{(f"table2-{size}", "tppk"): ("0.9", "0.6") for size in (5000, 10000, 15000, 20000)},
    ("table3-yeast", "pfam"): ("0.74", "0.73"),
    ("table3-human", "pfam"): ("0.77", "0.75"),
}


class Stages(LogLines):
    def run_finished(self, page, omissions, report):
        print(*page.cautions, f"Report: {report}", sep="\n", file=sys.stderr)


def rows_of(table, jobs):
    for name, results in jobs.items():
        for model in results.distinct("model") if name.startswith(table) else ():
            if table == "calibration":
                cells = [results.estimate(model, "fold-balanced", "auc", stratum).text(3) for stratum in STRATA]
            else:
                cells = [results.estimate(model, protocol).text(3) for protocol in PROTOCOLS]
            for place, value in enumerate(PAPER.get((name, model), ())):
                cells[place] += f" ({value})"
            yield [name.partition("-")[2], f"`{model}`", *cells]


def main(out):
    study = read_study(STUDY, base=data_folder() / "pairs")
    timings = []
    for table in ("table1", "table2", "table3", "calibration"):
        part = replace(study, jobs={name: job for name, job in study.jobs.items() if name.startswith(table)})
        seconds = []
        for _ in range(2):
            started = time.perf_counter()
            done = run_study(part, out / table, store=out / "store", progress=Stages())
            seconds.append(time.perf_counter() - started)
        assert not done.failed, done.failed
        timings.append([table, f"{seconds[0]:,.0f}", f"{seconds[1]:.1f}", f"{seconds[1] / seconds[0]:.1%}"])
        columns = STRATA if table == "calibration" else PROTOCOLS
        print_table([table, "Model", *(f"`{column}`" for column in columns)], rows_of(table, done.jobs))
    print(f"{hardware()}\n")
    print_table(["Part", "Seconds", "Seconds again, unchanged", "Share"], timings)


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
