"""A synthetic network with hubs and a planted sequence signal."""

import numpy as np

from ppiaudit.pairs.network import Pairs, distinct_pairs
from ppiaudit.proteins.features import AMINO_ACIDS

FAMILIES = 12  # family 2k binds family 2k + 1
MOTIF_LENGTH = 60


def synthetic_network(
    *, proteins: int = 900, draws: int = 3600, signal: float = 0.3, seed: int = 0
) -> tuple[list[str], Pairs]:
    """Random sequences, and interactions among them.

    Each protein carries its family's motif and has a popularity that its sequence does not show. Each of
    `draws` takes two proteins by popularity; a share `signal` takes the second from the family that the first
    one binds. Repeats and self pairs are dropped.
    """
    rng = np.random.default_rng(seed)
    letters = np.array(list(AMINO_ACIDS))

    def random_stretch(length: int | np.integer) -> str:
        return "".join(rng.choice(letters, length))

    motifs = [random_stretch(MOTIF_LENGTH) for _ in range(FAMILIES)]
    family = rng.permutation(proteins) % FAMILIES
    sequences = [
        random_stretch(rng.integers(40, 160)) + motifs[own] + random_stretch(rng.integers(40, 160)) for own in family
    ]
    popularity = (rng.permutation(proteins) + 6.0) ** -1.0

    def pick(weights: np.ndarray) -> int:
        return int(rng.choice(proteins, p=weights / weights.sum()))

    firsts = [pick(popularity) for _ in range(draws)]
    pairs = [(a, pick(popularity * (family == family[a] ^ 1) if rng.random() < signal else popularity)) for a in firsts]
    return sequences, distinct_pairs([(a, b) for a, b in pairs if a != b])
