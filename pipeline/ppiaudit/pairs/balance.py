"""Negatives in which every protein has the degree that it has in the positives."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ppiaudit.pairs.matching import Matching
from ppiaudit.pairs.network import Blocked, Pairs, degrees


@dataclass(frozen=True)
class Balance:
    """Negatives for groups of positives: `matchings[group[i]]` is to match positive i."""

    group: NDArray[np.int64]
    matchings: list[Matching]

    def negatives(self) -> tuple[Pairs, NDArray[np.int64]]:
        """The negatives and their groups."""
        drawn = [matching.pairs() for matching in self.matchings]
        return np.concatenate(drawn), np.repeat(np.arange(len(drawn)), [len(pairs) for pairs in drawn])

    def missing(self) -> NDArray[np.int64]:
        """How many negatives each protein lacks."""
        return np.sum([matching.missing for matching in self.matchings], axis=0)


def balance_whole(positives: Pairs, forbidden: Pairs, *, rng: np.random.Generator) -> Balance:
    """Yu et al.'s balanced sampling (BRS-nonint), with stranded proteins repaired by edge swaps."""
    blocked = Blocked.around(positives, forbidden)
    matching = Matching(degrees(positives, blocked.n_proteins), blocked, rng)
    matching.fill_from_hubs_down()
    matching.repair()
    return Balance(np.zeros(len(positives), np.int64), [matching])


def balance_folds(
    positives: Pairs,
    forbidden: Pairs,
    fold: NDArray[np.int16],
    *,
    rng: np.random.Generator,
    seeds: NDArray[np.int32] | None = None,
) -> Balance:
    """Re-pair the ends of each fold's positives. A negative's fold is its group // 2.

    Every positive of a subset touches one of its `seeds`, and a model would notice negatives that did not.
    So seed-seed pairs (even groups) and seed-other pairs (odd groups) are re-paired separately.
    """
    blocked = Blocked.around(positives, forbidden)
    is_seed = np.isin(np.arange(blocked.n_proteins), positives if seeds is None else seeds)
    group = 2 * fold.astype(np.int64) + (is_seed[positives].sum(axis=1) == 1)
    matchings = [
        Matching(degrees(positives[group == g], blocked.n_proteins), blocked, rng, side=is_seed if g % 2 else None)
        for g in range(group.max() + 1)
    ]
    for matching in matchings:
        matching.fill_by_shuffling_ends()
    for matching in matchings:
        matching.repair()
    return Balance(group, matchings)


def trim_to_exact(
    positives: Pairs, balances: Sequence[Balance], *, rng: np.random.Generator
) -> tuple[NDArray[np.bool_], list[int]]:
    """Give up positives of stranded proteins until every one of `balances` is exact.

    Returns which positives are kept, and the proteins that cost the others, costliest first.
    """
    kept = np.ones(len(positives), bool)
    blame: Counter[int] = Counter()
    groups = [(balance.group == g, m) for balance in balances for g, m in enumerate(balance.matchings)]
    while inexact := [(in_group, matching) for in_group, matching in groups if matching.missing.any()]:
        in_group, matching = max(inexact, key=lambda entry: entry[1].missing.max())
        protein = int(matching.missing.argmax())
        own = rng.permutation(np.flatnonzero(kept & in_group & (positives == protein).any(axis=1)))
        # Giving up a positive whose other end is stranded too settles two ends at once.
        own = own[np.argsort(~(matching.missing[positives[own]] > 0).all(axis=1), kind="stable")]
        given_up = own[: matching.missing[protein]]
        kept[given_up] = False
        blame[protein] += len(given_up)
        for balance in balances:
            for positive in given_up:
                balance.matchings[balance.group[positive]].forget(*positives[positive].tolist())
            for g in np.unique(balance.group[given_up]):
                balance.matchings[g].repair()
    return kept, [protein for protein, _ in blame.most_common()]
