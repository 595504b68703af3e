"""Compiled loops that write out pair-kernel matrices. `gamma` selects the kernel as in `sparse_loops`."""

import numpy as np
from numpy.typing import NDArray

from ppiaudit.jit import compiled
from ppiaudit.pairs.network import Pairs
from ppiaudit.pairs.sparse_loops import NEGLIGIBLE


@compiled
def fill_block(proteins: NDArray[np.float32], gamma: float, pairs: Pairs, out: NDArray[np.float32]) -> None:
    """The kernel of `pairs` with themselves, without the denormals that would slow the solver."""
    for i in range(len(pairs)):
        a, b = proteins[pairs[i, 0]], proteins[pairs[i, 1]]
        for j in range(i + 1):
            c, d = pairs[j, 0], pairs[j, 1]
            if gamma:
                exponent = gamma * min(a[c] + b[d], a[d] + b[c]) ** 2
                out[i, j] = out[j, i] = np.exp(-exponent) if exponent < NEGLIGIBLE else 0.0
            else:
                out[i, j] = out[j, i] = a[c] * b[d] + a[d] * b[c]


@compiled
def fill_matrix(
    proteins: NDArray[np.float32], gamma: float, rows: Pairs, columns: Pairs, out: NDArray[np.float64]
) -> None:
    """K(rows, columns) in full."""
    for i in range(len(rows)):
        a, b = proteins[rows[i, 0]].astype(np.float64), proteins[rows[i, 1]].astype(np.float64)
        for j in range(len(columns)):
            c, d = np.uint32(columns[j, 0]), np.uint32(columns[j, 1])
            if gamma:
                out[i, j] = np.exp(-gamma * min(a[c] + b[d], a[d] + b[c]) ** 2)
            else:
                out[i, j] = a[c] * b[d] + a[d] * b[c]
