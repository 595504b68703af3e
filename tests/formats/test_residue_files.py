import numpy as np
import pytest

from ppiaudit.errors import InputError
from ppiaudit.formats.residue_labels import read_labels
from ppiaudit.formats.residue_scores import read_scores


def saved(tmp_path, content, name="p1.txt"):
    (path := tmp_path / name).write_bytes(content.encode())
    return path


def plain(tracks):
    return {track.ids[0]: [None if np.isnan(value) else value for value in track.values] for track in tracks}


@pytest.mark.parametrize(
    "content",
    [
        ">p1\nMKXV\n12X0\n",
        "\ufeff>p1 a protein\r\nmk\r\nxv\r\n\r\n12\r\nx0",
        "id\tposition\tdna\tother\np1\t1\t1\t0\np1\t2\t0\t1\np1\t3\t\t\np1\t4\t0\t0\n",
        "Position;ID;DNA binding;Other\n4;p1;FALSE;0\n1;p1;TRUE;0\n2;p1;0;1,0\n",
        ",protein,pos,aa,label\n0,p1,1,MET,1\n1,p1,2,K,2\n2,p1,3,X,X\n3,p1,4,v,0\n",
    ],
)
def test_ways_of_saving_labels(tmp_path, content):
    label_sets, _ = read_labels(saved(tmp_path, content), None, "dna")
    assert {name: plain(tracks)["p1"] for name, tracks in label_sets} == {
        "dna": [1, 0, None, 0],
        "other": [0, 1, None, 0],
    }


def test_a_named_partner_takes_one_column_of_a_table(tmp_path):
    path = saved(tmp_path, "id,position,protein,rna\np1,1,1,0\n")
    assert [name for name, _ in read_labels(path, None, "protein")[0]] == ["protein", "rna"]
    assert [name for name, _ in read_labels(path, "rna", "protein")[0]] == ["rna"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (">p1\nMKV\n0101\n", "p1 has 3 residues but 4 marks"),
        (">p1\nMKVLA\n010\n", "p1 has 5 residues but 3 marks"),
        (">p1\nMKV\n0+1\n", "the mark '[+]'"),
        (">p1\nMKVL\n", "4 residues but 0 marks"),
        (">p1\n>p2\nMK\n01\n", "p1: the record is incomplete"),
        ("id,position,protein\np1,0,1\n", "line 2: .* from 1"),
        ("id,position,protein\np1,1,1\np1,1,0\n", "line 3: position 1 of p1 has a row already"),
        ("id,position,protein\np1,1,0.7\n", "line 2: protein is '0.7'"),
        ("id,position,binder\np1,1,1\n", "no column holds labels"),
        ("p1,1,1\n", "no known header"),
    ],
)
def test_bad_labels_are_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_labels(saved(tmp_path, content), None, "protein")


@pytest.mark.parametrize(
    "content",
    [
        "0.5\n-0.25\n1e-3\n",
        "score\r\n0,5\r\n-0,25\r\n0,001",
        "# made by hand\n>p1\n1\tM\t0.5\t1\n2\tK\t-0.25\t0\n3\tV\t0.001\t0\n",
        "position residue score\n1 M 0.5\n2 K -0.25\n3 V 0.001\n",
        "1,0.5\n2,-0.25\n3,0.001\n",
        "M;0,5\nK;-0,25\nV;0,001\n",
        "id\tposition\tresidue\tscore\tcall\tdna\np1\t3\tV\t0.001\t0\t1\np1\t1\tM\t0.5\t1\t1\np1\t2\tK\t-0.25\t0\t1\n",
        "protein;position;protein_label;mine\np1;1;1;0,5\np1;2;0;-0,25\np1;3;0;1E-3\n",
        "id,position,plddt,protein,dna\np1,1,90.5,0.5,0.9\np1,2,80,-0.25,0.9\np1,3,70,0.001,0.9\n",
        "id,position,prediction,prob\np1,1,1,0.5\np1,2,0,-0.25\np1,3,0,0.001\n",
        "id,position,mine,remarks\np1,1.0,0.5,checked\np1,2E+00,-0.25,\np1,3,0.001,\n",
        "id,position,protein,dna\np1,1,0.5,9\np1,2,-0.25,9\np1,3,0.001,9\n",
    ],
)
def test_ways_of_saving_scores(tmp_path, content):
    (tracks,) = read_scores(saved(tmp_path, content), "protein")[0].values()
    assert plain(tracks) == {"p1": [0.5, -0.25, 0.001]}


@pytest.mark.parametrize("content", [">p1\nMKV\n101\n", ">p1\n1\tM\t\t1\n2\tK\t\t0\n3\tV\t\t1\n", "1,1\n2,0\n3,1\n"])
def test_ways_of_saving_calls(tmp_path, content):
    assert plain(read_scores(saved(tmp_path, content), "protein")[0][""]) == {"p1": [1, 0, 1]}


def test_each_column_of_a_long_table_covers_its_own_proteins(tmp_path):
    columns, _ = read_scores(saved(tmp_path, "id,position,A,B\np1,1,0.1,\np2,1,0.2,0.3\n"), "protein")
    assert {name: plain(tracks) for name, tracks in columns.items()} == {
        "A": {"p1": [0.1], "p2": [0.2]},
        "B": {"p2": [0.3]},
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("0.1\nhigh\n", "line 2: 'high' is not a number"),
        ("0.1\ninf\n", "line 2: 'inf' is not a number"),
        (">p1\n1 M 0.1\n3 V 0.2\n", "line 3: position 3 stands where 2 should"),
        ("position,call\n0,1\n1,0\n2,0\n", "line 2: position 0 stands where 1 should"),
        ("1,7\n2,3\n4,9\n", "line 3: position 4"),
        ("0.9 0.1\n0.8 0.2\n", "line 1: expected position, letter, score and call"),
        (">p1\nMKV\n121\n", "it holds labels"),
        ("id,position,label\np1,1,1\n", "no column holds scores"),
        ("id,position,A,A\np1,1,1,2\n", "the same name"),
    ],
)
def test_bad_scores_are_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_scores(saved(tmp_path, content), "protein")


@pytest.mark.parametrize(
    ("name", "target", "length", "letters", "first_scores"),
    [
        ("1PPE_E.psiver.txt", "protein", 223, "IVG", [0.362, 0.351]),
        ("1PPE_E.scriber.csv", "protein", 223, "IVG", [0.1733, 0.1719]),
        ("1PPE_E.scriber.csv", "ligand", 223, "IVG", [0.0159, 0.0164]),
        ("1PPE_E.prona2020.txt", "protein", 223, "IVG", [-92, -94]),
        ("1PPE_E.prona2020.txt", "dna", 223, "IVG", [-100, -100]),
        ("DP00807.scriber.csv", "dna", 132, "MAK", [0.0058, 0.0072]),
        ("DP00807.disordpbind.txt", "protein", 132, "MAK", [0.327, 0.339]),
        ("DP00807.disordpbind.txt", "rna", 132, "MAK", [0.052, 0.059]),
        ("DP00807.hybridpbrpred.txt", "protein", 132, "XXX", [-0.399, -0.512]),
    ],
)
def test_native_outputs(data, name, target, length, letters, first_scores):
    (track,) = read_scores(data / "residues/predictions/native_formats" / name, target)[0][""]
    assert name.split(".")[0] in track.ids
    assert (len(track.values), track.sequence[:3], track.values[:2].tolist()) == (length, letters, first_scores)


@pytest.mark.parametrize("name", ["1PPE_E.sppider.txt", "1PPE_E.ispred4.txt"])
def test_outputs_numbered_by_structure_are_refused(data, name):
    with pytest.raises(InputError, match="not along the sequence"):
        read_scores(data / "residues/predictions/native_formats" / name, "protein")
