import json
import shutil

import pytest

from ppiaudit.errors import InputError
from ppiaudit.flows import runner
from ppiaudit.jobs.residues import AssessJob, BuildJob
from support import random_protein, rows_of, write_structure

ENGINES = [
    "pyhmmer",
    pytest.param("mmseqs", marks=pytest.mark.skipif(not shutil.which("mmseqs"), reason="needs MMseqs2")),
]
ONE, TWO, THREE = (random_protein(90, seed) for seed in range(3))
COUSIN = "".join(random_protein(90, 9)[place] if place % 3 == 0 else letter for place, letter in enumerate(ONE))[:80]


@pytest.fixture
def run(scheduler, tmp_path):
    return lambda **options: runner.run(BuildJob(**options), tmp_path / "out", scheduler=scheduler)


@pytest.fixture
def structures(tmp_path):
    (folder := tmp_path / "structures").mkdir()
    for name, sequence in {"one": ONE, "two": TWO, "three": THREE, "cousin": COUSIN}.items():
        write_structure(folder / f"{name}.pdb", {"A": (0, sequence), "B": (3, "GG")}, [("ATP", "C", 50, -3)])
    return folder


def kept(results):
    return [protein["id"] for protein in results.kept]


def left_out(results):
    return {omission.reason: omission for omission in results.omissions}


@pytest.mark.parametrize("engine", ENGINES)
def test_homologues_and_training_proteins_are_removed(run, structures, tmp_path, engine):
    (training := tmp_path / "training.txt").write_text(f">domain\n{THREE[10:50]}\n{'0' * 40}\n")
    results = run(structures=[structures], training=[training], homology=engine)
    assert kept(results) == ["one_A", "two_A"]
    assert left_out(results)["homologous to a training protein"].names == ("three_A",)
    assert results.manifest["homology"]["method"].lower().startswith(engine)


def test_the_users_table_replaces_the_search(run, structures, tmp_path):
    (table := tmp_path / "blast.tsv").write_text("one_A\ttwo_A\t31.0\t80\t55\t0\t1\t80\t3\t82\t1e-9\t50\n")
    assert kept(run(structures=[structures], homology_table=table)) == ["cousin_A", "one_A", "three_A"]
    (training := tmp_path / "training.fasta").write_text(f">seen\n{TWO[1:]}\n")
    with pytest.raises(InputError, match="names no training protein"):
        run(structures=[structures], homology_table=table, training=[training])
    table.write_text("x\ty\t31.0\t80\t55\t0\t1\t80\t3\t82\t1e-9\t50\n")
    with pytest.raises(InputError, match="No row of"):
        run(structures=[structures], homology_table=table)


def test_unreadable_structures_are_listed_and_the_rest_go_on(run, structures):
    for name, content in {
        "empty.pdb": "",
        "cut.cif": "data_x\nloop_\n_a.b\n_a.c\n1",
        "plain.cif.gz": "x",
        "notes.md": "x",
    }.items():
        (structures / name).write_text(content)
    (structures / "gone.pdb").symlink_to("nowhere")
    (structures / "loop").symlink_to(structures)
    results = run(structures=[structures], keep_redundant=True, sample=3)
    assert left_out(results)["it cannot be opened"].names == ("gone.pdb",)
    unreadable = left_out(results)["it cannot be read as PDB or mmCIF"].names
    assert [name.split(":")[0] for name in unreadable] == ["cut.cif", "empty.pdb", "plain.cif.gz"]
    assert left_out(results)["not named as a PDB or mmCIF file"].names == ("notes.md",)
    assert len(results.kept) == 3


@pytest.mark.parametrize(("unobserved", "annotated"), [("unannotated", 90), ("non-binding", 110)])
def test_built_labels_are_on_the_full_sequence_and_can_be_assessed(
    run, structures, tmp_path, scheduler, unobserved, annotated
):
    (fasta := tmp_path / "full.fasta").write_text(f">sp|P1|ONE_YEAST\n{'M' * 20}{ONE}\n")
    run(structures=[structures / "one.pdb"], sequences=fasta, unobserved=unobserved)
    assert [row["position"] for row in rows_of(tmp_path / "out/residue_labels.parquet", id="P1", protein=1)] == [21, 22]
    assessed = runner.run(AssessJob(labels=[tmp_path / "out/labels.tsv"]), tmp_path / "assessed", scheduler=scheduler)
    assert [assessed.manifest["benchmark"][name] for name in ("residues", "positives", "other_binding")] == [
        annotated,
        2,
        1,
    ]


@pytest.mark.parametrize("name", ["2oob.pdb", "2oob.cif"])
def test_both_formats_of_2oob_give_7_and_9_residues(run, data, name):
    results = run(structures=[data / "residues/structures" / name], keep_redundant=True)
    assert [(protein["id"], protein["protein"]) for protein in results.kept] == [("2oob_A", 7), ("2oob_B", 9)]


def test_every_experimental_entry_builds_and_ccs1_gains_from_its_three(run, data, tmp_path, browser):
    folder = data / "residues/structures"
    options = {"structures": [folder], "sequences": folder / "uniprot_sequences.fasta", "keep_redundant": True}

    def ccs1_sites():
        return {row["position"] for row in rows_of(tmp_path / "out/residue_labels.parquet", id="P40202", protein=1)}

    results = run(**options)
    entries = {chain.split("_")[0] for protein in results.kept for chain in protein["chains"]}
    assert entries == {path.name[:4].lower() for path in folder.glob("[0-9]*")}
    assert browser(tmp_path / "out/report.html", "document.querySelectorAll('#proteins tbody tr').length") == len(
        results.kept
    )
    partners = json.loads((folder / "pdbe_kb/interface_data_P40202.json").read_text())["P40202"]["data"]
    merged = ccs1_sites()
    assert merged >= {residue["startIndex"] for partner in partners for residue in partner["residues"]}
    run(single_complex=True, **options)
    assert set() < ccs1_sites() < merged


def test_the_biolip_sample_builds(run, data):
    results = run(structures=[data / "residues/biolip/BioLiP_nr_subset_1200.txt.gz"], keep_redundant=True)
    assert left_out(results)["a site's residues do not fit the sequence"].count == 2
    assert sum(len(protein["chains"]) for protein in results.proteins) == 1198
