"""Yu et al.'s "average ± range"."""

from collections.abc import Sequence
from statistics import fmean


def average_and_range(cross_validations: Sequence[Sequence[float | None]]) -> dict[str, float | str | None]:
    """Average a measure over each cross-validation's folds, then over the cross-validations.

    A measure that is undefined in any fold has no average: one over the other folds would flatter it.
    A single cross-validation has no range.
    """
    summary: dict[str, float | str | None] = dict.fromkeys(["value", "low", "high", "interval"])
    if any(None in folds for folds in cross_validations):
        return summary
    averages = [fmean(value for value in folds if value is not None) for folds in cross_validations]
    low, high = min(averages), max(averages)
    summary["value"] = min(max(fmean(averages), low), high)  # rounding can put the mean of equal values beside them
    if len(averages) > 1:
        summary |= {"low": low, "high": high, "interval": "range"}
    return summary
