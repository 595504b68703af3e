"""Contacts between molecules: two atoms closer than the sum of their van der Waals radii plus 0.5 Å."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from ppiaudit.residues.chains import Marks

Floats = NDArray[np.float64]
SLACK = 0.5
SAME_PLACE = 1.0


@dataclass(frozen=True)
class Molecule:
    """Heavy atoms. `conformer` is 0 for an atom with one location, and `partner` is the bit that touching it sets.

    A protein chain also has a `chain`, its number, and each atom's `place` in its sequence.
    """

    positions: Floats
    radii: Floats
    conformer: NDArray[np.uint8]
    partner: Marks
    chain: int | None = None
    place: NDArray[np.int64] | None = None

    @cached_property
    def tree(self) -> KDTree:
        return KDTree(self.positions)

    def moved(self, rotation: Floats, shift: Floats) -> "Molecule":
        return replace(self, positions=self.positions @ rotation.T + shift)


def find_contacts(assembly: Sequence[Molecule]) -> Iterator[tuple[int, NDArray[np.int64], Marks]]:
    """(chain, places, partner bits) of the atoms by which a protein touches another molecule of the assembly."""
    if not assembly:
        return
    reach = 2 * max(molecule.radii.max() for molecule in assembly) + SLACK
    lows = np.array([molecule.positions.min(axis=0) for molecule in assembly])
    highs = np.array([molecule.positions.max(axis=0) for molecule in assembly])
    for number, own in enumerate(assembly):
        if own.chain is None or own.place is None:
            continue
        for near in np.flatnonzero(((lows < highs[number] + reach) & (highs > lows[number] - reach)).all(axis=1)):
            other = assembly[int(near)]
            # A chain on a symmetry axis is laid over itself, and is not its own partner.
            if (
                other.chain == own.chain
                and np.abs(other.positions.mean(axis=0) - own.positions.mean(axis=0)).max() < SAME_PLACE
            ):
                continue
            close = own.tree.sparse_distance_matrix(other.tree, reach, output_type="ndarray")
            ours, theirs = own.conformer[close["i"]], other.conformer[close["j"]]
            coexist = (ours == theirs) | (ours == 0) | (theirs == 0)
            touching = close[coexist & (close["v"] < own.radii[close["i"]] + other.radii[close["j"]] + SLACK)]
            yield own.chain, own.place[touching["i"]], other.partner[touching["j"]]
