"""Measures of yes/no calls. A measure whose denominator is 0, such as precision with no call, is NaN."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


def confusion_measures(*, tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> dict[str, Floats]:
    """Counts may be fractional, and arrays of them give arrays of measures."""
    return {
        "sensitivity": ratio(tp, tp + fn),
        "specificity": ratio(tn, tn + fp),
        "precision": ratio(tp, tp + fp),
        "accuracy": ratio(tp + tn, tp + tn + fp + fn),
        "f1": ratio(2 * tp, 2 * tp + fp + fn),
        "mcc": ratio(tp * tn - fp * fn, np.sqrt(np.maximum((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn), 0))),
    }


def call_measures(labels: NDArray[np.bool_], calls: NDArray[np.bool_]) -> dict[str, float | None]:
    """As plain numbers, with None for NaN."""
    tn, fp, fn, tp = np.bincount(2 * labels + calls, minlength=4).astype(np.float64)
    return {name: defined(value) for name, value in confusion_measures(tp=tp, fp=fp, fn=fn, tn=tn).items()}


def ratio(numerator: ArrayLike, denominator: ArrayLike) -> Floats:
    return np.asarray(np.divide(numerator, np.where(np.equal(denominator, 0), np.nan, denominator)))


def defined(value: Floats | float) -> float | None:
    return None if np.isnan(value) else float(value)
