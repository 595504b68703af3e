from pathlib import Path

import pytest

from ppiaudit.errors import InputError
from ppiaudit.jobs.locations import split_member, split_name
from ppiaudit.jobs.study import read_study


def test_a_study_is_spelt_like_the_command_line_and_its_paths_start_beside_it(tmp_path):
    (path := tmp_path / "study.toml").write_bytes(
        b'\xef\xbb\xbf[jobs.a]\r\nkind = "pairs evaluate"\r\ninteractions = "https://example.org/x.zip#y"\r\n'
        b'sequences = "p.fasta"\r\nmodel = "s-kernel"\r\nsubsets = 2\r\nsubset-pairs = 9\r\n'
        b'[jobs.b]\r\nkind = "residues assess"\r\nlabels = ["dna=d.txt", "/p.txt"]\r\n'
    )
    a, b = read_study(path).jobs.values()
    assert (a.name, a.model, a.subset_pairs) == ("a", ("s-kernel",), 9)
    assert a.locations() == ["https://example.org/x.zip#y", str(tmp_path / "p.fasta")]
    assert b.labels == (f"dna={tmp_path}/d.txt", "/p.txt")


def test_every_fault_is_reported_at_once(tmp_path):
    (path := tmp_path / "study.toml").write_text(
        'titel = "x"\n[cluster.slurm]\nmemory = "4GB"\n'
        '[jobs.a]\nkind = "pairs evaluate"\ninteractions = "x"\nsequnces = "y"\nfolds = 1\n'
        '[jobs.b]\nkind = "residue assess"\n[jobs."../c"]\nkind = "pairs negatives"\n'
    )
    with pytest.raises(InputError) as caught:
        read_study(path)
    expected = [
        "mean 'title'?",
        "mean 'sequences'?",
        "folds is 1",
        "sequences is missing",
        "mean 'residues assess'?",
        "name a job with",
        "one of interface",
    ]
    lines = str(caught.value).splitlines()[1:]
    assert [words in line for words, line in zip(expected, lines, strict=True)] == [True] * 7


@pytest.mark.parametrize(
    ("text", "message"), [("", "no jobs"), ("[jobs", "line 1|end of document"), ("version = 2", "Upgrade")]
)
def test_files_that_are_no_study_are_refused(tmp_path, text, message):
    (path := tmp_path / "study.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_study(path)


def test_names_and_members_are_split_off_only_where_they_are_meant():
    assert split_name("https://example.org/get?id=1") == (None, "https://example.org/get?id=1")
    assert split_name("a=https://example.org/get?id=1") == ("a", "https://example.org/get?id=1")
    assert split_member("data/all.zip#x/*.txt") == ("data/all.zip", "x/*.txt")
    assert split_member("run#2.tsv") == ("run#2.tsv", None)


def test_the_example_studies_are_valid():
    paths = sorted((Path(__file__).parents[2] / "deploy").rglob("*.toml"))
    assert [len(read_study(path).jobs) for path in paths] == [1, 2, 10]
