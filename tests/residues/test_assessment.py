import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score

from ppiaudit.measures.bootstrap import percentile_interval, resample_groups
from ppiaudit.residues.assessment import NEED_SCORES, Classes, assess, curves
from ppiaudit.residues.labels import Labels

PARTNERS = ("protein", "dna", "ligand")
STRATA = {"1": (1, 1), "2": (2, 2), "3-5": (3, 5), "6-10": (6, 10), "11-20": (11, 20), "21+": (21, 10**6)}


@st.composite
def benchmarks(draw):
    """Proteins as lists of (annotated, partners, score), with overlapping labels and many ties."""
    rng, levels = np.random.default_rng(draw(st.integers(0, 9999))), draw(st.sampled_from([2, 5, 1000]))

    def protein():
        rates = rng.choice([0, 0.05, 0.4], 3)
        return [
            (
                rng.random() < 0.9,
                {p for p, rate in zip(PARTNERS, rates, strict=True) if rng.random() < rate},
                rng.integers(levels) - 1,
            )
            for _ in range(rng.integers(1, 35))
        ]

    return [[(True, {"protein"}, 0), (True, set(), -1)], *(protein() for _ in range(draw(st.integers(0, 5))))]


def prepared(proteins):
    residues = [residue for protein in proteins for residue in protein]
    annotated = np.array([residue[0] for residue in residues])
    binds = {partner: np.array([partner in residue[1] for residue in residues]) for partner in PARTNERS}
    labels = Labels({str(n): "A" * len(protein) for n, protein in enumerate(proteins)}, annotated, binds)
    return Classes.of(labels, "protein"), np.array([residue[2] for residue in residues], float)[annotated]


def brute_force(proteins, threshold=None):
    rows = []
    for protein in proteins:
        sites = [i for i, (annotated, partners, _) in enumerate(protein) if annotated and "protein" in partners]
        for i, (annotated, partners, score) in enumerate(protein):
            if annotated:
                rows.append(
                    {"binds": partners, "score": score, "distance": min((abs(i - j) for j in sites), default=None)}
                )
    positives = [row for row in rows if "protein" in row["binds"]]
    negatives = [row for row in rows if "protein" not in row["binds"]]
    for row in rows:
        above, tied = (sum(compare(r["score"], row["score"]) for r in rows) for compare in (np.greater, np.equal))
        row["call"] = (
            np.clip((len(positives) - above) / tied, 0, 1) if threshold is None else float(row["score"] >= threshold)
        )

    def divide(a, b):
        return a / b if b else np.nan

    def rate(some):
        return divide(sum(row["call"] for row in some), len(some))

    def auc(some):
        wins = sum((p["score"] > n["score"]) + (p["score"] == n["score"]) / 2 for p in positives for n in some)
        return divide(wins, len(positives) * len(some))

    tp, fp = (sum(row["call"] for row in some) for some in (positives, negatives))
    fn, tn = len(positives) - tp, len(negatives) - fp
    # The ROC curve of the calls alone, through each score in turn.
    cuts = sorted({row["score"] for row in rows}, reverse=True)
    x, y = (
        [0, *(sum(r["call"] for r in some if r["score"] >= cut) / len(some) for cut in cuts)]
        for some in (negatives, positives)
    )
    non_binding, binders = [r for r in negatives if not r["binds"]], [r for r in negatives if r["distance"]]
    overall = {
        "sensitivity": rate(positives),
        "specificity": 1 - rate(negatives),
        "precision": divide(tp, tp + fp),
        "accuracy": (tp + tn) / len(rows),
        "f1": 2 * tp / (2 * tp + fp + fn),
        "mcc": divide(tp * tn - fp * fn, np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))),
        "fpr": rate(negatives),
        "auc": auc(negatives),
        "ap": average_precision_score(["protein" in row["binds"] for row in rows], [row["score"] for row in rows]),
        "aulc": np.trapezoid(y, x),
        "aulc_ratio": divide(np.trapezoid(y, x), rate(negatives) ** 2 / 2),
        "opr": rate(non_binding),
        "auoc": 1 - auc(non_binding),
    }
    expected = {("all", metric): value for metric, value in overall.items()}
    for stratum in ("all", "dna", "ligand"):
        some = [row for row in negatives if (row["binds"] if stratum == "all" else stratum in row["binds"])]
        expected[stratum, "cpr"], expected[stratum, "aucc"] = rate(some), 1 - auc(some)
        expected[stratum, "cpr_minus_sensitivity"] = rate(some) - rate(positives)
        expected[stratum, "cpr_minus_opr"] = rate(some) - rate(non_binding)
    expected["binders", "auc"], expected["binders", "fpr"] = auc(binders), rate(binders)
    expected["non-binders", "fpr"] = rate([row for row in negatives if row["distance"] is None])
    for name, (low, high) in STRATA.items():
        expected[f"distance-{name}", "fpr"] = rate([row for row in binders if low <= row["distance"] <= high])
    return expected


def column(measures, resample=0):
    return {key: values[resample] for key, values in measures.items()}


def approximately(expected):
    return pytest.approx(expected, abs=1e-9, nan_ok=True)


@given(benchmarks(), st.sampled_from([None, None, -5, 0, 2.5, 5000]))
def test_every_measure_equals_brute_force(proteins, threshold):
    assert column(assess(*prepared(proteins), threshold=threshold)) == approximately(brute_force(proteins, threshold))


@given(benchmarks(), st.integers(0, 99))
def test_a_resample_equals_repeating_its_proteins(proteins, seed):
    weights = np.random.default_rng(seed).integers(0, 3, (len(proteins), 131), dtype=np.int32)
    weights[0] += 1
    measures = assess(*prepared(proteins), weights)
    for resample in (1, 130):
        repeated = [
            protein for protein, times in zip(proteins, weights[:, resample], strict=True) for _ in range(times)
        ]
        assert column(measures, resample) == approximately(brute_force(repeated))


@given(benchmarks(), st.randoms())
def test_the_order_of_proteins_and_the_direction_of_residues_do_not_matter(proteins, random):
    reordered = [protein[::-1] for protein in random.sample(proteins, len(proteins))]
    assert column(assess(*prepared(reordered))) == approximately(column(assess(*prepared(proteins))))


@given(benchmarks())
def test_yes_no_output_keeps_its_own_calls_and_has_no_areas(proteins):
    calls = [[(annotated, partners, int(score >= 0)) for annotated, partners, score in protein] for protein in proteins]
    expected = {key: np.nan if key[1] in NEED_SCORES else value for key, value in brute_force(calls, 1).items()}
    assert column(assess(*prepared(calls))) == approximately(expected)
    assert not list(curves(*prepared(calls)))


@given(benchmarks())
def test_the_curves_enclose_the_areas(proteins):
    measures = column(assess(*prepared(proteins)))
    for name, x, y in curves(*prepared(proteins)):
        metric = {"roc": "auc", "precision-recall": "ap", "cpr": "aucc", "opr": "auoc"}[name]
        assert np.trapezoid(y, x) == pytest.approx(measures["all", metric], abs=0.02)


def test_intervals_cover_the_truth_although_a_proteins_residues_are_alike():
    def simulate(n_proteins, rng):
        positive = rng.random((n_proteins, 60)) < 0.2
        scores = (
            positive * rng.normal(1, 1, (n_proteins, 1))
            + rng.normal(0, 1, (n_proteins, 1))
            + rng.normal(0, 0.5, positive.shape)
        )
        labels = Labels(
            {str(n): "A" * 60 for n in range(n_proteins)}, np.ones(positive.size, bool), {"protein": positive.ravel()}
        )
        return Classes.of(labels, "protein"), scores.ravel()

    rng = np.random.default_rng(0)
    truth = assess(*simulate(20_000, rng))["all", "auc"][0]
    intervals = [
        percentile_interval(assess(*simulate(80, rng), resample_groups(80, 300, rng))["all", "auc"]) for _ in range(200)
    ]
    assert 0.9 <= np.mean([interval["low"] <= truth <= interval["high"] for interval in intervals]) <= 0.99


def test_there_is_no_interval_without_enough_proteins():
    assert resample_groups(4, 1000, np.random.default_rng(0)).tolist() == [[1]] * 4
    assert percentile_interval(np.array([0.3, 0.2, np.nan, 0.4])) == {
        "value": 0.3,
        "low": None,
        "high": None,
        "interval": None,
    }
