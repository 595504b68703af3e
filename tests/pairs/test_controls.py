import numpy as np
from sklearn.metrics import roc_auc_score

from ppiaudit.pairs.controls import degree_pair_scores, degree_scores


def test_degree_sums_each_proteins_surplus_of_positives():
    train, labels = np.array([[0, 1], [0, 2], [0, 3], [1, 2], [1, 3]]), np.array([1, 1, 0, 0, 0], bool)
    assert degree_scores(train, labels, np.array([[0, 4], [2, 3], [1, 3], [4, 5]])).tolist() == [1, -2, -3, 0]


def test_degree_pair_learns_that_hubs_bind_only_small_proteins_whatever_their_order():
    rng = np.random.default_rng(0)
    hubs, small = rng.integers(0, 20, (1500, 2)), rng.integers(20, 300, (1500, 2))
    pairs = np.concatenate([np.column_stack([hubs[:, 0], small[:, 0]]), hubs[:750], small[:750]])
    labels, test = np.arange(3000) < 1500, np.arange(3000) % 5 == 0
    scores = degree_pair_scores(pairs[~test], labels[~test], pairs[test][:, ::-1])
    assert roc_auc_score(labels[test], scores) > 0.99
