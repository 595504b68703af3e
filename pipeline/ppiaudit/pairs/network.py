"""Unordered pairs of protein numbers, and sets of them."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Pairs = NDArray[np.int32]
"""Shape (pairs, 2). Each entry is a protein's number, from 0."""


def as_pairs(pairs: ArrayLike) -> Pairs:
    """The pairs in their given order, each with its lower number first."""
    return np.sort(np.asarray(pairs, dtype=np.int32).reshape(-1, 2), axis=1)


def distinct_pairs(pairs: ArrayLike) -> Pairs:
    """The distinct pairs, sorted, so that the order in which they came cannot matter."""
    ordered = as_pairs(pairs).astype(np.int64)
    codes = np.unique(ordered[:, 0] << 32 | ordered[:, 1])
    return np.column_stack([codes >> 32, codes & 0xFFFFFFFF]).astype(np.int32)


def degrees(pairs: Pairs, n_proteins: int) -> NDArray[np.int64]:
    """How many of the pairs each protein is in."""
    return np.bincount(pairs.ravel(), minlength=n_proteins)


def cut_folds(count: int, folds: int, rng: np.random.Generator) -> NDArray[np.int16]:
    """A random fold, from 0, for each of `count` items. The folds' sizes differ by at most one."""
    return (rng.permutation(count) % folds).astype(np.int16)


class Blocked:
    """The pairs that may not be drawn: self pairs, forbidden pairs and those drawn already.

    It holds the blocked pairs alone, never their complement.
    """

    def __init__(self, forbidden: Pairs, n_proteins: int) -> None:
        self.n_proteins = n_proteins
        self.partners: list[set[int]] = [{protein} for protein in range(n_proteins)]
        for a, b in forbidden.tolist():
            self.add(a, b)

    @classmethod
    def around(cls, positives: Pairs, forbidden: Pairs) -> "Blocked":
        """Block the positives, and the forbidden pairs among their proteins."""
        relevant = forbidden[np.isin(forbidden, positives).all(axis=1)]
        return cls(np.concatenate([positives, relevant]), int(positives.max(initial=0)) + 1)

    def __contains__(self, pair: tuple[int, int]) -> bool:
        return pair[1] in self.partners[pair[0]]

    def add(self, a: int, b: int) -> None:
        self.partners[a].add(b)
        self.partners[b].add(a)

    def remove(self, a: int, b: int) -> None:
        self.partners[a].remove(b)
        self.partners[b].remove(a)

    def allowed(self, protein: int, among: NDArray[np.bool_]) -> NDArray[np.intp]:
        """The proteins marked in `among` that `protein` may still be paired with."""
        marked = among.copy()
        marked[list(self.partners[protein])] = False
        return np.flatnonzero(marked)
