"""The compiled solver as a scikit-learn estimator."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from ppiaudit.pairs.kernels import PairKernel, PairKernelKind
from ppiaudit.pairs.solver import solve


class PairSVC(ClassifierMixin, BaseEstimator):
    """A C-SVM on unordered pairs of proteins that never holds the pair matrix.

    `X` holds protein numbers, shape (pairs, 2), which index `protein_kernel`.

    Parameters
    ----------
    protein_kernel, pair_kernel, gamma
        As `proteins`, `kind` and `gamma` of `PairKernel`.
    C, tol
        As in scikit-learn's `SVC`.
    max_passes
        The work allowed, in updates per pair. If it runs out, `converged_` is False and a warning is given.

    Examples
    --------
    >>> families = np.array([0, 0, 0, 1, 1, 1])
    >>> same_family = families[:, None] == families
    >>> model = PairSVC(same_family).fit([[0, 3], [1, 4], [0, 1], [3, 4]], [1, 1, 0, 0])
    >>> model.predict([[5, 2], [1, 2]])
    array([1, 0])
    """

    def __init__(
        self,
        protein_kernel: ArrayLike,
        *,
        pair_kernel: PairKernelKind = "tensor",
        C: float = 1.0,
        gamma: float = 0.25,
        tol: float = 1e-3,
        max_passes: int = 1000,
    ) -> None:
        self.protein_kernel = protein_kernel
        self.pair_kernel = pair_kernel
        self.C = C
        self.gamma = gamma
        self.tol = tol
        self.max_passes = max_passes

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        check_consistent_length(X, y)
        if not (self.C > 0 and self.tol > 0):
            raise ValueError(f"C and tol must be above 0, not {self.C} and {self.tol}.")
        self.classes_, labels = np.unique(column_or_1d(y), return_inverse=True)
        if len(self.classes_) != 2:
            raise ValueError(f"Expected two classes, not {len(self.classes_)}.")
        self.kernel_ = PairKernel(self.protein_kernel, kind=self.pair_kernel, gamma=self.gamma)
        pairs = self.kernel_.checked(X)
        everything = np.ones((1, len(pairs)), bool)
        solution = solve(
            self.kernel_, pairs, labels == 1, everything, C=self.C, tolerance=self.tol, max_passes=self.max_passes
        )
        self.support_ = np.flatnonzero(solution.coef[0])
        self.support_pairs_ = pairs[self.support_]
        self.dual_coef_ = solution.coef[:, self.support_]
        self.intercept_ = solution.intercept
        self.converged_ = bool(solution.converged[0])
        if not self.converged_:
            warnings.warn("The solver stopped before it converged. Raise max_passes.", ConvergenceWarning, 2)
        return self

    def decision_function(self, X: ArrayLike) -> NDArray[np.float64]:
        check_is_fitted(self)
        sums = self.kernel_.weighted_sums(self.kernel_.checked(X), self.support_pairs_, self.dual_coef_[0])
        return sums + self.intercept_[0]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        is_positive = self.decision_function(X) > 0
        return np.asarray(self.classes_[is_positive.astype(int)])
