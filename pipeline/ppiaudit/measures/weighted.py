"""Measures of one ranking under many resamplings of the groups that its items belong to."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ppiaudit.measures.confusion import ratio

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
LANES = 128  # resamples per pass; their weights should stay in cache


@dataclass(frozen=True)
class Tally:
    """Sums per kind of item, shape (kinds, resamples), and two over all items, shape (resamples,).

    Methods take a class of items as a flag per kind, and give NaN where a resample lacks what they need.
    """

    is_positive: Flags
    total: Floats
    called: Floats
    outranked: Floats
    precision_sum: Floats
    called_area: Floats

    def count(self, kinds: Flags) -> Floats:
        return np.asarray(self.total[kinds].sum(axis=0))

    def calls(self, kinds: Flags) -> Floats:
        return np.asarray(self.called[kinds].sum(axis=0))

    def call_rate(self, kinds: Flags) -> Floats:
        return ratio(self.calls(kinds), self.count(kinds))

    def auc_against(self, kinds: Flags) -> Floats:
        return ratio(self.outranked[kinds].sum(axis=0), self.count(self.is_positive) * self.count(kinds))

    def average_precision(self) -> Floats:
        return ratio(self.precision_sum, self.count(self.is_positive))

    def roc_area_of_calls(self) -> Floats:
        return ratio(self.called_area, self.count(self.is_positive) * self.count(~self.is_positive))


def tally_ranking(
    scores: Floats,
    kind: NDArray[np.int32],
    is_positive: Flags,
    group: NDArray[np.int32],
    weights: NDArray[np.int32],
    *,
    threshold: float | None = None,
) -> Tally:
    """Sort once, then tally every column of `weights`, shape (groups, resamples).

    `is_positive` flags the kinds, positive ones first. Items at or above `threshold` are called. Without one, as many
    are called as are positive, and items tied at the cut share the last places equally.
    """
    from ppiaudit.measures.weighted_loops import tally

    def weight_per_kind(items: Flags | slice) -> Floats:
        members = csr_array((np.ones(len(kind[items])), (kind[items], group[items])), (len(is_positive), len(weights)))
        return np.asarray(members @ weights)

    total = weight_per_kind(slice(None))
    calls = (total[is_positive] if threshold is None else weight_per_kind(scores >= threshold)).sum(axis=0)
    order = np.argsort(-scores)
    step_ends = np.append(np.flatnonzero(np.diff(scores[order])) + 1, len(scores))
    ranked = step_ends, kind[order].astype(np.int32), group[order].astype(np.int32)
    passes = []
    for first in range(0, weights.shape[1], LANES):
        lanes = np.ascontiguousarray(weights[:, first : first + LANES], np.float64)
        outranked, called = np.zeros((2, len(is_positive), lanes.shape[1]))
        sums = tally(*ranked, lanes, int(is_positive.sum()), calls[first : first + LANES], outranked, called)
        passes.append((called, outranked, *sums))
    return Tally(is_positive, total, *(np.concatenate(parts, axis=-1) for parts in zip(*passes, strict=True)))
