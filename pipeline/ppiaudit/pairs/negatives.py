"""Negatives that ignore degrees. `balance` draws those that match them."""

from collections import deque

import numpy as np

from ppiaudit.errors import InputError
from ppiaudit.pairs.matching import Matching
from ppiaudit.pairs.network import Blocked, Pairs, as_pairs, degrees, distinct_pairs

BLIND_TRIES = 8  # guesses at a partner before the allowed ones are listed


def simple_negatives(positives: Pairs, forbidden: Pairs, *, rng: np.random.Generator) -> Pairs:
    """Give each protein in turn one random partner, until there are as many negatives as positives.

    Every protein that has an allowed partner appears. Fewer pairs come back only if no more exist.
    """
    blocked = Blocked.around(positives, forbidden)
    members = degrees(positives, blocked.n_proteins) > 0
    proteins = np.flatnonzero(members)
    turns = rng.permutation(proteins).tolist()
    drawn: list[list[int]] = []
    if len(positives) < len(proteins):
        # One round would not reach every protein, so first pair them off with each other.
        cover = Matching(members.astype(np.int64), blocked, rng)
        cover.fill_by_shuffling_ends()
        cover.repair()
        drawn = cover.pairs().tolist()
        turns.sort(key=lambda protein: -cover.missing[protein])

    def partner_of(protein: int) -> int | None:
        for _ in range(BLIND_TRIES):
            if (protein, guess := int(proteins[rng.integers(len(proteins))])) not in blocked:
                return guess
        allowed = blocked.allowed(protein, members)
        return int(rng.choice(allowed)) if len(allowed) else None

    queue = deque(turns)
    while queue and len(drawn) < len(positives):
        protein = queue.popleft()
        if (partner := partner_of(protein)) is not None:
            blocked.add(protein, partner)
            drawn.append([protein, partner])
            queue.append(protein)
    return distinct_pairs(drawn)


def uniform_negatives(positives: Pairs, forbidden: Pairs, *, rng: np.random.Generator, ratio: float = 1.0) -> Pairs:
    """`ratio` negatives per positive, uniform over the allowed pairs of the positives' proteins."""
    proteins = np.unique(positives)
    known = distinct_pairs(np.concatenate([positives, forbidden]))
    known = np.searchsorted(proteins, known[np.isin(known, proteins).all(axis=1) & (known[:, 0] != known[:, 1])])
    # Number all pairs row by row, draw ranks among the allowed, and step over the known ones.
    row_starts = np.concatenate([[0], np.cumsum(np.arange(len(proteins) - 1, 0, -1))])
    taken = row_starts[known[:, 0]] + known[:, 1] - known[:, 0] - 1
    available, wanted = row_starts[-1] - len(taken), round(ratio * len(positives))
    if wanted > available:
        raise InputError(
            f"{wanted:,} uniform negatives were asked for, but only {available:,} pairs of these "
            f"{len(proteins):,} proteins are allowed. Lower --ratio."
        )
    ranks = np.sort(rng.choice(available, wanted, replace=False))
    numbers = ranks + np.searchsorted(taken - np.arange(len(taken)), ranks, side="right")
    first = np.searchsorted(row_starts, numbers, side="right") - 1
    return as_pairs(proteins[np.column_stack([first, numbers - row_starts[first] + first + 1])])
