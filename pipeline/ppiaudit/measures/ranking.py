"""Measures of a ranking. Tied scores count as one step, so the order of rows cannot matter."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Ranking:
    """True and false positives accepted as the threshold falls through each distinct score, both from 0.

    Examples
    --------
    >>> Ranking.of([1, 0, 1, 0], [0.9, 0.5, 0.5, 0.1]).auc()
    0.875
    """

    true: NDArray[np.float64]
    false: NDArray[np.float64]

    @classmethod
    def of(cls, labels: ArrayLike, scores: ArrayLike) -> "Ranking":
        positive, values = np.asarray(labels, bool), np.asarray(scores, np.float64)
        if positive.all() or not positive.any():
            raise ValueError("A ranking is measured on both positives and negatives.")
        if np.isnan(values).any():
            raise ValueError("A score of NaN has no rank.")
        _, step = np.unique(-values, return_inverse=True)
        true, false = (np.bincount(step + 1, weights=members).cumsum() for members in (positive, ~positive))
        return cls(true, false)

    def auc(self) -> float:
        return self.roc_area(up_to=1.0)

    def roc_area(self, *, up_to: float) -> float:
        """The area under the ROC curve from a false-positive rate of 0 to `up_to`, not rescaled."""
        fpr, tpr = self.false / self.false[-1], self.true / self.true[-1]
        inside = fpr <= up_to
        return float(np.trapezoid([*tpr[inside], np.interp(up_to, fpr, tpr)], [*fpr[inside], up_to]))

    def average_precision(self) -> float:
        return float(np.diff(self.true) @ self.precision_at(self.true[1:] / self.true[-1]) / self.true[-1])

    def precision_at(self, recall: ArrayLike) -> NDArray[np.float64]:
        """At the highest threshold that reaches each recall."""
        step = np.searchsorted(self.true[1:] / self.true[-1], np.asarray(recall)) + 1
        return np.asarray(self.true[step] / (self.true[step] + self.false[step]))

    def tpr_at(self, fpr: ArrayLike) -> NDArray[np.float64]:
        """The ROC curve's height. Where it rises vertically, the top."""
        return np.asarray(np.interp(np.asarray(fpr), self.false / self.false[-1], self.true / self.true[-1]))


def ranking_measures(ranking: Ranking) -> dict[str, float]:
    return {
        "auc": ranking.auc(),
        "ap": ranking.average_precision(),
        "roc_0.5pct": ranking.roc_area(up_to=0.005) / 0.005,
    }
