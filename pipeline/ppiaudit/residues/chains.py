"""A protein chain of one structure, with what each of its residues touches."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ppiaudit.residues.tracks import Partner

Marks = NDArray[np.uint8]
"""A byte per residue: OBSERVED, plus the bit of each partner that it binds."""

OBSERVED = 1
BIT: dict[Partner, int] = {"protein": 2, "dna": 4, "rna": 8, "ligand": 16}


@dataclass(frozen=True)
class Chain:
    """`has_interfaces` is False where the source lists no contacts between whole proteins."""

    entry: str
    name: str
    accessions: tuple[str, ...]
    sequence: str
    marks: Marks
    has_interfaces: bool = True

    @property
    def id(self) -> str:
        return re.sub(r"[^\w.-]|^[.-]", "_", f"{self.entry}_{self.name}")
