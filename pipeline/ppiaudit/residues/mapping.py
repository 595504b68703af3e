"""From a chain's sequence, with its tags, gaps and mutations, onto the protein's full sequence."""

from functools import cache
from typing import Any

import numpy as np
from Bio.Align import PairwiseAligner
from numpy.typing import NDArray

LEAST_IDENTITY = 0.9
LEAST_ALIGNED = 20  # residues, or most of a shorter chain


def map_onto(chain: str, full: str) -> NDArray[np.int64] | None:
    """Each residue's place in `full`, or -1 for one that has none. None if the chain is not from that protein."""
    if (start := full.find(chain)) >= 0:
        return np.arange(start, start + len(chain))
    places = np.full(len(chain), -1)
    if (alignment := next(iter(_aligner().align(chain, full)), None)) is not None:
        for (first, last), (full_first, full_last) in zip(*alignment.aligned, strict=True):
            places[first:last] = np.arange(full_first, full_last)
    pairs = [(letter, full[place]) for letter, place in zip(chain, places, strict=True) if place >= 0]
    identical = sum(a == b or "X" in (a, b) for a, b in pairs)
    return (
        places
        if len(pairs) >= min(LEAST_ALIGNED, 0.6 * len(chain)) and identical >= LEAST_IDENTITY * len(pairs)
        else None
    )


@cache
def _aligner() -> Any:
    # A gap is dear to open, so that a tag cannot match by chance, and cheap to extend, as missing loops are long.
    return PairwiseAligner(
        mode="local", match_score=2, mismatch_score=-2, open_gap_score=-10, extend_gap_score=-0.05, wildcard="X"
    )
