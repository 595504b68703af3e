"""Compiled products with a pair kernel that is mostly zero: they visit only the pairs near a given one.

`gamma` selects the kernel: 0 for the tensor product, whose `proteins` are similarities, and above 0 for the
S-kernel, whose `proteins` are squared distances.
"""

import numpy as np
from numpy.typing import NDArray

from ppiaudit.jit import compiled
from ppiaudit.pairs.network import Pairs

Integers = NDArray[np.int32]
Floats = NDArray[np.float64]

# S-kernel terms this many e-folds below the largest are dropped: they are 2e-6 of it, far under the solver's tolerance.
NEGLIGIBLE = 13.0


@compiled
def subtract_product(
    proteins: NDArray[np.float32], gamma: float, rows: Pairs, columns: Pairs, weights: Floats, out: Floats
) -> None:
    """out -= K(rows, columns) @ weights."""
    starts, links = _index_by_protein(rows, len(proteins))
    found, values = np.empty(2 * len(rows), np.int32), np.empty(2 * len(rows))
    reach = np.sqrt(NEGLIGIBLE / gamma) if gamma else 0.0
    for i in range(len(columns)):
        a, b = proteins[columns[i, 0]], proteins[columns[i, 1]]
        for hit in range(_find_near(a, b, reach, starts, links, found, values)):
            k = np.exp(-gamma * values[hit] ** 2) if gamma else values[hit]
            for fold in range(weights.shape[1]):
                out[found[hit], fold] -= k * weights[i, fold]


@compiled
def weighted_sums(proteins: NDArray[np.float32], gamma: float, rows: Pairs, columns: Pairs, weights: Floats) -> Floats:
    """K(rows, columns) @ weights, to a relative precision however small the S-kernel's values are."""
    starts, links = _index_by_protein(columns, len(proteins))
    found, values = np.empty(2 * len(columns), np.int32), np.empty(2 * len(columns))
    sums = np.zeros(len(rows))
    for j in range(len(rows)):
        a, b = proteins[rows[j, 0]], proteins[rows[j, 1]]
        reach = 1.1 * np.sqrt(NEGLIGIBLE / gamma) if gamma else 0.0
        hits = _find_near(a, b, reach, starts, links, found, values)
        while gamma and gamma * reach**2 < 750:  # beyond that, exp underflows
            nearest = values[:hits].min() if hits else reach
            needed = np.sqrt(nearest**2 + NEGLIGIBLE / gamma)
            if needed <= reach:
                break
            reach = 1.001 * needed
            hits = _find_near(a, b, reach, starts, links, found, values)
        for hit in range(hits):
            sums[j] += weights[found[hit]] * (np.exp(-gamma * values[hit] ** 2) if gamma else values[hit])
    return sums


@compiled
def _index_by_protein(pairs: Pairs, n_proteins: int) -> tuple[Integers, Integers]:
    """links[starts[p]:starts[p + 1]] holds (partner, pair's place) for every pair that protein p is in."""
    starts = np.zeros(n_proteins + 2, np.int32)
    for j in range(len(pairs)):
        starts[pairs[j, 0] + 2] += 1
        starts[pairs[j, 1] + 2] += 1
    for p in range(n_proteins):
        starts[p + 2] += starts[p + 1]
    links = np.empty((2 * len(pairs), 2), np.int32)
    for j in range(len(pairs)):
        for end in range(2):
            slot = starts[pairs[j, end] + 1]
            links[slot, 0], links[slot, 1] = pairs[j, 1 - end], j
            starts[pairs[j, end] + 1] += 1
    return starts, links


@compiled
def _find_near(
    a: NDArray[np.float32],
    b: NDArray[np.float32],
    reach: float,
    starts: Integers,
    links: Integers,
    found: Integers,
    values: Floats,
) -> int:
    """List the indexed pairs near the pair whose protein rows are `a` and `b`, and return their number.

    With a `reach`, `values` gets each s below it. With 0, it gets each non-zero term of the tensor product.
    """
    hits = 0
    if not reach:
        for c in range(len(a)):
            if a[c]:
                for link in range(starts[c], starts[c + 1]):
                    found[hits], values[hits] = links[link, 1], np.float64(a[c]) * b[links[link, 0]]
                    hits += values[hits] != 0
        return hits
    # Of the two distances that make up s, the smaller is under half the reach: search from that end.
    half = np.float32(reach / 2)
    for c in range(len(a)):
        if min(a[c], b[c]) <= half:
            for link in range(starts[c], starts[c + 1]):
                d = links[link, 0]
                straight, crossed = np.float64(a[c]) + b[d], np.float64(b[c]) + a[d]
                # A pair with both ends that close is met twice, and counted from its lower end.
                if min(straight, crossed) < reach and not (d < c and min(a[d], b[d]) <= half):
                    twice = c == d and hits > 0 and found[hits - 1] == links[link, 1]
                    found[hits], values[hits] = links[link, 1], min(straight, crossed)
                    hits += not twice
    return hits
