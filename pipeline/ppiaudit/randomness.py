"""Independent, repeatable random streams."""

import hashlib

import numpy as np


def derived_seed(seed: int, *names: str | int) -> int:
    """A seed that depends on `seed` and `names` alone, not on what else was drawn or where."""
    return int.from_bytes(hashlib.sha256("/".join(map(str, (seed, *names))).encode()).digest()[:8])


def stream(seed: int, *names: str | int) -> np.random.Generator:
    return np.random.default_rng(derived_seed(seed, *names))
