"""Domain hits: finding them with profile HMMs, and turning them into features."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_array

if TYPE_CHECKING:
    from pyhmmer.plan7 import HMM

DomainWeight = Literal["count", "binary", "score", "evalue"]
MAX_EVALUE = 0.01
SMALLEST_EVALUE = 1e-300  # stands in for an E-value printed as 0


class Hit(NamedTuple):
    """One occurrence of a domain in a protein."""

    protein: str
    domain: str
    evalue: float | None = None
    score: float | None = None


def scan(sequences: Mapping[str, str], profiles: Iterable["HMM"], *, library_size: int) -> Iterator[Hit]:
    """Search sequences with profiles, on one core.

    E-values are per library, as hmmscan's are, so they do not depend on which sequences are searched together.
    A profile hits where the full sequence has E < 0.01. Each domain with E < 0.01 of its own is then one
    occurrence, and the best domain always is.
    """
    import pyhmmer

    amino = pyhmmer.easel.Alphabet.amino()
    targets: Any = pyhmmer.easel.DigitalSequenceBlock(
        amino,
        [pyhmmer.easel.TextSequence(name=name, sequence=text).digitize(amino) for name, text in sequences.items()],
    )
    for hits in pyhmmer.hmmsearch(profiles, targets, cpus=1, Z=library_size, domZ=1, E=MAX_EVALUE):
        family = family_of(hits.query.accession or hits.query.name)
        for hit in hits.reported:
            significant = [domain for domain in hit.domains if domain.i_evalue < MAX_EVALUE]
            for domain in significant or [hit.best_domain]:
                yield Hit(hit.name, family, hit.evalue, domain.score)


def family_of(name: str) -> str:
    """PF00005.25 and PF00005 are one family."""
    return re.sub(r"^(PF\d+)\.\d+$", r"\1", name)


def domain_features(proteins: Sequence[str], hits: Iterable[Hit], *, weight: DomainWeight = "count") -> csr_array:
    """Shape (proteins, families). An entry is the family's number of occurrences, 1, their summed score, or
    -log10 of their lowest E-value."""
    row_of = {protein: row for row, protein in enumerate(proteins)}
    found: defaultdict[tuple[int, str], list[Hit]] = defaultdict(list)
    for hit in hits:
        if hit.protein in row_of:
            found[row_of[hit.protein], hit.domain].append(hit)
    families, columns = np.unique([family for _, family in found], return_inverse=True)
    values = [_WEIGHTS[weight](occurrences) for occurrences in found.values()]
    rows = [row for row, _ in found]
    return csr_array((values, (rows, columns)), shape=(len(proteins), len(families)), dtype=np.float64)


_WEIGHTS: dict[DomainWeight, Callable[[list[Any]], float]] = {
    "count": len,
    "binary": lambda hits: 1.0,
    "score": lambda hits: math.fsum(hit.score for hit in hits),
    "evalue": lambda hits: -math.log10(max(min(hit.evalue for hit in hits), SMALLEST_EVALUE)),
}
