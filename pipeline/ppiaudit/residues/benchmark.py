"""From chains to a benchmark's proteins: merged over complexes, then thinned."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import count

import numpy as np
from numpy.typing import NDArray

from ppiaudit.omissions import Omission
from ppiaudit.proteins.homology import Hits, clusters
from ppiaudit.randomness import stream
from ppiaudit.residues.chains import BIT, OBSERVED, Chain, Marks
from ppiaudit.residues.labels import Labels
from ppiaudit.residues.mapping import map_onto

SHORTEST = 30
SAME_CONSTRUCT = 0.8  # share of a chain that must fit a longer chain of its protein to be merged onto it

Placed = tuple[Chain, NDArray[np.int64]]


@dataclass(frozen=True)
class Protein:
    """`marks` is the union over `chains`, and `single_marks` is from those of one entry. `dropped` is why it is out."""

    id: str
    accession: str | None
    full_sequence: bool
    sequence: str
    chains: tuple[str, ...]
    marks: Marks
    single_marks: Marks
    has_interfaces: bool
    dropped: str | None = None


def merge_chains(
    chains: Iterable[Chain], full: Mapping[str, str], *, fragments: Collection[str] = (), seed: int = 0
) -> tuple[list[Protein], list[Omission]]:
    """One protein per full sequence that a chain maps onto, and per remaining sequence of a chain. Sorted by id."""
    ordered = sorted(chains, key=lambda chain: (-len(chain.sequence), chain.id, chain.sequence, chain.marks.tobytes()))
    mapped, on_full, on_own = cache(map_onto), defaultdict(list), []
    misfits = []
    for chain in ordered:
        named = [name for accession in chain.accessions if (name := _name_in(full, accession))]
        candidates = named or ([] if chain.accessions else _only_holder(chain.sequence, full))
        fits = [(name, places) for name in candidates if (places := mapped(chain.sequence, full[name])) is not None]
        for name, places in fits:
            on_full[name].append((chain, places))
        if not fits:
            on_own.append(chain)
            misfits += [chain.id] * bool(named)

    proteins = [_merged(name, name, full[name], placed, seed, is_full=True) for name, placed in on_full.items()]
    taken, groups = set(on_full), list(on_full.values())
    for placed in _group_by_own_sequence(on_own):
        first = placed[0][0]
        name = next(name for number in count(1) if (name := first.id + f".{number}" * (number > 1)) not in taken)
        taken.add(name)
        groups.append(placed)
        proteins.append(_merged(name, ",".join(first.accessions) or None, first.sequence, placed, seed, is_full=False))

    proteins = [replace(protein, dropped=_flaw(protein, fragments)) for protein in proteins]
    reason = "they do not fit their accession's sequence, so keep their own"
    return sorted(proteins, key=lambda p: p.id), [
        Omission("mapping", reason, "chains", len(misfits), tuple(misfits)),
        _lost_sites(groups),
    ]


def thin(
    proteins: Sequence[Protein], hits: Hits, n_training: int, *, keep_redundant: bool, sample: int | None, seed: int
) -> list[Protein]:
    """Mark homologues of training proteins, all but one of each cluster, and all but a sample, as dropped.

    `hits` numbers `proteins` from 0, and the training proteins after them.
    """
    n = len(proteins)
    cluster = clusters(hits, n + n_training)
    trained_on = set(cluster[n:].tolist())
    # A training chain is often one domain of a whole protein here, which the clusters' rule would let through.
    part_trained_on = set(hits.pairs[hits.one_covered() & (hits.pairs.max(axis=1) >= n)].ravel().tolist())
    dropped: dict[int, str] = {}
    represented = set()
    for number in sorted(range(n), key=lambda number: -np.count_nonzero(proteins[number].marks)):
        if cluster[number] in trained_on or number in part_trained_on:
            dropped[number] = "homologous to a training protein"
        elif cluster[number] in represented and not keep_redundant:
            dropped[number] = "redundant: a better observed homologue is kept"
        else:
            represented.add(cluster[number])
    if sample:
        left = stream(seed, "sample").permutation([number for number in range(n) if number not in dropped])
        dropped |= dict.fromkeys(left[sample:].tolist(), "not in the random sample")
    return [replace(protein, dropped=dropped.get(number)) for number, protein in enumerate(proteins)]


def labels_of(
    proteins: Sequence[Protein], *, single_complex: bool = False, unobserved_as_non_binding: bool = False
) -> Labels:
    marks = np.concatenate([protein.single_marks if single_complex else protein.marks for protein in proteins])
    return Labels(
        {protein.id: protein.sequence for protein in proteins},
        (marks & OBSERVED > 0) | unobserved_as_non_binding,
        {partner: marks & bit > 0 for partner, bit in BIT.items()},
    )


def _name_in(full: Mapping[str, str], accession: str) -> str | None:
    return next((name for name in (accession, accession.partition("-")[0]) if name in full), None)


def _only_holder(sequence: str, full: Mapping[str, str]) -> list[str]:
    """For a chain with no accession: the full sequence that holds it, if just one does."""
    holders = [name for name, text in full.items() if sequence in text] if len(sequence) >= SHORTEST else []
    return holders if len(holders) == 1 else []


def _group_by_own_sequence(longest_first: list[Chain]) -> Iterator[list[Placed]]:
    """Chains with one sequence go together, and so do constructs of one accession, onto the longest."""
    by_accessions: defaultdict[tuple[str, ...], list[list[Placed]]] = defaultdict(list)
    seen: dict[str, tuple[list[Placed], NDArray[np.int64]]] = {}
    for chain in longest_first:
        if chain.sequence not in seen:
            for group in by_accessions[chain.accessions] if chain.accessions else []:
                places = map_onto(chain.sequence, group[0][0].sequence)
                if places is not None and np.mean(places >= 0) >= SAME_CONSTRUCT:
                    break
            else:
                group, places = [], np.arange(len(chain.sequence))
                by_accessions[chain.accessions].append(group)
            seen[chain.sequence] = group, places
        group, places = seen[chain.sequence]
        group.append((chain, places))
    return (group for groups in by_accessions.values() for group in groups)


def _merged(
    name: str, accession: str | None, sequence: str, placed: list[Placed], seed: int, *, is_full: bool
) -> Protein:
    by_entry: defaultdict[str, Marks] = defaultdict(lambda: np.zeros(len(sequence), np.uint8))
    for chain, places in placed:
        by_entry[chain.entry][places[places >= 0]] |= chain.marks[places >= 0]
    complexes = sorted(entry for entry, marks in by_entry.items() if (marks & BIT["protein"]).any()) or sorted(by_entry)
    single = by_entry[complexes[stream(seed, "single complex", name).integers(len(complexes))]]
    union, chains = np.bitwise_or.reduce(list(by_entry.values())), tuple(sorted({chain.id for chain, _ in placed}))
    has_interfaces = any(chain.has_interfaces for chain, _ in placed)
    return Protein(name, accession, is_full, sequence, chains, union, single, has_interfaces)


def _flaw(protein: Protein, fragments: Collection[str]) -> str | None:
    if protein.id in fragments:
        return "a fragment, as its FASTA header says"
    if len(protein.sequence.replace("X", "")) < SHORTEST:
        return f"a fragment of under {SHORTEST} known residues"
    return None if protein.marks.any() else "no residue has its backbone in a structure"


def _lost_sites(groups: list[list[Placed]]) -> Omission:
    unplaced: dict[int, tuple[str, NDArray[np.bool_]]] = {}
    for chain, places in (entry for group in groups for entry in group):
        # A fusion is placed on each of its proteins.
        _, so_far = unplaced.get(id(chain), ("", chain.marks > OBSERVED))
        unplaced[id(chain)] = chain.id, so_far & (places < 0)
    names = tuple(sorted({name for name, flags in unplaced.values() if flags.any()}))
    total = sum(int(flags.sum()) for _, flags in unplaced.values())
    return Omission(
        "mapping", "binding, but in a tag or another part that the protein's sequence lacks", "residues", total, names
    )
