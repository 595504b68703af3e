"""Zhang & Kurgan's measures of a residue predictor."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ppiaudit.measures.confusion import confusion_measures, ratio
from ppiaudit.measures.ranking import Ranking
from ppiaudit.measures.weighted import tally_ranking
from ppiaudit.residues.labels import Flags, Labels
from ppiaudit.residues.tracks import Partner

Floats = NDArray[np.float64]
Measures = dict[tuple[str, str], Floats]
"""By (stratum, metric): a value per resample, NaN where undefined."""

# Each stratum's nearest distance, in residues along the sequence, from a residue that binds the target.
DISTANCES = {
    "distance-1": 1,
    "distance-2": 2,
    "distance-3-5": 3,
    "distance-6-10": 6,
    "distance-11-20": 11,
    "distance-21+": 21,
}
NEED_SCORES = ("auc", "ap", "aulc", "aulc_ratio", "aucc", "auoc")
CURVE_GRID = np.linspace(0, 1, 201)


@dataclass(frozen=True)
class Classes:
    """The annotated residues, sorted into the few kinds that no measure tells apart.

    `kind` and `protein` have an entry per annotated residue. The other arrays have one per kind.
    """

    kind: NDArray[np.int32]
    protein: NDArray[np.int32]
    positive: Flags
    other_binding: dict[Partner, Flags]
    distance_stratum: NDArray[np.int64]
    """0 for a positive, then each of DISTANCES, then one more for a protein with no positive."""

    @classmethod
    def of(cls, labels: Labels, target: Partner) -> "Classes":
        positive = labels.binds[target] & labels.annotated
        distance = _distance_to_nearest(positive, labels.protein)
        code = np.searchsorted([*DISTANCES.values(), np.inf], distance, side="right")
        others = [partner for partner in labels.binds if partner != target]
        for partner in others:
            code = 2 * code + (labels.binds[partner] & ~positive)
        codes, kind = np.unique(code[labels.annotated], return_inverse=True)
        other_binding = {partner: codes >> (len(others) - 1 - bit) & 1 == 1 for bit, partner in enumerate(others)}
        protein = labels.protein[labels.annotated]
        return cls(kind.astype(np.int32), protein, codes == 0, other_binding, codes >> len(others))

    @property
    def any_other(self) -> Flags:
        return np.asarray(np.any([np.zeros_like(self.positive), *self.other_binding.values()], axis=0))

    @property
    def non_binding(self) -> Flags:
        return ~self.positive & ~self.any_other

    @property
    def in_non_binder(self) -> Flags:
        return self.distance_stratum > len(DISTANCES)


def is_yes_no(scores: Floats) -> bool:
    return bool(np.isin(scores, (0, 1)).all())


def assess(
    classes: Classes, scores: Floats, weights: NDArray[np.int32] | None = None, *, threshold: float | None = None
) -> Measures:
    """Every measure of one predictor, pooled over residues.

    Parameters
    ----------
    scores
        One per annotated residue. If they are all 0 or 1, they are the calls, and no area is measured.
    weights
        How often each protein counts, shape (proteins, resamples). By default, once.
    threshold
        Scores at or above it are calls. By default as many residues are called as bind the target.

    Examples
    --------
    >>> flags = np.array([[1, 1, 0, 0, 0], [0, 0, 1, 0, 0]], bool)
    >>> labels = Labels({"a": "MKVLA"}, np.ones(5, bool), {"protein": flags[0], "dna": flags[1]})
    >>> measures = assess(Classes.of(labels, "protein"), np.array([0.9, 0.5, 0.7, 0.2, 0.1]))
    >>> measures["dna", "cpr"], measures["all", "aucc"], measures["all", "auoc"]
    (array([1.]), array([0.5]), array([0.]))
    """
    if weights is None:
        weights = np.ones((classes.protein.max() + 1, 1), np.int32)
    yes_no, positive, negative = is_yes_no(scores), classes.positive, ~classes.positive
    tally = tally_ranking(
        scores, classes.kind, positive, classes.protein, weights, threshold=1 if yes_no else threshold
    )
    tp, fp = tally.calls(positive), tally.calls(negative)
    fpr, opr, aulc = tally.call_rate(negative), tally.call_rate(classes.non_binding), tally.roc_area_of_calls()
    overall = {
        **confusion_measures(tp=tp, fp=fp, fn=tally.count(positive) - tp, tn=tally.count(negative) - fp),
        "fpr": fpr,
        "auc": tally.auc_against(negative),
        "ap": tally.average_precision(),
        "aulc": aulc,
        "aulc_ratio": ratio(aulc, fpr**2 / 2),
        "opr": opr,
        "auoc": 1 - tally.auc_against(classes.non_binding),
    }
    measures = {("all", metric): values for metric, values in overall.items()}
    for stratum, kinds in (("all", classes.any_other), *classes.other_binding.items()):
        measures[stratum, "cpr"] = cpr = tally.call_rate(kinds)
        measures[stratum, "aucc"] = 1 - tally.auc_against(kinds)
        measures[stratum, "cpr_minus_sensitivity"] = cpr - overall["sensitivity"]
        measures[stratum, "cpr_minus_opr"] = cpr - opr
    in_binder = negative & ~classes.in_non_binder
    measures["binders", "auc"] = tally.auc_against(in_binder)
    measures["binders", "fpr"] = tally.call_rate(in_binder)
    measures["non-binders", "fpr"] = tally.call_rate(classes.in_non_binder)
    for number, stratum in enumerate(DISTANCES, start=1):
        measures[stratum, "fpr"] = tally.call_rate(classes.distance_stratum == number)
    return {key: values * np.nan if yes_no and key[1] in NEED_SCORES else values for key, values in measures.items()}


def curves(classes: Classes, scores: Floats) -> Iterator[tuple[str, Floats, Floats]]:
    """(name, x, y) of the ROC and precision-recall curves, and of CPR and OPR against sensitivity."""
    if is_yes_no(scores):
        return
    positive = classes.positive[classes.kind]
    ranking = Ranking.of(positive, scores)
    yield "roc", CURVE_GRID, ranking.tpr_at(CURVE_GRID)
    yield "precision-recall", CURVE_GRID[1:], ranking.precision_at(CURVE_GRID[1:])
    for name, kinds in (("cpr", classes.any_other), ("opr", classes.non_binding)):
        if kinds.any():
            either = positive | kinds[classes.kind]
            yield name, CURVE_GRID, Ranking.of(~positive[either], scores[either]).tpr_at(CURVE_GRID)


def _distance_to_nearest(marked: Flags, protein: NDArray[np.int32]) -> Floats:
    """Infinite in a protein with no marked residue."""
    places, everywhere = np.flatnonzero(marked), np.arange(len(marked))
    distance = np.full(len(marked), np.inf)
    if len(places):
        following = np.searchsorted(places, everywhere)
        for neighbour in (places[np.maximum(following - 1, 0)], places[np.minimum(following, len(places) - 1)]):
            distance = np.minimum(
                distance, np.where(protein[neighbour] == protein, abs(neighbour - everywhere), np.inf)
            )
    return distance
