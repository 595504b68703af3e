"""Compiled loops of the SVM solver. `solver` explains the variables."""

import numpy as np
from numpy.typing import NDArray

from ppiaudit.jit import compiled

Floats = NDArray[np.float64]
FAR = 1e30  # stands for infinity, which fast math rules out
LEAST_CURVATURE = 1e-12  # as in LIBSVM, for repeated pairs and indefinite kernels
STEPS_PER_PAIR = 20


@compiled
def survey(coef: Floats, residual: Floats, limit: Floats) -> tuple[Floats, Floats, NDArray[np.int64]]:
    """Per fold: the optimality gap, the intercept, and the two pairs that set the gap."""
    n_pairs, n_folds = coef.shape
    gaps, intercepts, worst = np.empty(n_folds), np.empty(n_folds), np.zeros((n_folds, 2), np.int64)
    for fold in range(n_folds):
        top, bottom, free_sum, n_free = -FAR, FAR, 0.0, 0
        for j in range(n_pairs):
            r = residual[j, fold]
            can_rise = coef[j, fold] < max(limit[j, fold], 0.0)
            can_fall = coef[j, fold] > min(limit[j, fold], 0.0)
            if r > top and can_rise:
                top, worst[fold, 0] = r, j
            if r < bottom and can_fall:
                bottom, worst[fold, 1] = r, j
            free = can_rise & can_fall
            free_sum += r * free
            n_free += free
        gaps[fold] = top - bottom
        intercepts[fold] = free_sum / n_free if n_free else (top + bottom) / 2
    return gaps, intercepts, worst


@compiled
def violations(coef: Floats, residual: Floats, limit: Floats, intercepts: Floats) -> Floats:
    """Per pair, how hard it is pulled in a direction in which it can move, in its worst fold.

    A negative value is the margin by which it is held at a bound in every fold.
    """
    pulls = np.empty(len(coef))
    for j in range(len(coef)):
        hardest = -FAR
        for fold in range(coef.shape[1]):
            pull = residual[j, fold] - intercepts[fold]
            up = pull if coef[j, fold] < max(limit[j, fold], 0.0) else -FAR
            down = -pull if coef[j, fold] > min(limit[j, fold], 0.0) else -FAR
            hardest = max(hardest, up, down)
        pulls[j] = hardest
    return pulls


@compiled
def optimise_block(
    kernel: NDArray[np.float32], coef: Floats, residual: Floats, limit: Floats, tolerance: float, share: float
) -> None:
    """Sequential minimal optimisation (Fan, Chen & Lin 2005) of one fold of a block, in place.

    It stops once the block's gap is under `tolerance`, or under `share` of what it was.
    """
    size = len(coef)
    diagonal, low, high = np.empty(size), np.empty(size), np.empty(size)
    rising, gain = np.empty(size), np.empty(size)
    for k in range(size):
        diagonal[k], low[k], high[k] = kernel[k, k], min(limit[k], 0.0), max(limit[k], 0.0)
    for iteration in range(STEPS_PER_PAIR * size):
        for k in range(size):
            r = residual[k]
            rising[k] = r if coef[k] < high[k] else -FAR
        i = _place_of_largest(rising)
        top, row_i, diagonal_i = rising[i], kernel[i], diagonal[i]
        for k in range(size):
            slope = max(top - residual[k], 0.0)
            slope = slope if coef[k] > low[k] else 0.0
            gain[k] = slope * slope / max(diagonal_i + diagonal[k] - 2 * row_i[k], LEAST_CURVATURE)
        j = _place_of_largest(gain)
        if iteration == 0:
            tolerance = max(tolerance, share * (top - residual[j]))
        if gain[j] == 0 or (top - residual[j] < tolerance and _block_gap(coef, residual, low, top) < tolerance):
            return
        row_j = kernel[j]
        room_i, room_j = high[i] - coef[i], coef[j] - low[j]
        curvature = max(diagonal_i + diagonal[j] - 2 * row_i[j], LEAST_CURVATURE)
        step = min((top - residual[j]) / curvature, room_i, room_j)
        coef[i] = high[i] if step == room_i else coef[i] + step
        coef[j] = low[j] if step == room_j else coef[j] - step
        for k in range(size):
            residual[k] -= step * (row_i[k] - row_j[k])


@compiled
def _block_gap(coef: Floats, residual: Floats, low: Floats, top: float) -> float:
    bottom = FAR
    for k in range(len(coef)):
        if coef[k] > low[k]:
            bottom = min(bottom, residual[k])
    return top - bottom


@compiled
def _place_of_largest(values: Floats) -> int:
    """Two plain passes, of which the first vectorises, beat one that branches."""
    largest = -FAR
    for k in range(len(values)):
        largest = values[k] if values[k] > largest else largest
    for k in range(len(values)):
        if values[k] == largest:
            return k
    return 0
