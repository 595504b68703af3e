"""Kernels between pairs, defined by a kernel between proteins."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ppiaudit.pairs import dense_loops, matrix_loops, sparse_loops
from ppiaudit.pairs.network import Pairs

PairKernelKind = Literal["tensor", "s"]
SPARSE_BELOW = 0.1  # under this share of non-zero similarities, searching beats computing every entry


class PairKernel:
    """A kernel between the pairs (A, B) and (C, D) whose matrix need never be held.

    Parameters
    ----------
    proteins
        A symmetric matrix, shape (proteins, proteins), kept as float32.
    kind
        ``"tensor"``: k(A,C) k(B,D) + k(A,D) k(B,C), where `proteins` holds similarities k.
        ``"s"``: exp(-gamma s²) with s = min(d(A,C) + d(B,D), d(A,D) + d(B,C)), where `proteins` holds
        squared distances d.
    """

    def __init__(self, proteins: ArrayLike, *, kind: PairKernelKind = "tensor", gamma: float = 0.25) -> None:
        self.proteins = np.ascontiguousarray(proteins, dtype=np.float32)
        self.kind = kind
        self._gamma = float(gamma) if kind == "s" else 0.0
        if self.proteins.ndim != 2 or self.proteins.shape[0] != self.proteins.shape[1]:
            raise ValueError(f"The protein kernel must be square, not of shape {self.proteins.shape}.")
        if kind not in ("tensor", "s") or not gamma > 0:
            raise ValueError(f"Expected kind 'tensor' or 's' and gamma above 0, not {kind!r} and {gamma}.")
        if not np.isfinite(self.proteins.sum()):
            raise ValueError("The protein kernel holds NaN or infinity.")
        self.is_sparse = kind == "s" or np.count_nonzero(self.proteins) < SPARSE_BELOW * self.proteins.size

    def checked(self, pairs: ArrayLike) -> Pairs:
        """`pairs` as the compiled loops need them, since those check no bounds."""
        given = np.asarray(pairs)
        if given.ndim != 2 or given.shape[1] != 2 or not np.issubdtype(given.dtype, np.integer):
            raise ValueError("Pairs must be an integer array of shape (pairs, 2).")
        if given.size and not 0 <= given.min() <= given.max() < len(self.proteins):
            raise ValueError(f"Pairs must hold protein numbers from 0 to {len(self.proteins) - 1}.")
        return np.ascontiguousarray(given, dtype=np.int32)

    def block(self, pairs: Pairs) -> NDArray[np.float32]:
        """The kernel of a few pairs with themselves."""
        out = np.empty((len(pairs), len(pairs)), np.float32)
        matrix_loops.fill_block(self.proteins, self._gamma, pairs, out)
        return out

    def matrix(self, rows: Pairs, columns: Pairs) -> NDArray[np.float64]:
        """K(rows, columns) in full, for solvers that need it."""
        out = np.empty((len(rows), len(columns)))
        matrix_loops.fill_matrix(self.proteins, self._gamma, self.checked(rows), self.checked(columns), out)
        return out

    def subtract_product(
        self, rows: Pairs, columns: Pairs, weights: NDArray[np.float64], out: NDArray[np.float64]
    ) -> None:
        """out -= K(rows, columns) @ weights, to float32 precision. Columns of weight 0 cost nothing.

        `weights` has shape (columns, LANES) and `out` has shape (rows, LANES).
        """
        used = weights.any(axis=1)
        if self.is_sparse:
            sparse_loops.subtract_product(self.proteins, self._gamma, rows, columns[used], weights[used], out)
        else:
            dense_loops.subtract_product(self.proteins, rows, columns[used], weights[used], out)

    def weighted_sums(self, rows: Pairs, columns: Pairs, weights: NDArray[np.float64]) -> NDArray[np.float64]:
        """K(rows, columns) @ weights, with float64 entries."""
        used = weights != 0
        return sparse_loops.weighted_sums(self.proteins, self._gamma, rows, columns[used], weights[used])
