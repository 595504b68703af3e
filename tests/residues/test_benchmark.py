import numpy as np
import pytest

from ppiaudit.omissions import merged
from ppiaudit.proteins.homology import Alignment, Hits
from ppiaudit.residues.benchmark import merge_chains, thin
from ppiaudit.residues.chains import BIT, Chain
from ppiaudit.residues.mapping import map_onto
from support import random_protein

FULL, OTHER = random_protein(200, 0), random_protein(120, 1)


def chain(entry, sequence, binding=(), accessions=("P1",)):
    marks = np.ones(len(sequence), np.uint8)
    marks[list(binding)] |= BIT["protein"]
    return Chain(entry, "A", accessions, sequence, marks)


def binding_in(marks):
    return np.flatnonzero(marks & BIT["protein"]).tolist()


def test_a_chain_is_mapped_past_its_tag_its_mutation_and_its_missing_loop():
    construct = "HHHHHHSSG" + FULL[20:50] + "W" + FULL[51:90] + FULL[130:170]
    assert map_onto(construct, FULL).tolist() == [-1] * 9 + [*range(20, 90), *range(130, 170)]
    assert map_onto(OTHER, FULL) is None


def test_complexes_are_merged_on_the_full_sequence():
    chains = [
        chain("one", FULL[10:100], [0, 5]),
        chain("two", "HHHHHH" + FULL[12:150], [1, 9, 50]),
        chain("apo", FULL[:60]),
    ]
    (protein,), omissions = merge_chains(chains, {"P1": FULL})
    assert (protein.id, protein.sequence, protein.chains) == ("P1", FULL, ("apo_A", "one_A", "two_A"))
    assert binding_in(protein.marks) == [10, 15, 56]
    assert np.flatnonzero(protein.marks).tolist() == list(range(150))
    assert [(omission.count, omission.names) for omission in merged(omissions)] == [(1, ("two_A",))]
    singles = {
        tuple(binding_in(merge_chains(chains, {"P1": FULL}, seed=seed)[0][0].single_marks)) for seed in range(12)
    }
    assert singles == {(10, 15), (15, 56)}


def test_a_fusion_labels_both_its_proteins():
    proteins, omissions = merge_chains(
        [chain("x", FULL[:80] + OTHER[40:], [3, 100], ("P1", "P2"))], {"P1": FULL, "P2": OTHER}
    )
    assert [binding_in(protein.marks) for protein in proteins] == [[3], [60]]
    assert not merged(omissions)


def test_without_a_full_sequence_constructs_are_merged_on_the_longest():
    chains = [chain("short", FULL[5:90], [0]), chain("long", FULL[:100], [1]), chain("far", FULL[120:], [2])]
    proteins, _ = merge_chains(chains, {})
    assert [(p.id, p.full_sequence, binding_in(p.marks)) for p in proteins] == [
        ("far_A", False, [2]),
        ("long_A", False, [1, 5]),
    ]


def test_a_chain_without_accession_is_found_by_sequence_and_a_wrong_accession_is_not_trusted():
    proteins, omissions = merge_chains([chain("bare", FULL[5:90], [0], ()), chain("wrong", OTHER)], {"P1": FULL})
    assert [(protein.id, binding_in(protein.marks)) for protein in proteins] == [("P1", [5]), ("wrong_A", [])]
    assert merged(omissions)[0].names == ("wrong_A",)


def test_fragments_are_dropped():
    chains = [chain("a", FULL), chain("b", OTHER[:29], accessions=()), chain("c", OTHER[:30], accessions=())]
    proteins, _ = merge_chains(chains, {"P1": FULL}, fragments={"P1"})
    assert [protein.id for protein in proteins if not protein.dropped] == ["c_A"]


@pytest.mark.parametrize(
    ("hits", "kept"),
    [
        ([], "abc"),
        ([(0, 1, 0.25, 0.5, 0.5), (2, 1, 0.9, 1, 1)], "c"),
        ([(0, 1, 0.24, 1, 1), (1, 2, 0.9, 1, 0.49)], "abc"),
        ([(3, 0, 0.3, 1, 1), (0, 1, 0.3, 1, 1)], "c"),
        ([(2, 3, 1.0, 0.2, 1.0), (1, 3, 1.0, 0.2, 0.2)], "ab"),
    ],
)
def test_thinning_follows_the_homology_rule(hits, kept):
    chains = [chain(name, random_protein(40 + n, n), accessions=()) for n, name in enumerate("abc")]
    hits = Hits.of(Alignment(*hit) for hit in hits)
    thinned = thin(merge_chains(chains, {})[0], hits, 1, keep_redundant=False, sample=None, seed=0)
    assert "".join(protein.id[0] for protein in thinned if not protein.dropped) == kept
