"""Confidence intervals by resampling whole groups, such as proteins, with replacement."""

import numpy as np
from numpy.typing import NDArray

from ppiaudit.measures.confusion import defined

FEWEST_GROUPS = 5
MOST_UNDEFINED = 0.025


def resample_groups(n_groups: int, resamples: int, rng: np.random.Generator) -> NDArray[np.int32]:
    """How often each group is drawn, shape (groups, 1 + resamples). Column 0 is the data as they are.

    Too few groups give no resamples: their spread would say little.
    """
    draws = rng.multinomial(n_groups, np.full(n_groups, 1 / n_groups), resamples if n_groups >= FEWEST_GROUPS else 0)
    return np.column_stack([np.ones(n_groups), draws.T]).astype(np.int32)


def percentile_interval(values: NDArray[np.float64]) -> dict[str, float | str | None]:
    """The summary's columns for a measure's `values` under `resample_groups`.

    There is no interval if the measure is undefined in more resamples than one tail holds, as happens when only a few
    groups have what it needs.
    """
    summary: dict[str, float | str | None] = {"value": defined(values[0]), "low": None, "high": None, "interval": None}
    if len(values) > 1 and summary["value"] is not None and np.isnan(values[1:]).mean() <= MOST_UNDEFINED:
        low, high = np.nanpercentile(values[1:], [2.5, 97.5]).tolist()
        summary |= {"low": low, "high": high, "interval": "ci95"}
    return summary
