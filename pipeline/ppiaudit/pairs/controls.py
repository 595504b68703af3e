"""Predictors that see the training network and no sequence."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ppiaudit.pairs.network import Pairs, degrees
from ppiaudit.pairs.samples import HeldOut, Sample

Control = Callable[[Pairs, NDArray[np.bool_], Pairs], NDArray[np.float64]]


def degree_scores(train: Pairs, labels: NDArray[np.bool_], test: Pairs) -> NDArray[np.float64]:
    """The sum, over a test pair's two proteins, of positive minus negative degree in training."""
    n_proteins = max(train.max(), test.max()) + 1
    surplus = degrees(train[labels], n_proteins) - degrees(train[~labels], n_proteins)
    return surplus[test].sum(axis=1).astype(np.float64)


def degree_pair_scores(train: Pairs, labels: NDArray[np.bool_], test: Pairs) -> NDArray[np.float64]:
    """Log-odds from gradient boosting on a pair's lower and higher positive degree in training."""
    from sklearn.ensemble import HistGradientBoostingClassifier

    degree = degrees(train[labels], max(train.max(), test.max()) + 1)
    model = HistGradientBoostingClassifier(max_iter=40, learning_rate=0.25, early_stopping=False, random_state=0)
    model.fit(np.sort(degree[train], axis=1), labels)
    return np.asarray(model.decision_function(np.sort(degree[test], axis=1)))


def cross_validate_control(sample: Sample, control: Control) -> HeldOut:
    scores = np.empty(len(sample.pairs))
    for test in sample.test_masks():
        scores[test] = control(sample.pairs[~test], sample.labels[~test], sample.pairs[test])
    return HeldOut(scores)


CONTROLS: dict[str, Control] = {"degree": degree_scores, "degree-pair": degree_pair_scores}
