"""Pairs in which every protein has a prescribed degree."""

from collections import defaultdict, deque
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ppiaudit.pairs.network import Blocked, Pairs, as_pairs

# A search visits a protein once per role, so in a dense corner one order of visits can miss a chain
# of swaps that another order finds. With two sides a protein has only one role.
SEARCH_ORDERS = 4


class Matching:
    """Negatives under construction, in which each protein is to have its `wanted` degree.

    Matchings that share `blocked` never draw the same pair. Given `side`, one flag per protein,
    every pair joins a flagged protein to an unflagged one.
    """

    def __init__(
        self,
        wanted: NDArray[np.int64],
        blocked: Blocked,
        rng: np.random.Generator,
        *,
        side: NDArray[np.bool_] | None = None,
    ) -> None:
        self.blocked, self.rng, self.side = blocked, rng, side
        self.missing = wanted.copy()
        self.members = self.missing > 0
        self.partners: defaultdict[int, list[int]] = defaultdict(list)

    def pairs(self) -> Pairs:
        return as_pairs(sorted((a, b) for a, partners in self.partners.items() for b in partners if a < b))

    def stranded(self) -> NDArray[np.intp]:
        """The proteins that lack partners. Two sides lack equally many, so then only the side with fewer."""
        lacking = np.flatnonzero(self.missing)
        if self.side is None:
            return lacking
        return min(lacking[self.side[lacking]], lacking[~self.side[lacking]], key=len)

    def fill_from_hubs_down(self) -> None:
        """From the highest degree down, draw partners uniformly among proteins that still need one."""
        shuffled = self.rng.permutation(np.flatnonzero(self.missing))
        for protein in shuffled[np.argsort(-self.missing[shuffled], kind="stable")].tolist():
            if self.missing[protein]:
                allowed = self._allowed(protein, self.missing > 0)
                count = min(self.missing[protein], len(allowed))
                for partner in self.rng.choice(allowed, count, replace=False).tolist():
                    self._join(protein, partner)

    def fill_by_shuffling_ends(self) -> None:
        """Pair the free ends at random, and again those that clashed, while that gains anything."""
        while True:
            ends = self.rng.permutation(np.repeat(np.arange(len(self.missing)), self.missing))
            if self.side is None:
                left, right = ends[:-1:2], ends[1::2]
            else:
                left, right = ends[self.side[ends]], ends[~self.side[ends]]
            for a, b in zip(left.tolist(), right.tolist(), strict=True):
                if (a, b) not in self.blocked:
                    self._join(a, b)
            if self.missing.sum() == len(ends):
                return

    def repair(self) -> None:
        """Place the stranded ends by chains of edge swaps, as far as any chain is found."""
        for protein in self.stranded().tolist():
            while self.missing[protein] and (chain := self._find_chain(protein)):
                for a, b in zip(chain[1::2], chain[2::2], strict=False):
                    self._part(a, b)
                for a, b in zip(chain[::2], chain[1::2], strict=True):
                    self._join(a, b)

    def forget(self, a: int, b: int) -> None:
        """Stop matching one positive. A protein left with a negative too many gives one up."""
        self.missing[[a, b]] -= 1
        for protein in (a, b):
            if self.missing[protein] < 0:
                partners = self.partners[protein]
                self._part(protein, partners[self.rng.integers(len(partners))])

    def _find_chain(self, start: int) -> list[int] | None:
        searches = (self._search(start) for _ in range(SEARCH_ORDERS if self.side is None else 1))
        return next((chain for chain in searches if chain), None)

    def _search(self, start: int) -> list[int] | None:
        """Breadth first, for proteins s, x, y, ..., t such that s-x can be made by breaking x-y, and so on
        until a pair is made with t, which also lacks a partner."""
        lacking = self.missing > 0
        lacking[start] = self.missing[start] > 1
        untried = self.members.copy()
        freed = {start}

        def closed(chain: list[int]) -> list[int] | None:
            lasts = self._allowed(chain[-1], lacking).tolist()
            lasts = [last for last in lasts if not _uses(chain, chain[-1], last)]
            return [*chain, lasts[self.rng.integers(len(lasts))]] if lasts else None

        if direct := closed([start]):
            return direct
        chains = deque([[start]])
        while chains:
            chain = chains.popleft()
            for taken in self.rng.permutation(self._allowed(chain[-1], untried)).tolist():
                if _uses(chain, chain[-1], taken):
                    continue
                untried[taken] = False
                for loser in self.rng.permutation(self.partners[taken]).tolist():
                    if loser in freed or _uses(chain, taken, loser):
                        continue
                    freed.add(loser)
                    chains.append([*chain, taken, loser])
                    if whole := closed(chains[-1]):
                        return whole
        return None

    def _allowed(self, protein: int, among: NDArray[np.bool_]) -> NDArray[np.intp]:
        if self.side is not None:
            among = among & (self.side != self.side[protein])
        return self.blocked.allowed(protein, among)

    def _join(self, a: int, b: int) -> None:
        self.blocked.add(a, b)
        for protein, partner in ((a, b), (b, a)):
            self.partners[protein].append(partner)
            self.missing[protein] -= 1

    def _part(self, a: int, b: int) -> None:
        self.blocked.remove(a, b)
        for protein, partner in ((a, b), (b, a)):
            self.partners[protein].remove(partner)
            self.missing[protein] += 1


def _uses(chain: list[int], a: int, b: int) -> bool:
    return any(step in ((a, b), (b, a)) for step in pairwise(chain))
