"""Compiled products with a tensor-product pair kernel whose protein kernel is dense."""

import numpy as np
from numpy.typing import NDArray

from ppiaudit.jit import compiled, prefetch
from ppiaudit.pairs.network import Pairs

PANEL = 64  # columns handled at once; their protein rows should stay in the last-level cache
LANES = 10  # folds handled at once: one vector register each
FLOATS_PER_CACHE_LINE = 16


@compiled
def subtract_product(
    proteins: NDArray[np.float32], rows: Pairs, columns: Pairs, weights: NDArray[np.float64], out: NDArray[np.float64]
) -> None:
    """out -= K(rows, columns) @ weights, for weights (columns, LANES) and out (rows, LANES).

    Transposing a panel of columns turns the four look-ups per entry into four contiguous vector loads.
    """
    panel = np.empty((len(proteins), 2 * PANEL), np.float32)
    ends = np.empty(2 * PANEL, np.int32)
    panel_weights = np.empty(LANES * PANEL, np.float32)
    for first in range(0, len(columns), PANEL):
        for i in range(PANEL):
            column = min(first + i, len(columns) - 1)
            ends[i], ends[PANEL + i] = columns[column, 0], columns[column, 1]
            for fold in range(LANES):
                panel_weights[fold * PANEL + i] = weights[column, fold] if column == first + i else 0.0
        _fill_panel(proteins, ends, panel)
        _subtract_panel(panel, rows, panel_weights, out)


@compiled
def _fill_panel(proteins: NDArray[np.float32], ends: NDArray[np.int32], panel: NDArray[np.float32]) -> None:
    """panel[p, i] = proteins[ends[i], p], eight rows at a time so that each store fills a vector."""
    for i in range(0, 2 * PANEL, 8):
        r0, r1, r2, r3 = ends[i], ends[i + 1], ends[i + 2], ends[i + 3]
        r4, r5, r6, r7 = ends[i + 4], ends[i + 5], ends[i + 6], ends[i + 7]
        for p in range(len(proteins)):
            for lane, row in enumerate((r0, r1, r2, r3, r4, r5, r6, r7)):
                panel[p, i + lane] = proteins[row, p]


@compiled
def _subtract_panel(panel: NDArray[np.float32], rows: Pairs, w: NDArray[np.float32], out: NDArray[np.float64]) -> None:
    """The hot loop. Each kernel value is made in a register and serves ten folds before it is dropped."""
    for j in range(len(rows)):
        coming = rows[min(j + 2, len(rows) - 1), 1] * 2 * PANEL
        for offset in range(0, 2 * PANEL, FLOATS_PER_CACHE_LINE):
            prefetch(panel, coming + offset)
        c, d = np.uint64(rows[j, 0]), np.uint64(rows[j, 1])
        t0 = t1 = t2 = t3 = t4 = t5 = t6 = t7 = t8 = t9 = np.float32(0)
        for i in range(PANEL):
            k = panel[c, i] * panel[d, PANEL + i] + panel[d, i] * panel[c, PANEL + i]
            t0, t1 = t0 + k * w[i], t1 + k * w[PANEL + i]
            t2, t3 = t2 + k * w[2 * PANEL + i], t3 + k * w[3 * PANEL + i]
            t4, t5 = t4 + k * w[4 * PANEL + i], t5 + k * w[5 * PANEL + i]
            t6, t7 = t6 + k * w[6 * PANEL + i], t7 + k * w[7 * PANEL + i]
            t8, t9 = t8 + k * w[8 * PANEL + i], t9 + k * w[9 * PANEL + i]
        for fold, total in enumerate((t0, t1, t2, t3, t4, t5, t6, t7, t8, t9)):
            out[j, fold] -= total
