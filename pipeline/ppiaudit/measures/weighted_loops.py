"""The compiled pass over a ranking that serves many weightings of it at once."""

import numpy as np
from numpy.typing import NDArray

from ppiaudit.jit import compiled

Floats = NDArray[np.float64]


@compiled
def tally(
    step_ends: NDArray[np.int64],
    kind: NDArray[np.int32],
    group: NDArray[np.int32],
    weights: Floats,
    n_positive_kinds: int,
    calls: Floats,
    outranked: Floats,
    called: Floats,
) -> tuple[Floats, Floats]:
    """Walk from the highest score down, one step of tied items at a time, with a lane per column of `weights`.

    Adds, per kind, the weight of the positives above its items to `outranked` (a tie counts half), and the weight
    among the first `calls` to `called`. Returns the sums behind average precision and the ROC area of the calls.
    """
    lanes = weights.shape[1]
    true, false, precision_sum, called_area = np.zeros(lanes), np.zeros(lanes), np.zeros(lanes), np.zeros(lanes)
    new_true, new_false, share = np.zeros(lanes), np.zeros(lanes), np.zeros(lanes)
    start, still_calling = 0, True
    for end in step_ends:
        if not still_calling and end == start + 1 and kind[start] >= n_positive_kinds:
            # Most steps are one negative below the threshold.
            row, own = group[start], kind[start]
            for lane in range(lanes):
                outranked[own, lane] += weights[row, lane] * true[lane]
                false[lane] += weights[row, lane]
            start = end
            continue
        new_true[:] = 0
        new_false[:] = 0
        for item in range(start, end):
            new, row = new_true if kind[item] < n_positive_kinds else new_false, group[item]
            for lane in range(lanes):
                new[lane] += weights[row, lane]
        if still_calling:
            lanes_calling = 0
            for lane in range(lanes):
                left = calls[lane] - true[lane] - false[lane]
                # Weights are whole numbers, so a step of less than 1 is empty.
                share[lane] = min(max(left / max(new_true[lane] + new_false[lane], 1.0), 0.0), 1.0)
                called_area[lane] += share[lane] * new_false[lane] * (true[lane] + share[lane] * new_true[lane] / 2)
                lanes_calling += left > 0
            still_calling = lanes_calling > 0
        for item in range(start, end):
            row, own = group[item], kind[item]
            for lane in range(lanes):
                outranked[own, lane] += weights[row, lane] * (true[lane] + new_true[lane] / 2)
                called[own, lane] += weights[row, lane] * share[lane]
        for lane in range(lanes):
            true[lane] += new_true[lane]
            false[lane] += new_false[lane]
            precision_sum[lane] += new_true[lane] * true[lane] / max(true[lane] + false[lane], 1.0)
        start = end
    return precision_sum, called_area
