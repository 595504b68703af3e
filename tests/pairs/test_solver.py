from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

from ppiaudit.formats.domains import read_domain_table
from ppiaudit.pairs.crossval import cross_validate_svm
from ppiaudit.pairs.dense_loops import LANES
from ppiaudit.pairs.estimator import PairSVC
from ppiaudit.pairs.kernels import PairKernel
from ppiaudit.pairs.models import MODELS
from ppiaudit.pairs.samples import draw_samples
from ppiaudit.pairs.solver import solve
from ppiaudit.pairs.subsets import draw_subset
from ppiaudit.proteins.domains import domain_features
from ppiaudit.proteins.kernels import protein_kernel
from support import pair_matrix, real_network

KINDS = {"dense": "tensor", "sparse": "tensor", "distances": "s"}


def random_kernel(rng, n_proteins, shape):
    if shape == "sparse":
        family = rng.integers(0, n_proteins, n_proteins)
        return (family[:, None] == family).astype(np.float32)
    features = rng.random((n_proteins, 30)) * rng.uniform(0.3, 2, (n_proteins, 1))
    features[-1] = features[0]  # twins make the problem degenerate
    if shape == "distances":
        return ((features[:, None] - features) ** 2).sum(axis=2).astype(np.float32)
    features /= np.linalg.norm(features, axis=1, keepdims=True)
    return (features @ features.T).astype(np.float32)


def random_problem(seed, n_pairs, shape, n_proteins=60):
    """Self pairs, repeats and both orders of a pair all occur."""
    rng = np.random.default_rng(seed)
    pairs = rng.integers(0, n_proteins, (n_pairs, 2)).astype(np.int32)
    labels = (pairs % 3 == 0).any(axis=1) ^ (rng.random(n_pairs) < 0.2)
    labels[:2] = True, False
    return random_kernel(rng, n_proteins, shape), pairs, labels, rng


@given(st.integers(0, 999), st.integers(2, 200), st.sampled_from(list(KINDS)))
def test_every_kernel_product_equals_the_written_out_matrix(seed, n_pairs, shape):
    proteins, pairs, _, rng = random_problem(seed, n_pairs, shape)
    kernel, columns = PairKernel(proteins, kind=KINDS[shape]), rng.integers(0, 60, (70, 2)).astype(np.int32)
    assert kernel.is_sparse == (shape != "dense")
    matrix, weights = pair_matrix(proteins, KINDS[shape], pairs, columns), rng.normal(size=(70, LANES))
    out = np.zeros((n_pairs, LANES))
    kernel.subtract_product(pairs, columns, weights, out)
    np.testing.assert_allclose(-out, matrix @ weights, atol=1e-4)
    np.testing.assert_allclose(kernel.matrix(pairs, columns), matrix, rtol=1e-9, atol=1e-300)
    np.testing.assert_allclose(kernel.block(pairs), pair_matrix(proteins, KINDS[shape], pairs, pairs), atol=1e-5)
    sizes = np.abs(weights[:, 0])
    np.testing.assert_allclose(kernel.weighted_sums(pairs, columns, sizes), matrix @ sizes, rtol=1e-3, atol=1e-300)


@given(st.integers(0, 999), st.integers(2, 900), st.sampled_from(list(KINDS)), st.sampled_from([0.01, 1, 10]))
def test_solutions_meet_the_optimality_conditions(seed, n_pairs, shape, C):
    proteins, pairs, labels, rng = random_problem(seed, n_pairs, shape)
    training = rng.random((3, n_pairs)) < 0.8
    training[:, :2] = True
    solution = solve(PairKernel(proteins, kind=KINDS[shape]), pairs, labels, training, C=C)
    assert solution.converged.all()
    sign = np.where(labels, 1, -1)
    alpha = solution.coef * sign
    decision = solution.coef @ pair_matrix(proteins, KINDS[shape], pairs, pairs) + solution.intercept[:, None]
    np.testing.assert_allclose(solution.decision, decision, atol=1e-3)
    np.testing.assert_allclose(solution.coef.sum(axis=1), 0, atol=1e-8)
    assert ((alpha >= 0) & (alpha <= C * training)).all()
    assert ((sign * decision)[training & (alpha < C)] > 1 - 2e-3).all()
    assert ((sign * decision)[alpha > 0] < 1 + 2e-3).all()


def test_folds_beyond_ten_are_solved_like_the_first():
    proteins, pairs, labels, _ = random_problem(0, 600, "dense")
    training = np.arange(600) % 13 != np.arange(13)[:, None]
    decision = solve(PairKernel(proteins), pairs, labels, training).decision
    matrix = pair_matrix(proteins, "tensor", pairs, pairs)
    for fold, train in enumerate(training):
        svc = SVC(kernel="precomputed").fit(matrix[np.ix_(train, train)], labels[train])
        np.testing.assert_allclose(decision[fold], svc.decision_function(matrix[:, train]), atol=0.01)


@pytest.mark.parametrize("shape", list(KINDS))
def test_a_held_out_label_cannot_reach_its_folds_model(shape):
    proteins, pairs, labels, _ = random_problem(1, 500, shape)
    kernel, training = PairKernel(proteins, kind=KINDS[shape]), np.arange(500)[None] < 400
    first, second = (solve(kernel, pairs, y, training) for y in (labels, labels ^ ~training[0]))
    np.testing.assert_allclose(first.decision, second.decision, atol=1e-9)


@pytest.mark.parametrize("method", ["simple", "balanced", "fold-balanced"])
@pytest.mark.parametrize("name", list(MODELS))
def test_real_cross_validations_agree_with_svc(data, name, method):
    folder, model = data / "pairs/human", MODELS[name]
    ids, sequences, whole = real_network(folder, "hprd9_and_biogrid_3.1.72_with_pfam")
    subset = draw_subset(whole, rng=np.random.default_rng(0), pairs=1500)
    sample = draw_samples(subset.positives, whole, methods=[method], folds=3, seeds=subset.seeds).samples[method]
    used, pairs = np.unique(sample.pairs, return_inverse=True)
    if model.features:
        features = model.features([sequences[protein] for protein in used])
    else:
        features = domain_features([ids[protein] for protein in used], read_domain_table(folder / "pfam.tsv.gz")[0])
    kernel = PairKernel(protein_kernel(features, model.protein_kernel), kind=model.pair_kernel)
    sample = replace(sample, pairs=pairs)
    ours, theirs = (cross_validate_svm(sample, kernel, C=model.C, solver=solver) for solver in ("compiled", "svc"))
    assert ours.converged.all()
    if name != "s-kernel":  # being indefinite, it has more than one optimum
        np.testing.assert_allclose(ours.scores, theirs.scores, atol=0.01)
    for test in sample.test_masks():
        aucs = [roc_auc_score(sample.labels[test], held_out.scores[test]) for held_out in (ours, theirs)]
        assert aucs[0] == pytest.approx(aucs[1], abs=0.01 if name == "s-kernel" else 0.002)


def test_the_estimator_matches_svc_and_works_in_a_grid_search():
    proteins, pairs, labels, _ = random_problem(2, 400, "dense")
    names = np.where(labels, "binds", "apart")
    search = GridSearchCV(PairSVC(proteins), {"C": [0.001, 10]}, scoring="roc_auc", cv=3).fit(pairs, names)
    assert search.best_params_ == {"C": 10}
    matrix = pair_matrix(proteins, "tensor", pairs, pairs)
    expected = SVC(kernel="precomputed", C=10).fit(matrix, names).decision_function(matrix)
    np.testing.assert_allclose(search.decision_function(pairs[:, ::-1]), expected, atol=0.01)
    clear = np.abs(expected) > 0.01
    assert (search.predict(pairs) == np.where(expected > 0, "binds", "apart"))[clear].all()


def test_the_estimator_says_when_it_has_not_converged():
    proteins, pairs, labels, _ = random_problem(3, 900, "dense")
    model = PairSVC(proteins, max_passes=1)
    with pytest.warns(ConvergenceWarning):
        assert not model.fit(pairs, labels).converged_
    assert clone(model).set_params(max_passes=1000).fit(pairs, labels).converged_


@pytest.mark.parametrize(
    ("proteins", "pairs", "labels", "message"),
    [
        (np.eye(3), [[0, 3], [0, 1]], [0, 1], "from 0 to 2"),
        (np.eye(3), [[0, -1], [0, 1]], [0, 1], "from 0 to 2"),
        (np.eye(3), [[0.5, 1], [0, 1]], [0, 1], "integer array"),
        (np.eye(3), [[0, 2], [0, 1]], [1, 1], "two classes"),
        (np.ones((3, 2)), [[0, 2], [0, 1]], [0, 1], "square"),
        (np.full((3, 3), np.nan), [[0, 2], [0, 1]], [0, 1], "NaN"),
    ],
)
def test_the_estimator_refuses_what_the_compiled_loops_would_misread(proteins, pairs, labels, message):
    with pytest.raises(ValueError, match=message):
        PairSVC(proteins).fit(pairs, labels)
