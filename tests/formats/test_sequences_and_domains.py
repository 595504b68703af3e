import gzip
from itertools import islice

import pytest

from ppiaudit.errors import InputError
from ppiaudit.formats.domains import is_profile_library, read_domain_table, read_profiles
from ppiaudit.formats.fasta import read_fasta
from ppiaudit.formats.tsv import tsv_text
from ppiaudit.omissions import merged
from ppiaudit.proteins.domains import Hit, scan


def saved(tmp_path, content):
    (path := tmp_path / "input").write_bytes(content.encode())
    return path


def test_fasta_as_people_save_it(tmp_path):
    text = "\ufeff\r\n>a first protein\r\nmkv\r\n\r\nLW*\r\n>b\r\nMK*V W\r\n>a again\r\nMKVLW"
    assert read_fasta(saved(tmp_path, text)) == {"a": "MKVLW", "b": "MK*VW"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("a\tMKV\n", "line 1: .* does not start with '>'"),
        (">a\nMKV\n>a\nMKW\n", "a has two different sequences"),
        (">a\nMKV\n>\nMKW\n", "the header after a has no id"),
        (">a\nMKV>b\nMKW\n", "inside the sequence of a"),
        (">a\nATGGCA\n>b\nATGTTT\n", "nucleotides"),
    ],
)
def test_bad_fasta_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_fasta(saved(tmp_path, content))


def test_weak_domain_hits_are_left_out_and_counted(tmp_path):
    text = "Protein;Pfam;E-value\na;PF00001.21;1,5e-9\na;PF00002;0,01\nb;PF00001;\nc;;\n"
    hits, omissions = read_domain_table(saved(tmp_path, text))
    assert hits == [Hit("a", "PF00001", 1.5e-9), Hit("b", "PF00001")]
    assert [omission.count for omission in merged(omissions)] == [1, 1]


@pytest.mark.parametrize(
    ("content", "message"),
    [("protein\tdomain\tevalue\na\tX\tlow\n", "line 2: the E-value 'low'"), ("a\tPF1;PF2;\n", "several domains")],
)
def test_bad_domain_tables_are_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_domain_table(saved(tmp_path, content))


def test_a_scan_finds_curated_domains_however_it_is_sharded(data):
    library = data / "pairs/hmm/pfam_small.hmm.gz"
    profiles = list(islice(read_profiles(library), 12))
    families = {profile.accession.split(".")[0] for profile in profiles}
    curated = {hit[:2] for hit in read_domain_table(data / "pairs/yeast/pfam.tsv.gz")[0] if hit.domain in families}
    sequences = read_fasta(data / "pairs/yeast/proteins.fasta.gz")
    proteins = sorted({protein for protein, _ in curated})[:60]

    def hits_in(names):
        return list(scan({name: sequences[name] for name in names}, profiles, library_size=99))

    together = hits_in(proteins)
    assert is_profile_library(library)
    assert {hit[:2] for hit in together} >= {hit for hit in curated if hit[0] in proteins}
    assert sorted(together) == sorted(hits_in(proteins[:7]) + hits_in(proteins[7:]))


def test_a_cut_library_is_refused(data, tmp_path):
    text = gzip.decompress((data / "pairs/hmm/pfam_small.hmm.gz").read_bytes()).decode()
    with pytest.raises(InputError, match="not a whole HMMER3 library"):
        list(read_profiles(saved(tmp_path, text[:100_000])))


def test_text_cannot_become_a_formula_but_numbers_stay_numbers():
    assert tsv_text(["id", "value", "low"], [["=1+1", -0.5, None]]) == "id\tvalue\tlow\n'=1+1\t-0.5\t\n"
