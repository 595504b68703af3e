"""Ten synthetic predictors on a million residues with 1,000 resamples, beside a loop over scikit-learn's metrics.

    python benchmarks/residue_intervals.py

Both run on one core. The loop would take hours, so it does the first 10 resamples of each predictor, and its time is
scaled up. It computes 4 of the measures, and ppiaudit all of them.
"""

import time

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score
from threadpoolctl import threadpool_limits

from common import hardware, print_table
from ppiaudit.measures.bootstrap import resample_groups
from ppiaudit.residues.assessment import Classes, assess
from ppiaudit.residues.synthetic import synthetic_sites

PREDICTORS, RESAMPLES, LOOPED = 10, 1000, 10


def with_scikit_learn(classes, scores, weights):
    positive, weight = classes.positive[classes.kind], weights[classes.protein]
    measures = {
        "auc": roc_auc_score(positive, scores, sample_weight=weight),
        "ap": average_precision_score(positive, scores, sample_weight=weight),
    }
    for metric, kinds in (("aucc", classes.any_other), ("auoc", classes.non_binding)):
        either = positive | kinds[classes.kind]
        measures[metric] = 1 - roc_auc_score(positive[either], scores[either], sample_weight=weight[either])
    return measures


def main():
    rng = np.random.default_rng(0)
    labels, _ = synthetic_sites(proteins=5030)
    classes = Classes.of(labels, "protein")
    weights = resample_groups(len(labels.sequences), RESAMPLES, rng)
    assess(classes, rng.random(len(classes.kind)))  # compiles
    ours = theirs = difference = 0.0
    for skill in np.linspace(0.2, 1.5, PREDICTORS):
        scores = skill * labels.binds["protein"] + rng.normal(size=len(classes.kind))
        started = time.perf_counter()
        measures = assess(classes, scores, weights)
        ours += time.perf_counter() - started
        started = time.perf_counter()
        looped = [with_scikit_learn(classes, scores, weights[:, resample]) for resample in range(1, LOOPED + 1)]
        theirs += (time.perf_counter() - started) * RESAMPLES / LOOPED
        for resample, values in enumerate(looped, start=1):
            difference = max(difference, *(abs(measures["all", name][resample] - v) for name, v in values.items()))
    print(f"{PREDICTORS} predictors, {len(classes.kind):,} residues, {RESAMPLES:,} resamples; {hardware()}\n")
    rows = [["ppiaudit", f"{ours:.0f}", "1"], ["scikit-learn loop, scaled", f"{theirs:,.0f}", f"{theirs / ours:.0f}"]]
    print_table(["Method", "Seconds", "Ratio"], rows)
    print(f"Largest difference in a measure: {difference:.1e}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
