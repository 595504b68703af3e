from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import LinearConstraint, milp
from scipy.stats import chisquare

from ppiaudit.errors import InputError
from ppiaudit.pairs.negatives import uniform_negatives
from ppiaudit.pairs.network import distinct_pairs
from ppiaudit.pairs.nulls import rewire
from ppiaudit.pairs.samples import draw_samples
from ppiaudit.pairs.subsets import draw_balanceable_subset, draw_subset
from support import as_set, degree_of, real_network

BALANCING = ["balanced", "fold-balanced"]


@st.composite
def networks(draw, most_proteins=30):
    """Positives with hubs, more forbidden pairs, and a seed."""
    n, seed = draw(st.integers(4, most_proteins)), draw(st.integers(0, 2**32))
    rng = np.random.default_rng(seed)
    weights = np.arange(1, n + 1) ** -draw(st.floats(0, 1.2))
    pairs = rng.choice(n, (draw(st.integers(1, 3 * n)), 2), p=weights / weights.sum())
    positives = distinct_pairs([(0, 1), *pairs[pairs[:, 0] != pairs[:, 1]]])
    return positives, distinct_pairs(rng.integers(0, n + 3, (draw(st.integers(0, 3 * n)), 2))), seed


def split(sample, fold=None):
    inside = np.ones(len(sample.fold), bool) if fold is None else sample.fold == fold
    return sample.pairs[inside & sample.labels], sample.pairs[inside & ~sample.labels]


def allowed_pairs(positives, forbidden):
    return sorted(set(combinations(sorted(degree_of(positives)), 2)) - as_set(positives) - as_set(forbidden))


def most_negatives_possible(positives, forbidden):
    allowed, degree = allowed_pairs(positives, forbidden), degree_of(positives)
    if not allowed:
        return 0
    uses = [[protein in pair for pair in allowed] for protein in degree]
    limits = LinearConstraint(uses, ub=list(degree.values()))
    return round(-milp(-np.ones(len(allowed)), constraints=limits, integrality=1, bounds=(0, 1)).fun)


@given(networks(), st.booleans())
def test_negatives_are_distinct_allowed_pairs_of_the_positives_proteins(network, exact):
    positives, forbidden, seed = network
    draw = draw_samples(positives, forbidden, methods=["simple", *BALANCING], folds=3, exact=exact, seed=seed)
    for sample in draw.samples.values():
        kept, negatives = split(sample)
        assert len(as_set(negatives)) == len(negatives)
        assert as_set(negatives) <= set(allowed_pairs(positives, forbidden))
        assert degree_of(negatives).keys() <= degree_of(kept).keys()


@given(networks())
def test_balanced_negatives_match_every_degree(network):
    positives, forbidden, seed = network
    draw = draw_samples(positives, forbidden, methods=BALANCING, folds=3, seed=seed)
    assert degree_of(split(draw.samples["balanced"])[0]) == degree_of(split(draw.samples["balanced"])[1])
    for fold in range(3):
        kept, negatives = split(draw.samples["fold-balanced"], fold)
        assert degree_of(kept) == degree_of(negatives)


@given(networks())
def test_every_protocol_keeps_the_same_positives_in_the_same_folds_and_accounts_for_the_rest(network):
    positives, forbidden, seed = network
    draw = draw_samples(positives, forbidden, methods=["simple", *BALANCING], folds=3, seed=seed)
    for fold in range(3):
        assert len({split(sample, fold)[0].tobytes() for sample in draw.samples.values()}) == 1
    kept = split(draw.samples["simple"])[0]
    assert sorted([*kept.tolist(), *draw.unmatched.tolist()]) == positives.tolist()
    assert all(set(pair) & set(draw.stranded) for pair in draw.unmatched.tolist())


@given(networks(most_proteins=16))
def test_the_closest_balanced_set_is_as_large_as_an_integer_program_allows(network):
    positives, forbidden, seed = network
    draw = draw_samples(positives, forbidden, methods=["balanced"], exact=False, seed=seed)
    kept, negatives = split(draw.samples["balanced"])
    assert len(kept) == len(positives)
    assert len(negatives) == most_negatives_possible(positives, forbidden)
    assert not degree_of(negatives) - degree_of(positives)
    assert set(draw.stranded) == set(degree_of(positives) - degree_of(negatives))


@given(networks())
def test_simple_negatives_are_as_many_as_can_be_and_reach_every_protein(network):
    positives, forbidden, seed = network
    allowed = allowed_pairs(positives, forbidden)
    negatives = split(draw_samples(positives, forbidden, methods=["simple"], seed=seed).samples["simple"])[1]
    assert len(negatives) == min(len(positives), len(allowed))
    if len(positives) >= len(degree_of(positives)):
        assert degree_of(negatives).keys() == degree_of(allowed).keys()


@pytest.mark.parametrize("seed", range(5))
def test_simple_negatives_reach_every_protein_when_proteins_outnumber_pairs(seed):
    couples = np.arange(60).reshape(30, 2)
    negatives = split(draw_samples(couples, methods=["simple"], seed=seed).samples["simple"])[1]
    assert degree_of(negatives) == degree_of(couples)


@given(networks())
def test_uniform_negatives_can_be_every_allowed_pair_and_no_more(network):
    positives, forbidden, seed = network
    allowed, rng = allowed_pairs(positives, forbidden), np.random.default_rng(seed)
    everything = uniform_negatives(positives, forbidden, rng=rng, ratio=len(allowed) / len(positives))
    assert list(map(tuple, everything.tolist())) == allowed
    with pytest.raises(InputError, match="Lower --ratio"):
        uniform_negatives(positives, forbidden, rng=rng, ratio=(len(allowed) + 1) / len(positives))


def test_uniform_negatives_favour_no_pair():
    positives, rng = distinct_pairs([(0, i) for i in range(1, 6)] + [(6, 7)]), np.random.default_rng(0)
    drawn = Counter(pair for _ in range(500) for pair in as_set(uniform_negatives(positives, positives, rng=rng)))
    assert len(drawn) == 22
    assert chisquare(list(drawn.values())).pvalue > 0.001


@given(networks(), st.integers(1, 8))
def test_in_a_subset_each_folds_negatives_touch_as_many_seeds_as_its_positives(network, n_seeds):
    whole, _, seed = network
    subset = draw_subset(whole, rng=np.random.default_rng(seed), proteins=min(n_seeds, len(degree_of(whole))))
    seeds = set(subset.seeds.tolist())
    assert as_set(subset.positives) == {pair for pair in as_set(whole) if seeds & set(pair)}
    sample = draw_samples(subset.positives, whole, folds=2, seeds=subset.seeds, seed=seed).samples["fold-balanced"]
    assert not as_set(split(sample)[1]) & as_set(whole)
    for fold in range(2):
        kept, negatives = (Counter(len(seeds & pair) for pair in map(set, p.tolist())) for p in split(sample, fold))
        assert kept == negatives


@given(networks(), st.floats(0, 1))
def test_a_subset_sized_in_pairs_has_no_seed_to_spare(network, share):
    whole, _, seed = network
    wanted = max(1, round(share * len(whole)))
    subset = draw_subset(whole, rng=np.random.default_rng(seed), pairs=wanted)
    assert len(subset.positives) >= wanted
    if len(subset.seeds) > 1:
        assert (
            len(draw_subset(whole, rng=np.random.default_rng(seed), proteins=len(subset.seeds) - 1).positives) < wanted
        )


def test_a_subset_that_a_hub_makes_unbalanceable_is_redrawn():
    rng = np.random.default_rng(0)
    others = rng.integers(1, 400, (2000, 2))
    whole = distinct_pairs([*others[others[:, 0] != others[:, 1]], *((0, i) for i in range(1, 400, 2))])
    options = {"methods": ["balanced"], "folds": 2}
    rejected = []
    for seed in range(25):
        subset, blamed = draw_balanceable_subset(whole, whole, seed=seed, proteins=40, **options)
        lost = draw_samples(subset.positives, whole, seeds=subset.seeds, seed=seed, **options).unmatched
        assert len(lost) <= 0.01 * len(subset.positives)
        rejected += blamed
    assert set(rejected) == {0}


@given(networks())
def test_rewiring_keeps_every_degree(network):
    positives, _, seed = network
    rewired = rewire(positives, rng=np.random.default_rng(seed))
    assert degree_of(rewired) == degree_of(positives)
    assert len(as_set(rewired)) == len(positives)
    assert (rewired[:, 0] != rewired[:, 1]).all()


@pytest.mark.parametrize("method", BALANCING)
def test_all_of_yeast_is_balanced_exactly(data, method):
    _, _, whole = real_network(data / "pairs/yeast", "biogrid_3.1.72_physical_and_genetic")
    kept, negatives = split(draw_samples(whole, methods=[method]).samples[method])
    assert len(as_set(negatives) - as_set(whole)) == len(negatives) > 160_000
    assert degree_of(negatives) == degree_of(kept)
