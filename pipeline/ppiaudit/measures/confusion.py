"""Measures of yes/no calls."""

import math

import numpy as np
from numpy.typing import NDArray


def call_measures(labels: NDArray[np.bool_], calls: NDArray[np.bool_]) -> dict[str, float | None]:
    """A measure whose denominator is 0, such as precision with no positive call, is None."""
    tn, fp, fn, tp = np.bincount(2 * labels + calls, minlength=4).tolist()
    return {
        "sensitivity": _ratio(tp, tp + fn),
        "specificity": _ratio(tn, tn + fp),
        "precision": _ratio(tp, tp + fp),
        "accuracy": _ratio(tp + tn, tp + tn + fp + fn),
        "f1": _ratio(2 * tp, 2 * tp + fp + fn),
        "mcc": _ratio(tp * tn - fp * fn, math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))),
    }


def _ratio(numerator: float, denominator: float) -> float | None:
    return numerator / denominator if denominator else None
