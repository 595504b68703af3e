"""BioLiP2's table of binding sites: 21 tab-separated columns, and a row per site."""

import re
from pathlib import Path

import numpy as np

from ppiaudit.errors import InputError
from ppiaudit.formats.text import read_lines
from ppiaudit.omissions import Omission
from ppiaudit.residues.chains import BIT, OBSERVED, Chain

COLUMNS = 21
ENTRY, CHAIN, LIGAND, SITE, ACCESSIONS, SEQUENCE = 0, 1, 4, 8, 17, 20
POLYMER_BITS = {"peptide": BIT["protein"], "dna": BIT["dna"], "rna": BIT["rna"]}


def read_biolip(path: Path) -> tuple[list[Chain], list[Omission]]:
    """A chain with all its sites. One whose sites do not fit its sequence is left out whole, as it would lack some."""
    chains: dict[tuple[str, str, str], Chain] = {}
    misfits = set()
    for number, line in read_lines(path):
        cells = [cell.strip('" \xa0') for cell in line.rstrip().split("\t")]
        if len(cells) != COLUMNS or not re.fullmatch("[A-Za-z]+", cells[SEQUENCE]):
            raise InputError(
                f"{path}, line {number}: this is not a row of BioLiP2, which has {COLUMNS} tab-separated columns and "
                "ends in a sequence. A structure's name must end in .pdb, .ent or .cif."
            )
        key = entry, name, sequence = cells[ENTRY].lower(), cells[CHAIN], cells[SEQUENCE].upper()
        accessions = tuple(re.findall(r"[\w-]{2,}", cells[ACCESSIONS]))
        # The sequence is that of the observed residues.
        blank = Chain(
            entry, name, accessions, sequence, np.full(len(sequence), OBSERVED, np.uint8), has_interfaces=False
        )
        chain = chains.setdefault(key, blank)
        for residue in cells[SITE].split():
            position = int(residue[1:]) if residue[1:].isdecimal() else 0
            if position and sequence[position - 1 : position] == residue[0].upper():
                chain.marks[position - 1] |= POLYMER_BITS.get(cells[LIGAND], BIT["ligand"])
            else:
                misfits.add(key)
    if not chains:
        raise InputError(f"{path} is empty. Expected a structure or a BioLiP table.")
    names = tuple(sorted(chains[key].id for key in misfits))
    omission = Omission("BioLiP", "a site's residues do not fit the sequence", "chains", len(misfits), names)
    return [chain for key, chain in chains.items() if key not in misfits], [omission]
