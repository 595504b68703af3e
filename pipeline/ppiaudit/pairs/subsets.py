"""Parts of a network that keep its hubs: every interaction of some random seed proteins."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ppiaudit.errors import InputError
from ppiaudit.pairs.network import Pairs
from ppiaudit.pairs.samples import Method, draw_samples
from ppiaudit.randomness import stream

ACCEPTED_LOSS = 0.01
MOST_DRAWS = 20


@dataclass(frozen=True)
class Subset:
    positives: Pairs
    seeds: NDArray[np.int32]


def draw_subset(
    network: Pairs, *, rng: np.random.Generator, proteins: int | None = None, pairs: int | None = None
) -> Subset:
    """Take `proteins` random seeds, or add seeds until their interactions number at least `pairs`."""
    order = rng.permutation(np.unique(network))
    rank = np.zeros(order.max() + 1, np.int64)
    rank[order] = np.arange(len(order))
    joins_at = rank[network].min(axis=1)
    if proteins is not None and pairs is None:
        asked, available, unit = proteins, len(order), "proteins"
    elif pairs is not None and proteins is None:
        asked, available, unit = pairs, len(network), "pairs"
    else:
        raise ValueError("Give either proteins or pairs.")
    if asked > available:
        raise InputError(
            f"--subset-{unit} is {asked:,}, but the cleaned network has only {available:,} {unit}. "
            "Lower it, or leave out --subsets to use the whole network."
        )
    n_seeds = asked if unit == "proteins" else np.sort(joins_at)[asked - 1] + 1
    return Subset(network[joins_at < n_seeds], np.sort(order[:n_seeds]))


def draw_balanceable_subset(
    network: Pairs,
    forbidden: Pairs,
    *,
    methods: Sequence[Method],
    folds: int,
    seed: int,
    proteins: int | None = None,
    pairs: int | None = None,
) -> tuple[Subset, list[int]]:
    """The first subset that `draw_samples`, with the same `seed`, balances at a cost of at most 1% of its positives.

    If none of 20 does, the one that loses least. Also returns, for each other draw, the protein that cost it most.
    """
    balancing = [method for method in methods if method in ("balanced", "fold-balanced")]
    tried = []
    for attempt in range(MOST_DRAWS):
        subset = draw_subset(network, rng=stream(seed, "subset", attempt), proteins=proteins, pairs=pairs)
        draw = draw_samples(subset.positives, forbidden, methods=balancing, folds=folds, seeds=subset.seeds, seed=seed)
        loss = len(draw.unmatched) / len(subset.positives)
        tried.append((loss, subset, draw.stranded))
        if loss <= ACCEPTED_LOSS:
            break
    best = min(tried, key=lambda trial: trial[0])[1]
    return best, [stranded[0] for _, subset, stranded in tried if subset is not best]
