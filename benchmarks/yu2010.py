"""The three tables of Yu et al. 2010 at full size, and the calibration of fold-balanced negatives.

    python benchmarks/yu2010.py OUT [table1] [table2] [table3] [calibration]

Finished cross-validations are stored under OUT, so an interrupted run resumes.
"""

import sys
from pathlib import Path

from common import data_folder, print_table
from ppiaudit.flows import runner
from ppiaudit.jobs.pairs import EvaluateJob

PROTOCOLS = ("simple", "balanced", "fold-balanced")
AVOID = {"yeast": "biogrid_3.1.72_physical_and_genetic", "human": "biogrid_3.1.72_avoid"}
TABLE_1 = {"yeast": ("biogrid_3.1.72_physical_and_genetic", 300), "human": ("hprd9", 1500)}
TABLE_3 = {"yeast": "biogrid_multivalidated_physical", "human": "hprd9_and_biogrid_3.1.72_with_pfam"}

# AUCs under simple and balanced negatives, as the paper's text gives them.
PAPER = {
    ("table1", "yeast", "tppk"): ("0.95", "0.50"),
    ("table1", "yeast", "s-kernel"): ("0.72", "0.53"),
    ("table1", "human", "tppk"): ("0.83", "0.55"),
    ("table1", "human", "s-kernel"): ("0.67", "0.55"),
    ("table2", "yeast", "tppk"): ("0.9", "0.6"),
    ("table3", "yeast", "pfam"): ("0.74", "0.73"),
    ("table3", "human", "pfam"): ("0.77", "0.75"),
}


def run(out, name, species, network, **options):
    folder = data_folder() / "pairs" / species
    job = EvaluateJob(
        name=name,
        interactions=folder / f"{network}.tsv.gz",
        sequences=folder / "proteins.fasta.gz",
        avoid=[folder / f"{AVOID[species]}.tsv.gz"],
        **options,
    )
    print(f"Running {name}", file=sys.stderr)
    return runner.run(job, out / name, store=out / "store")


def rows_of(results, table, species, label, models=None):
    for model in models or results.distinct("model"):
        cells = [results.estimate(model, protocol).text(3) for protocol in PROTOCOLS]
        for place, value in enumerate(PAPER.get((table, species, model), ())):
            cells[place] += f" ({value})"
        stopped_early = any(row["model"] == model for row in results.not_converged())
        yield [label, f"`{model}`" + (" NOT CONVERGED" if stopped_early else ""), *cells]


def table1(out):
    for species, (network, seeds) in TABLE_1.items():
        options = {"model": ["tppk", "s-kernel"], "subsets": 10, "subset_proteins": seeds}
        yield from rows_of(run(out, f"table1-{species}", species, network, **options), "table1", species, species)


def table2(out):
    for size in (5000, 10000, 15000, 20000):
        options = {"subsets": 1, "subset_pairs": size, "repeats": 10}
        results = run(out, f"table2-{size}", "yeast", "biogrid_physical_known_by_2011", **options)
        yield from rows_of(results, "table2", "yeast", f"{len(results.first_pairs) // 6:,} interactions", ["tppk"])


def table3(out):
    for species, network in TABLE_3.items():
        domains = data_folder() / "pairs" / species / "pfam.tsv.gz"
        options = {"model": ["tppk", "s-kernel", "pfam"], "domains": domains, "repeats": 3}
        yield from rows_of(run(out, f"table3-{species}", species, network, **options), "table3", species, species)


def calibration(out):
    for species, (network, seeds) in TABLE_1.items():
        options = {"negatives": ["fold-balanced"], "null": ["rewired", "permuted"], "subset_proteins": seeds}
        results = run(out, f"calibration-{species}", species, network, subsets=10, **options)
        for model in results.distinct("model"):
            strata = ("all", "null-rewired", "null-permuted")
            cells = [results.estimate(model, "fold-balanced", "auc", stratum).text(3) for stratum in strata]
            yield [species, f"`{model}`", *cells]


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    tables = {table.__name__: table for table in (table1, table2, table3, calibration)}
    for name in sys.argv[2:] or tables:
        columns = ("as given", "rewired", "permuted") if name == "calibration" else [f"`{p}`" for p in PROTOCOLS]
        rows = list(tables[name](Path(sys.argv[1])))
        print(f"{name}\n")
        print_table(["Network", "Model", *columns], rows)
