"""An SVM's cross-validation: a score for every pair, from a model that did not see it."""

from typing import Literal

import numpy as np

from ppiaudit.pairs.kernels import PairKernel
from ppiaudit.pairs.samples import HeldOut, Sample
from ppiaudit.pairs.solver import solve


def cross_validate_svm(
    sample: Sample,
    kernel: PairKernel,
    *,
    C: float = 1.0,
    solver: Literal["compiled", "svc"] = "compiled",
    max_passes: int = 1000,
) -> HeldOut:
    """Score each fold by an SVM trained on the others. ``"svc"`` holds each training set's pair matrix."""
    pairs, tests = kernel.checked(sample.pairs), sample.test_masks()
    scores = np.empty(len(pairs))
    if solver == "svc":
        from sklearn.svm import SVC

        converged = []
        for test in tests:
            train = pairs[~test]
            svc = SVC(kernel="precomputed", C=C, max_iter=min(max_passes * len(train), 2**31 - 1))
            svc.fit(kernel.matrix(train, train), sample.labels[~test])
            scores[test] = svc.decision_function(kernel.matrix(pairs[test], train))
            converged.append(svc.fit_status_ == 0)
        return HeldOut(scores, np.array(converged))

    solution = solve(kernel, pairs, sample.labels, ~tests, C=C, max_passes=max_passes)
    for fold, test in enumerate(tests):
        if kernel.is_sparse:
            # The solver ignores the S-kernel's tiniest values, yet they alone rank most held-out pairs.
            scores[test] = kernel.weighted_sums(pairs[test], pairs, solution.coef[fold]) + solution.intercept[fold]
        else:
            scores[test] = solution.decision[fold, test]
    return HeldOut(scores, solution.converged)
