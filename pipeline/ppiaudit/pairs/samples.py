"""Labelled pairs in folds, under each protocol for drawing negatives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ppiaudit.pairs.balance import Balance, balance_folds, balance_whole, trim_to_exact
from ppiaudit.pairs.negatives import simple_negatives, uniform_negatives
from ppiaudit.pairs.network import Pairs, cut_folds, distinct_pairs
from ppiaudit.randomness import stream

Method = Literal["simple", "uniform", "balanced", "fold-balanced"]


@dataclass(frozen=True)
class Sample:
    """Pairs, shape (pairs, 2), with a label and a fold (from 0) for each."""

    pairs: Pairs
    labels: NDArray[np.bool_]
    fold: NDArray[np.int16]

    def test_masks(self) -> NDArray[np.bool_]:
        """Which pairs each fold holds out, shape (folds, pairs)."""
        return self.fold == np.arange(self.fold.max() + 1)[:, None]


@dataclass(frozen=True)
class HeldOut:
    """A score per pair and, for an SVM, whether each fold converged."""

    scores: NDArray[np.float64]
    converged: NDArray[np.bool_] | None = None


@dataclass(frozen=True)
class Draw:
    """One sample per method, all with the same positives in the same folds.

    `unmatched` are the positives given up for exact balance, and `stranded` the proteins, costliest first,
    that had too few allowed partners.
    """

    samples: dict[Method, Sample]
    unmatched: Pairs
    stranded: list[int]


def draw_samples(
    positives: Pairs,
    forbidden: Pairs | None = None,
    *,
    methods: Sequence[Method] = ("fold-balanced",),
    folds: int = 10,
    ratio: float = 1.0,
    seeds: NDArray[np.int32] | None = None,
    exact: bool = True,
    seed: int = 0,
) -> Draw:
    """Draw negatives among the positives' proteins: never a self pair, a repeat, a positive or `forbidden`.

    Parameters
    ----------
    ratio
        Negatives per positive, for ``"uniform"`` alone.
    seeds
        The seed proteins, if the positives are a subset.
    exact
        Where degrees cannot be matched, give up positives until they are. Otherwise keep every positive, with
        the closest negatives found.

    Examples
    --------
    >>> ring = np.array([(i, (i + 1) % 40) for i in range(40)])
    >>> sample = draw_samples(ring, methods=["balanced"], folds=4).samples["balanced"]
    >>> np.unique(np.bincount(sample.pairs[~sample.labels].ravel()))
    array([2])
    """
    positives = distinct_pairs(positives)
    if not len(positives) or (positives[:, 0] == positives[:, 1]).any():
        raise ValueError("Expected at least one positive, and no self pairs.")
    forbidden = positives if forbidden is None else distinct_pairs(np.concatenate([positives, forbidden]))
    fold = cut_folds(len(positives), folds, stream(seed, "folds"))

    balances: dict[Method, Balance] = {}
    if "balanced" in methods:
        balances["balanced"] = balance_whole(positives, forbidden, rng=stream(seed, "balanced"))
    if "fold-balanced" in methods:
        rng = stream(seed, "fold-balanced")
        balances["fold-balanced"] = balance_folds(positives, forbidden, fold, rng=rng, seeds=seeds)
    if exact:
        kept, stranded = trim_to_exact(positives, list(balances.values()), rng=stream(seed, "trim"))
    else:
        kept = np.ones(len(positives), bool)
        missing = sum((balance.missing() for balance in balances.values()), start=np.zeros(1, np.int64))
        stranded = np.argsort(-missing, kind="stable")[: np.count_nonzero(missing)].tolist()

    def sample_for(method: Method) -> Sample:
        rng = stream(seed, "negatives", method)
        if method in balances:
            negatives, group = balances[method].negatives()
        elif not kept.any():
            negatives = positives[kept]
        elif method == "simple":
            negatives = simple_negatives(positives[kept], forbidden, rng=rng)
        elif method == "uniform":
            negatives = uniform_negatives(positives[kept], forbidden, rng=rng, ratio=ratio)
        else:
            raise ValueError(f"Unknown method {method!r}.")
        negative_fold = group // 2 if method == "fold-balanced" else cut_folds(len(negatives), folds, rng)
        pairs = np.concatenate([positives[kept], negatives])
        labels = np.arange(len(pairs)) < kept.sum()
        return Sample(pairs, labels, np.concatenate([fold[kept], negative_fold]).astype(np.int16))

    return Draw({method: sample_for(method) for method in methods}, positives[~kept], stranded)
