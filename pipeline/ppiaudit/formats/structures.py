"""PDB and mmCIF files, as molecules placed in their biological assemblies."""

import codecs
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import gemmi
import numpy as np
from scipy.spatial import KDTree

from ppiaudit.formats.text import open_bytes
from ppiaudit.omissions import Omission, few
from ppiaudit.residues.additives import ADDITIVES, GLYCAN_SUGARS
from ppiaudit.residues.chains import BIT, OBSERVED, Chain
from ppiaudit.residues.contacts import Molecule, find_contacts

STRUCTURE_NAME = re.compile(r"\.(pdb\d*|ent|cif|mmcif)(\.gz|\.bz2|\.zst)?$", re.IGNORECASE)
PEPTIDES = (gemmi.PolymerType.PeptideL, gemmi.PolymerType.PeptideD)
BONDED = 1.9  # Å
BACKBONE_ATOMS = 3
UNREADABLE = "it cannot be read as PDB or mmCIF"
NEWLINE = b"\n"


class Unusable(ValueError):
    """A structure gives no labels. Its arguments are the reason, and perhaps a detail."""


@dataclass(frozen=True)
class Entry:
    """`chains` have only their OBSERVED marks yet. A molecule's `chain` is a place in that list."""

    chains: list[Chain]
    assemblies: list[list[Molecule]]
    omissions: list[Omission]

    def labelled_chains(self) -> list[Chain]:
        marks = [chain.marks.copy() for chain in self.chains]
        for assembly in self.assemblies:
            for chain, places, partners in find_contacts(assembly):
                np.bitwise_or.at(marks[chain], places, partners)
        return [replace(chain, marks=own * (own & OBSERVED)) for chain, own in zip(self.chains, marks, strict=True)]


def read_entry(path: Path, *, additives: Collection[str] = ADDITIVES, predicted: bool = False) -> Entry:
    """The first model, without hydrogens, water, additives, glycosylation or atoms of zero occupancy."""
    try:
        return _read_entry(path, additives, predicted)
    except UnicodeDecodeError:  # gemmi decodes a name only when it is asked for
        raise Unusable(UNREADABLE, "a name in it is not text") from None


def _read_entry(path: Path, additives: Collection[str], predicted: bool) -> Entry:
    structure, accessions = _parse(path)
    method = dict(structure.info).get("_exptl.method", "")
    if not predicted and ("THEORETICAL" in method.upper() or not (method or structure.cell.is_crystal())):
        raise Unusable("it names no experimental method, so may be a prediction; --predicted takes it")
    if len(structure) > 1 and re.search(r"\.pdb\d", path.name):
        raise Unusable("its models are copies in an assembly; give the entry's own PDB or mmCIF file")
    entry = (dict(structure.info).get("_entry.id") or STRUCTURE_NAME.sub("", path.name)).lower()
    placements = list(_placements(structure))
    in_assembly = {subchain for assembly in placements for subchain, _ in assembly}
    ignored = _glycans(structure[0])

    chains: list[Chain] = []
    molecules: dict[str, Molecule] = {}
    passed_over: Counter[str] = Counter()
    outside = []
    for chain in structure[0]:
        for span in chain.subchains():
            subchain, entity = span.subchain_id(), structure.get_entity_of(span)
            polymer = span.check_polymer_type() if span[0].entity_type == gemmi.EntityType.Polymer else None
            if polymer not in PEPTIDES:
                is_nucleic = polymer not in (None, gemmi.PolymerType.Unknown)
                unwanted = [r for r in span if not is_nucleic and r.name in additives]
                passed_over.update(residue.name for residue in unwanted)
                residues = [r for r in span if (is_nucleic or r.name not in additives) and _key(r) not in ignored]
                bits = [_nucleic_bit(residue, polymer) if is_nucleic else BIT["ligand"] for residue in residues]
                if molecule := _molecule(residues, bits):
                    molecules[subchain] = molecule
            elif subchain not in in_assembly:
                outside.append(f"{entry}_{chain.name}")
            else:
                sequence, places = _sequence_and_places(structure, span, entity)
                if molecule := _molecule(list(span), [BIT["protein"]] * len(span), len(chains), places):
                    assert molecule.place is not None
                    observed = np.bincount(molecule.place, minlength=len(sequence)) >= BACKBONE_ATOMS
                    known = accessions.get(entity.name, ()) if entity else ()
                    chains.append(Chain(entry, chain.name, known, sequence, observed.astype(np.uint8)))
                    molecules[subchain] = molecule
    if not chains:
        raise Unusable("it has no protein chain")
    assemblies = [
        [
            molecules[name].moved(np.array(move.mat), np.array(move.vec.tolist()))
            for name, move in assembly
            if name in molecules
        ]
        for assembly in placements
    ]
    omissions = [
        Omission(
            "structures",
            "additives, not counted as ligands",
            "molecules",
            passed_over.total(),
            tuple(sorted(passed_over)),
        ),
        Omission("structures", "glycosylation, not counted as ligands", "sugars", len(ignored), (entry,)),
        Omission("structures", "zero occupancy", "atoms", sum(at.atom.occ <= 0 for at in structure[0].all()), (entry,)),
        Omission("structures", "not the entry's first", "models", len(structure) - 1, (entry,)),
        Omission("structures", "in no biological assembly", "chains", len(outside), tuple(outside)),
    ]
    return Entry(chains, assemblies, omissions)


def _parse(path: Path) -> tuple[gemmi.Structure, dict[str, tuple[str, ...]]]:
    """The structure, and each entity's UniProt accessions."""
    document = gemmi.cif.Document()
    try:
        with open_bytes(path) as stream:
            content = stream.read().removeprefix(codecs.BOM_UTF8)
        if shifted := re.search(
            rb"^(?:ATOM|HETATM|SEQRES|DBREF|MODRES|REMARK\W+350).*[^\t\r\n -~]", content, re.MULTILINE
        ):
            raise ValueError(f"line {content.count(NEWLINE, 0, shifted.start()) + 1} has a character that is not ASCII")
        structure = gemmi.read_structure_string(content, format=gemmi.CoorFormat.Detect, save_doc=document)
        if not len(structure) or not structure[0].count_atom_sites():
            raise ValueError("no atoms")
        structure.setup_entities()
        structure.assign_label_seq_id()
    except (ValueError, RuntimeError, IndexError) as error:
        raise Unusable(UNREADABLE, str(error)[:200]) from None
    _check_is_whole(structure, content)
    structure.remove_hydrogens()
    structure.remove_waters()
    structure.remove_empty_chains()
    block = (
        document[0] if len(document) else structure.make_mmcif_block(gemmi.MmcifOutputGroups(False, struct_ref=True))
    )
    accessions: dict[str, tuple[str, ...]] = {}
    for row in block.find("_struct_ref.", ["entity_id", "db_name", "pdbx_db_accession"]):
        entity, database, accession = (row.str(column) for column in range(3))
        if database.upper() in ("UNP", "SWS", "TREMBL") and accession and accession not in accessions.get(entity, ()):
            accessions[entity] = (*accessions.get(entity, ()), accession)
    return structure, accessions


def _check_is_whole(structure: gemmi.Structure, content: bytes) -> None:
    """Without its partner's atoms, a binding site would be labelled as none."""
    present = {name for chain in structure[0] for name in (chain.name, *(s.subchain_id() for s in chain.subchains()))}
    molecules = [entity for entity in structure.entities if entity.entity_type != gemmi.EntityType.Water]
    listed = {name for entity in molecules for name in entity.subchains or [entity.name] * bool(entity.full_sequence)}
    listed |= {name for assembly in structure.assemblies for part in assembly.generators for name in part.chains}
    reason = "it is cut short, or lacks atoms for a molecule that its header lists"
    if lacking := listed - present:
        raise Unusable(reason, few(sorted(lacking)))
    if content.startswith(b"HEADER") and not re.search(rb"^END\s*$", content, re.MULTILINE):
        raise Unusable(reason, "no END line")


def _placements(structure: gemmi.Structure) -> Iterator[list[tuple[str, gemmi.Transform]]]:
    """The subchains of every author-determined assembly, else of the first, else as deposited."""
    subchains = [(chain.name, span.subchain_id()) for chain in structure[0] for span in chain.subchains()]
    chosen = [assembly for assembly in structure.assemblies if assembly.author_determined] or list(
        structure.assemblies
    )[:1]
    if not chosen:
        yield [(subchain, gemmi.Transform()) for _, subchain in subchains]
    for assembly in chosen:
        yield [
            (subchain, operator.transform)
            for generator in assembly.generators
            for chain, subchain in subchains
            if chain in generator.chains or subchain in generator.subchains
            for operator in generator.operators
        ]


def _sequence_and_places(
    structure: gemmi.Structure, span: gemmi.ResidueSpan, entity: gemmi.Entity | None
) -> tuple[str, list[int]]:
    """The chain's whole sequence if the file has it, else that of its residues, and each residue's place in it."""
    names = [gemmi.Entity.first_mon(item) for item in entity.full_sequence] if entity else []
    places = [(residue.label_seq or 0) - 1 for residue in span]
    if not all(0 <= place < len(names) for place in places):
        # Residues that share a number and an insertion code are alternatives for one place.
        name_at = {str(residue.seqid): residue.name for residue in reversed(span)}
        order = {number: place for place, number in enumerate(dict.fromkeys(str(residue.seqid) for residue in span))}
        names, places = [name_at[number] for number in order], [order[str(residue.seqid)] for residue in span]
    parent = {modified.res_id.name: modified.parent_comp_id for modified in structure.mod_residues}

    def letter(name: str) -> str:
        known = (gemmi.find_tabulated_residue(candidate) for candidate in (name, parent.get(name, name)))
        return next(
            (r.one_letter_code.upper() for r in known if r.is_amino_acid() and r.one_letter_code.isalpha()), "X"
        )

    return "".join(map(letter, names)), places


def _molecule(
    residues: list[gemmi.Residue], bits: list[int], chain: int | None = None, places: list[int] | None = None
) -> Molecule | None:
    atoms = [(number, atom) for number, residue in enumerate(residues) for atom in residue if atom.occ > 0]
    if not atoms:
        return None
    owner = [number for number, _ in atoms]
    return Molecule(
        np.array([atom.pos.tolist() for _, atom in atoms]),
        np.array([atom.element.vdw_r for _, atom in atoms]),
        np.array([ord(atom.altloc) for _, atom in atoms], np.uint8),
        np.array(bits, np.uint8)[owner],
        chain,
        None if places is None else np.array(places)[owner],
    )


def _nucleic_bit(residue: gemmi.Residue, polymer: gemmi.PolymerType | None) -> int:
    if polymer == gemmi.PolymerType.DnaRnaHybrid:
        return BIT["rna" if any(atom.name == "O2'" for atom in residue) else "dna"]
    return BIT["rna" if polymer == gemmi.PolymerType.Rna else "dna"]


def _key(residue: gemmi.Residue) -> tuple[str, str, str]:
    return residue.subchain, str(residue.seqid), residue.name


def _glycans(model: gemmi.Model) -> set[tuple[str, str, str]]:
    """The sugars that are bonded, directly or through each other, to asparagine, serine or threonine."""
    residues = [residue for chain in model for residue in chain]
    loose = {_key(r): [atom.pos.tolist() for atom in r] for r in residues if r.name in GLYCAN_SUGARS and len(r)}
    anchors = [atom.pos.tolist() for r in residues if loose and r.name in ("ASN", "SER", "THR") for atom in r]
    attached = set()
    while loose and anchors:
        tree = KDTree(anchors)
        bonded = [key for key, atoms in loose.items() if tree.query(atoms)[0].min() < BONDED]
        attached.update(bonded)
        anchors = [position for key in bonded for position in loose.pop(key)]
    return attached
