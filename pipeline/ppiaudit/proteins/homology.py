"""Homology: E < 0.001, at least 25% identity, and at least half of both sequences covered."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

MAX_EVALUE = 1e-3
LEAST_IDENTITY = 0.25
LEAST_COVER = 0.5


class Alignment(NamedTuple):
    """Between two numbered sequences, with E < 0.001. The rest are shares, from 0 to 1."""

    query: int
    target: int
    identity: float
    query_cover: float
    target_cover: float


@dataclass(frozen=True)
class Hits:
    """`pairs` and `cover` have shape (hits, 2)."""

    pairs: NDArray[np.int64]
    identity: NDArray[np.float64]
    cover: NDArray[np.float64]

    @classmethod
    def of(cls, alignments: Iterable[Alignment]) -> "Hits":
        rows = np.array(list(alignments), np.float64).reshape(-1, 5)
        return cls(rows[:, :2].astype(np.int64), rows[:, 2], rows[:, 3:])

    def both_covered(self) -> NDArray[np.bool_]:
        return np.asarray((self.identity >= LEAST_IDENTITY) & (self.cover.min(axis=1) >= LEAST_COVER))

    def one_covered(self) -> NDArray[np.bool_]:
        return np.asarray((self.identity >= LEAST_IDENTITY) & (self.cover.max(axis=1) >= LEAST_COVER))


def clusters(hits: Hits, n_sequences: int) -> NDArray[np.int32]:
    """Each sequence's connected component of homologues."""
    links = hits.pairs[hits.both_covered()]
    graph = csr_array((np.ones(len(links)), tuple(links.T)), shape=(n_sequences, n_sequences))
    return np.asarray(connected_components(graph, directed=False)[1])


def identical(sequences: Sequence[str]) -> Iterator[Alignment]:
    """Searches mask low complexity, and so can miss even these."""
    first: dict[str, int] = {}
    for number, sequence in enumerate(sequences):
        if first.setdefault(sequence, number) != number:
            yield Alignment(first[sequence], number, 1, 1, 1)


def search_with_phmmer(sequences: Sequence[str], queries: range) -> Iterator[Alignment]:
    """Some of the sequences against all, on one core. A hit's domains are pooled into one alignment."""
    import pyhmmer

    amino = pyhmmer.easel.Alphabet.amino()
    digital = [
        pyhmmer.easel.TextSequence(name=str(n), sequence=text).digitize(amino) for n, text in enumerate(sequences)
    ]
    targets: Any = pyhmmer.easel.DigitalSequenceBlock(amino, digital)
    asked: Any = [digital[number] for number in queries]
    for query, hits in zip(queries, pyhmmer.phmmer(asked, targets, cpus=1, E=MAX_EVALUE), strict=True):
        for hit in hits.reported:
            if (target := int(hit.name)) == query:
                continue
            covered = np.zeros(len(sequences[query]), bool), np.zeros(len(sequences[target]), bool)
            same = columns = 0
            for domain in [domain for domain in hit.domains if domain.i_evalue < MAX_EVALUE] or [hit.best_domain]:
                aligned = domain.alignment
                covered[0][aligned.hmm_from - 1 : aligned.hmm_to] = True
                covered[1][aligned.target_from - 1 : aligned.target_to] = True
                rows = aligned.hmm_sequence.upper(), aligned.target_sequence.upper()
                same, columns = same + sum(a == b for a, b in zip(*rows, strict=True)), columns + len(rows[0])
            yield Alignment(query, target, same / columns, float(covered[0].mean()), float(covered[1].mean()))
