import gemmi
import numpy as np
import pytest
from scipy.spatial.distance import cdist

from ppiaudit.formats.biolip import read_biolip
from ppiaudit.formats.structures import Unusable, read_entry
from ppiaudit.residues.additives import ADDITIVES
from ppiaudit.residues.chains import BIT, OBSERVED
from support import write_structure


def sites(chain):
    """By partner, positions from 1."""
    found = {partner: (np.flatnonzero(chain.marks & bit) + 1).tolist() for partner, bit in BIT.items()}
    return {partner: positions for partner, positions in found.items() if positions}


def first_chain(tmp_path, *arguments, **options):
    return read_entry(write_structure(tmp_path / "test.pdb", *arguments, **options)).labelled_chains()[0]


# In write_structure, residue n has its CA at (10 n, 0, 0), and that is its atom nearest to anything at (10 n, y, 0).
@pytest.mark.parametrize(
    ("atoms", "expected"),
    [
        ([("ATP", "C", 20, 3.89)], {"ligand": [2]}),
        ([("ATP", "C", 20, 3.91)], {}),
        ([("ZN", "ZN", 20, 3.5), ("ZN", "ZN", 30, 3.7)], {"ligand": [2]}),
        ([("HOH", "O", 20, 3), ("GOL", "C", 30, 3), ("SO4", "O", 40, 3)], {}),
        ([("ATP", "H", 20, 2)], {}),
        ([("ATP", "C", 20, 3, {"occupancy": 0})], {}),
        ([("ATP", "C", 20, 3, {"conformer": "A"}), ("ATP", "C", 30, 3, {"conformer": "B"})], {"ligand": [2, 3]}),
        ([("NAG", "C", 10, 1.45), ("MAN", "C", 10, 2.9), ("NAG", "C", 30, 3)], {"ligand": [3]}),
    ],
)
def test_what_counts_as_a_ligand_contact(tmp_path, atoms, expected):
    assert sites(first_chain(tmp_path, {"A": (0, "NKVLA")}, atoms)) == expected


def test_conformers_that_exclude_each_other_do_not_touch(tmp_path):
    atoms = [("ATP", "C", 20, 3, {"conformer": "A"}), ("ATP", "C", 30, 3, {"conformer": "B"})]
    assert sites(first_chain(tmp_path, {"A": (0, "MKVLA")}, atoms, conformer="B")) == {"ligand": [3]}


def test_crystal_neighbours_are_not_partners_but_symmetry_mates_are(tmp_path):
    touching = {"A": (0, "MKV"), "B": (3, "MKV")}
    assert sites(first_chain(tmp_path, touching)) == {"protein": [1, 2, 3]}
    assert sites(first_chain(tmp_path, touching, assemblies=[("A", [(0, 0)]), ("B", [(0, 0)])])) == {}
    assert sites(first_chain(tmp_path, {"A": (0, "MKV")}, assemblies=[("A", [(0, 0), (20, 3)])])) == {"protein": [1, 3]}
    assert sites(first_chain(tmp_path, {"A": (0, "MKV")}, assemblies=[("A", [(0, 0), (0, 0)])])) == {}


def test_insertion_codes_modified_and_unseen_residues_keep_their_places(tmp_path):
    numbers = ["7", "7A", "7B", None, "9", "10"]
    chain = first_chain(tmp_path, {"A": (0, "KmVWLA")}, [("ATP", "C", 30, 3), ("ATP", "C", 50, 3)], numbers=numbers)
    assert chain.sequence == "KMVWLA"
    assert (chain.marks & OBSERVED).tolist() == [1, 1, 1, 0, 1, 1]
    assert sites(chain) == {"ligand": [3, 5]}


def test_a_structure_with_no_experiment_gives_labels_only_on_request(tmp_path):
    path = write_structure(tmp_path / "model.pdb", {"A": (0, "MKV")}, method=None)
    with pytest.raises(Unusable, match="may be a prediction"):
        read_entry(path)
    assert read_entry(path, predicted=True).chains[0].id == "model_A"


@pytest.mark.parametrize(("words", "line"), [("LYS A", 6), ("MET LYS", 2)])
def test_a_character_that_shifts_a_records_columns_is_refused(tmp_path, words, line):
    path = write_structure(tmp_path / "test.pdb", {"A": (0, "MKV")})
    path.write_text(path.read_text().replace(words, words.replace(" ", "\u00a0")), encoding="utf-8")
    with pytest.raises(Unusable, match=f"line {line} has a character"):
        read_entry(path)


@pytest.mark.parametrize("name", ["2oob.pdb", "2oob.cif"])
def test_a_file_that_is_cut_before_the_partner_is_refused(data, tmp_path, name):
    lines = (data / "residues/structures" / name).read_text().splitlines(keepends=True)
    first_of_partner = next(n for n, line in enumerate(lines) if line.startswith("ATOM") and " MET B " in line)
    (tmp_path / name).write_text("".join(lines[:first_of_partner]))
    with pytest.raises(Unusable, match="cut short"):
        read_entry(tmp_path / name)


def all_pairs_sites(path):
    """By chain, the (sequence position, partner) of each contact, from gemmi's own assemblies and every distance."""
    structure = gemmi.read_structure(str(path))
    structure.setup_entities()
    structure.assign_label_seq_id()
    structure.remove_hydrogens()
    kinds = {gemmi.PolymerType.PeptideL: "protein", gemmi.PolymerType.Dna: "dna", gemmi.PolymerType.Rna: "rna"}
    found = {}
    for assembly in (assembly for assembly in structure.assemblies if assembly.author_determined):
        molecules = []
        for chain in gemmi.make_assembly(assembly, structure[0], gemmi.HowToNameCopiedChain.Dup):
            for span in chain.subchains():
                kind = kinds.get(span.check_polymer_type(), "ligand") if span[0].label_seq else "ligand"
                # Every such sugar in these entries is glycosylation.
                residues = [
                    r for r in span if kind != "ligand" or r.name not in {*ADDITIVES, "HOH", "NAG", "MAN", "BMA"}
                ]
                atoms = [
                    (*a.pos.tolist(), a.element.vdw_r, ord(a.altloc), r.label_seq or 0)
                    for r in residues
                    for a in r
                    if a.occ
                ]
                molecules += [(chain.name, kind, np.array(atoms))] if atoms else []
        for name, _, own in (molecule for molecule in molecules if molecule[1] == "protein"):
            for _, kind, other in (molecule for molecule in molecules if molecule[2] is not own):
                near = cdist(own[:, :3], other[:, :3]) < own[:, 3:4] + other[:, 3] + 0.5
                near &= (own[:, 4:5] == other[:, 4]) | (own[:, 4:5] * other[:, 4] == 0)
                found.setdefault(name, set()).update((int(place), kind) for place in own[near.any(axis=1), 5])
    return found


def test_contacts_in_every_real_entry_equal_an_all_pairs_check(data):
    paths = sorted((data / "residues/structures").glob("[0-9]*"))
    assert len(paths) == 16
    for path in paths:
        ours = {
            chain.name: {(position, partner) for partner, positions in sites(chain).items() for position in positions}
            for chain in read_entry(path).labelled_chains()
        }
        assert ours == all_pairs_sites(path), path.name


def test_a_chains_biolip_sites_are_merged_and_typed(tmp_path):
    def row(chain, ligand, site):
        return "\t".join(
            ["1ABC", chain, "2.0", "BS01", ligand, "A", "1", "", site, *[""] * 8, "P1,P2", "", "1 ", "MKVLA"]
        )

    rows = [
        row("A", "dna", "M1 K2"),
        row("A", "ATP", "K2"),
        row("A", "peptide", "A5"),
        row("B", "ZN", "W2"),
        row("B", "ZN", "M1"),
    ]
    (path := tmp_path / "biolip.txt").write_text("\n".join(rows))
    (chain,), (omission,) = read_biolip(path)
    assert (chain.accessions, sites(chain)) == (("P1", "P2"), {"protein": [5], "dna": [1, 2], "ligand": [2]})
    assert omission.names == ("1abc_B",)
