"""An exact C-SVM solver, with intercept, that trains all folds at once and never holds the pair matrix.

It solves LIBSVM's dual problem to LIBSVM's stopping rule, in signed variables. Per pair and fold:

- `limit` is C for a positive, -C for a negative and 0 for a held-out pair;
- `coef` lies between 0 and `limit`, and sums to 0 over the pairs;
- `residual` is the label (+1 or -1) minus K @ coef.

A fold's gap is the highest residual whose `coef` can rise, minus the lowest whose `coef` can fall. The fold
has converged when that is under the tolerance.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ppiaudit.pairs import solver_loops
from ppiaudit.pairs.dense_loops import LANES, PANEL
from ppiaudit.pairs.kernels import PairKernel
from ppiaudit.pairs.network import Pairs, degrees

Floats = NDArray[np.float64]

# These set the speed alone, never the solution.
BLOCK = 3 * PANEL  # pairs optimised together in a sweep
POLISH = 4 * PANEL  # pairs optimised together after it
BLOCK_GAP_SHARE = 0.03  # a block is left when its gap has fallen to this share
RESTING_MARGIN = 2.0  # a pair rests when it is held at a bound by this many typical pulls
SHRINK_BELOW = 0.85  # shrink once no more than this share of the pairs is in play


@dataclass(frozen=True)
class Solution:
    """One SVM per fold.

    Attributes
    ----------
    coef
        Signed dual coefficients, shape (folds, pairs).
    intercept, converged
        Shape (folds,).
    decision
        Every pair's decision value, held-out pairs included, from float32 kernel values. Shape (folds, pairs).
    """

    coef: Floats
    intercept: Floats
    converged: NDArray[np.bool_]
    decision: Floats


def solve(
    kernel: PairKernel,
    pairs: Pairs,
    labels: NDArray[np.bool_],
    training: NDArray[np.bool_],
    *,
    C: float = 1.0,
    tolerance: float = 1e-3,
    max_passes: int = 1000,
) -> Solution:
    """Train one SVM for each row of `training`, shape (folds, pairs), on the pairs that it marks.

    A pass is as much work as updating every pair once.
    """
    pairs = kernel.checked(pairs)
    if not ((training & labels).any(axis=1) & (training & ~labels).any(axis=1)).all():
        raise ValueError("Every training set needs both a positive and a negative.")
    order, arranged = _arrange_for_cache(pairs, len(kernel.proteins))
    sign = np.where(labels[order], 1.0, -1.0)[:, None]
    coef, decision = np.empty(training.shape), np.empty(training.shape)
    intercept, converged = np.empty(len(training)), np.empty(len(training), bool)
    for first in range(0, len(training), LANES):
        folds = slice(first, min(first + LANES, len(training)))
        used = folds.stop - first
        limit = np.zeros((len(pairs), LANES))
        limit[:, :used] = C * sign * training[folds, order].T
        problem = _Problem(arranged, limit, np.zeros_like(limit), np.tile(sign, LANES))
        _Descent(kernel, tolerance, max_passes * max(len(pairs), POLISH)).run(problem)
        gaps, intercepts, _ = solver_loops.survey(problem.coef, problem.residual, limit)
        intercept[folds], converged[folds] = intercepts[:used], gaps[:used] < tolerance
        coef[folds, order] = problem.coef.T[:used]
        decision[folds, order] = (sign - problem.residual + intercepts).T[:used]
    return Solution(coef, intercept, converged, decision)


def _arrange_for_cache(pairs: Pairs, n_proteins: int) -> tuple[NDArray[np.intp], Pairs]:
    """Sort by each pair's rarer protein: those then stream past, while the hubs stay in cache."""
    degree = degrees(pairs, n_proteins)[pairs]
    rarer_first = np.where(degree[:, :1] <= degree[:, 1:], pairs, pairs[:, ::-1])
    order = np.lexsort((rarer_first[:, 1], rarer_first[:, 0]))
    return order, np.ascontiguousarray(rarer_first[order])


@dataclass
class _Problem:
    pairs: Pairs
    limit: Floats
    coef: Floats
    residual: Floats

    def part(self, rows: NDArray[np.intp]) -> "_Problem":
        return _Problem(self.pairs[rows], self.limit[rows], self.coef[rows], self.residual[rows])


class _Descent:
    """Block coordinate descent with shrinking."""

    def __init__(self, kernel: PairKernel, tolerance: float, budget: int) -> None:
        self.kernel, self.tolerance, self.budget = kernel, tolerance, budget
        self.rng = np.random.default_rng(0)

    def run(self, problem: _Problem) -> None:
        while self.budget > 0:
            gap, pulls, _ = self._survey(problem)
            if gap < self.tolerance:
                return
            typical_pull = np.sqrt(np.mean(np.maximum(pulls, 0) ** 2))
            in_play = np.flatnonzero(pulls > -RESTING_MARGIN * typical_pull)
            worth_shrinking = POLISH < len(in_play) < SHRINK_BELOW * len(pulls)
            if worth_shrinking and self._survey(problem.part(in_play))[0] == gap:
                self._run_on(problem, in_play)
            else:
                self._sweep(problem, pulls)

    def _survey(self, problem: _Problem) -> tuple[float, Floats, NDArray[np.int64]]:
        gaps, intercepts, worst = solver_loops.survey(problem.coef, problem.residual, problem.limit)
        return (gaps.max(), solver_loops.violations(problem.coef, problem.residual, problem.limit, intercepts), worst)

    def _run_on(self, problem: _Problem, in_play: NDArray[np.intp]) -> None:
        """Solve for the pairs in play alone, then bring the others' residuals up to date in one go."""
        part = problem.part(in_play)
        self.run(part)
        resting = np.delete(np.arange(len(problem.pairs)), in_play)
        residual = problem.residual[resting]
        self.kernel.subtract_product(problem.pairs[resting], part.pairs, part.coef - problem.coef[in_play], residual)
        problem.residual[resting] = residual
        problem.coef[in_play], problem.residual[in_play] = part.coef, part.residual

    def _sweep(self, problem: _Problem, pulls: Floats) -> None:
        # The order must be random and new each time. Hubs give the kernel a few huge eigenvalues, and under
        # a fixed or a greedy order the descent spends itself on those and takes many times longer.
        n_blocks = math.ceil(np.count_nonzero(pulls > self.tolerance / 4) / BLOCK)
        chosen = self.rng.permutation(_largest(pulls, n_blocks * BLOCK))
        before = problem.coef.copy()
        for first in range(0, len(chosen), BLOCK):
            self._update(problem, chosen[first : first + BLOCK])
        for _ in range(2):
            self._polish(problem, moved=np.abs(problem.coef - before).max(axis=1))

    def _polish(self, problem: _Problem, moved: Floats) -> None:
        """Optimise together the pairs that set the gap, those that moved furthest and the hardest pulled.

        The first guarantee progress. The second are near-identical pairs, as of paralogues, which only creep
        while they are in different blocks.
        """
        _, pulls, worst = self._survey(problem)
        pulls[worst] = pulls[_largest(moved, POLISH * 3 // 4)] = np.inf
        self._update(problem, _largest(pulls, POLISH))

    def _update(self, problem: _Problem, rows: NDArray[np.intp]) -> None:
        block = problem.part(rows)
        kernel = self.kernel.block(block.pairs)
        coef, residual, limit = block.coef.T.copy(), block.residual.T.copy(), block.limit.T.copy()
        for fold in range(LANES):
            solver_loops.optimise_block(
                kernel, coef[fold], residual[fold], limit[fold], self.tolerance / 4, BLOCK_GAP_SHARE
            )
        problem.coef[rows] = coef.T
        self.kernel.subtract_product(problem.pairs, block.pairs, coef.T - block.coef, problem.residual)
        self.budget -= len(rows)


def _largest(values: Floats, count: int) -> NDArray[np.intp]:
    return np.argsort(-values, kind="stable")[:count]
