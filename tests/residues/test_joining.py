import numpy as np
import pytest

from ppiaudit.errors import InputError
from ppiaudit.omissions import merged
from ppiaudit.residues.labels import merge_labels
from ppiaudit.residues.predictions import compare_on_common_proteins
from ppiaudit.residues.tracks import Track, join_ids


def track(name, marks, sequence=None):
    values = np.array([np.nan if mark == "X" else int(mark) for mark in marks], float)
    return Track((name,), sequence or "X" * len(marks), values, "file")


def labels_for(*tracks):
    return merge_labels([("protein", tracks)], "protein")[0]


def test_case_is_ignored_only_where_that_is_unambiguous():
    given = [track(name, "0") for name in ["1ABCA", "2XYZA", "2xyza", "3dEfA", "3DEFA", "4ghi"]]
    joined = join_ids(given, ["1abcA", "2xyzA", "2xyza", "3defA"])
    assert {name: found.ids[0] for name, found in joined.tracks.items()} == {"1abcA": "1ABCA", "2xyza": "2xyza"}
    assert (sorted(joined.ambiguous), joined.unknown) == (["2XYZA", "3DEFA", "3dEfA"], ["4ghi"])


def test_labels_are_merged_for_the_targets_proteins():
    sets = [
        ("dna", [track("b", "011"), track("z", "1"), track("a", "XX")]),
        ("protein", [track("b", "110", "MKV"), track("a", "X0")]),
        ("dna", [track("B", "10X")]),
    ]
    labels, omissions = merge_labels(sets, "protein")
    assert labels.sequences == {"a": "XX", "b": "MKV"}
    assert labels.annotated.tolist() == [False, True, True, True, False]
    assert labels.binds["dna"].tolist() == [False, False, True, True, True]
    assert [omission.names for omission in merged(omissions)] == [("z",), ("a",)]


def test_the_nucleic_target_is_dna_and_rna_together():
    labels, _ = merge_labels(
        [("dna", [track("a", "100")]), ("rna", [track("a", "010")]), ("rna", [track("a", "XXX")])], "nucleic"
    )
    assert labels.annotated.all()
    assert {partner: flags.tolist() for partner, flags in labels.binds.items()} == {"nucleic": [True, True, False]}


def test_predictors_are_compared_on_their_common_proteins():
    labels = labels_for(track("a", "10"), track("b", "X01"), track("c", "0"))
    predictions = {"all": [track("c", "5"), track("b", "X67"), track("a", "89")], "part": [track("B", "123")]}
    comparison = compare_on_common_proteins(labels, predictions, seed=0)
    assert list(comparison.labels.sequences) == ["b"]
    assert comparison.scores["all"][1:].tolist() == [6, 7]
    assert comparison.coverage == {"all": 1, "part": 1 / 3, "random": 1}
    assert (comparison.scores["random"] == compare_on_common_proteins(labels, {}, seed=0).scores["random"][2:5]).all()


@pytest.mark.parametrize(
    ("tracks", "message"),
    [
        ([track("a", "12")], "a has 2 residues in file, but 3"),
        ([track("a", "1234")], "a has 4 residues in file, but 3"),
        ([track("a", "123", "MRV")], "Residue 2 of a is R in file, but K"),
        ([track("a", "1X3")], "Residue 2 of a has a label, but no score from model"),
        ([track("a", "123"), track("a", "124")], "a is given twice"),
        ([track("q", "123")], r"No id of model \(q"),
    ],
)
def test_nothing_is_cut_shifted_or_guessed(tracks, message):
    with pytest.raises(InputError, match=message):
        compare_on_common_proteins(labels_for(track("a", "010", "MKV")), {"model": tracks}, seed=0)
