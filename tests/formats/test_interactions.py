import gzip

import pyarrow as pa
import pytest

from ppiaudit.errors import InputError
from ppiaudit.formats.interactions import InteractionFile
from ppiaudit.omissions import merged

CLEAN = [("001", "NA", True), ("1E5", "NA", True)]


def read(tmp_path, content, name="pairs.txt"):
    (path := tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    source = InteractionFile(path)
    rows = [tuple(row.values()) for row in pa.concat_tables(source).to_pylist()]
    return rows, {omission.reason: omission.count for omission in merged(source.omissions("pairs"))}


@pytest.mark.parametrize(
    "content",
    [
        "NA\t001\n1E5\tNA\n",
        "NA 001 interacting\n1E5   NA interacting",
        "NA 001\tinteracting\n1E5 NA\tinteracting\n",
        "\ufeffprotein_a,protein_b\r\nNA,001\r\n,\r\n\r\n1E5,NA\r\n",
        "NA,001,1E+00\n1E5,NA,+1\n",
        "# edges from BioGRID mapped to UniProt\nNA 001\n1E5 NA\n",
        "protein_a|protein_b|source\nNA|001|x\n1E5|NA|x\n",
        "NA;001;\r1E5;NA;\r",
        '"Protein A";"Protein B";"Label"\n"NA";"001";1,0\n"1E5";"NA";TRUE\n',
        "prey\tscore\tbait\nNA\t0.5\t001\n1E5\t\tNA\n",
        "Yeast interactions, March export\n\ngene1\tgene2\nNA\t001\n1E5\tNA\n",
        "# a comment\n#ID_A ID_B\nNA 001\n1E5 NA\n",
        ",protein_a,protein_b\n0,NA,001\n1,1E5,NA\n",
        '"protein_a" "protein_b"\n"1" "NA" "001"\n"2" "1E5" "NA"\n',
        "protein_a\tprotein_b\nNA\t001\nprotein_a\tprotein_b\n1E5\tNA\n",
        "protein_a, protein_b\n NA , 001\n1E5,\u00a0NA\n",
    ],
)
def test_ways_of_saving_give_the_same_pairs(tmp_path, content):
    assert read(tmp_path, content)[0] == CLEAN


def test_gzip_and_odd_file_names(tmp_path):
    assert read(tmp_path, gzip.compress(b"NA\t001\n1E5\tNA\n"), "a [1]*::$x.tsv.gz")[0] == CLEAN


def test_ids_that_look_like_column_names_are_ids(tmp_path):
    assert len(read(tmp_path, "protein1 protein2\nprotein1 protein3\n")[0]) == 2


def test_bars_in_ids_are_not_separators(tmp_path):
    assert read(tmp_path, "sp|P1|A sp|P2|B interacting\n")[0] == [("sp|P1|A", "sp|P2|B", True)]


def test_what_is_passed_over_is_counted(tmp_path):
    rows, counts = read(tmp_path, "# note\nid1\tid2\tlabel\tpmid\nA\tB\t0\t7\nA\t-\t1\t7\n\tB\t1\t7\nC\tA\t1\t7\n")
    assert rows == [("A", "B", False), ("A", "C", True)]
    assert counts == {"titles, comments or repeated headers": 1, "not used": 1, "an id is missing": 2}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n# nothing\n", "is empty"),
        ("protein_a\tprotein_b\n", "no rows"),
        ("A\tB\nC\tD\nE\nF\tG\n", "line 3: 1 column"),
        ("A\tB\nC\tD\nE\tF\t0\n", "line 3: 3 column"),
        ("A B 0.93\nC D 0.2\n", "line 1: '0.93' is not a label"),
        ("A pp B\nC pd D\n", "'B' is not a label"),
        ("A\tB\t1\t0.9\n", "4 column"),
        (">A\nMKV\n", "1 column"),
        ("protein_a,protein_b,truth\nA,B,1\nC,D,0\n", "'truth' holds only yes/no"),
        ("protein_a,gene_a,protein_b\nA,a,B\n", "could each be the first protein"),
        ("A\tB\nprotein_a\tprotein_b\nC\tD\n", "line 1: .* above the header"),
        ("V1\tV2\n" + "Q1\tQ2\n" * 6, "looks like a header"),
        ("0,1\n" + "EGFR,SRC\n" * 6, "looks like a header"),
        ("host virus\n" + "EGFR SRC\n" * 6, "looks like a header"),
        ("protein_a,protein_b,binds\nA,B,Y\nC,D,NA\nE,F,N\n", "'binds' holds only yes/no"),
        ("left\tright\n" + "P1\tP2\n" * 6, "looks like a header"),
        ("A\tB\n".encode("utf-16"), "not UTF-8"),
        (gzip.compress(b"A\tB\n"), "end its name in .gz"),
    ],
)
def test_malformed_and_ambiguous_files_are_refused_with_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_biogrid_tab3_gives_physical_pairs_and_marks_the_rest_to_be_avoided(tmp_path):
    roles = ["SWISS-PROT Accessions Interactor", "Organism ID Interactor"]
    header = ["#Experimental System", "Experimental System Type", *(f"{role} {end}" for role in roles for end in "AB")]
    rows = [
        ["Two-hybrid", "physical", "P2", "P1", "1", "1"],
        ["Dosage Rescue", "genetic", "P1", "P3", "1", "1"],
        ["Protein-RNA", "physical", "P1", "P4", "1", "1"],
        ["PCA", "physical", "P1", "P5", "1", "2"],
        ["PCA", "physical", "P1", "P6|P7", "1", "1"],
        ["PCA", "physical", "P1", "-", "1", "1"],
    ]
    pairs, counts = read(tmp_path, "\n".join("\t".join(row) for row in [header, *rows]))
    assert pairs == [("P1", "P2", True), *(("P1", f"P{n}", None) for n in range(3, 8))]
    assert list(counts.values()) == [1] * 5


def test_a_cut_gzip_file_is_refused(tmp_path):
    whole = gzip.compress("".join(f"A{i}\tB{i}\n" for i in range(9000)).encode())
    with pytest.raises(InputError, match="cannot be read"):
        read(tmp_path, whole[:-500], "pairs.tsv.gz")


@pytest.mark.parametrize(
    "name",
    ["intact_negative.mitab27.txt.gz", "intact.mitab25.txt", "biogrid.tab2.txt", "galFiltered.sif", "hippie.txt"],
)
def test_database_downloads_are_refused_and_not_misread(data, name):
    with pytest.raises(InputError):
        list(InteractionFile(data / "pairs/formats" / name))
