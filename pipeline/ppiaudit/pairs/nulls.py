"""Networks with nothing to learn but their degrees."""

from typing import Literal

import numpy as np

from ppiaudit.pairs.network import Blocked, Pairs, distinct_pairs

Null = Literal["rewired", "permuted"]
SWEEPS = 20  # each offers every edge one swap


def rewire(network: Pairs, *, rng: np.random.Generator) -> Pairs:
    """A random network with the same degrees, by swapping the ends of pairs of edges (Maslov & Sneppen 2002)."""
    blocked = Blocked(network, int(network.max()) + 1)
    for _ in range(SWEEPS):
        edges = rng.permuted(rng.permutation(network), axis=1).tolist()
        for first, second in zip(edges[::2], edges[1::2], strict=False):
            (a, b), (c, d) = first, second
            if (a, d) not in blocked and (c, b) not in blocked:
                blocked.remove(a, b)
                blocked.remove(c, d)
                blocked.add(a, d)
                blocked.add(c, b)
                first[1], second[1] = d, b
        network = np.array(edges, np.int32)
    return distinct_pairs(network)
