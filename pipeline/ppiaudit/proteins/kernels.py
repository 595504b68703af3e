"""Kernels between proteins, computed a block at a time."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

ProteinKernel = Literal["cosine", "squared-distance", "rbf"]
SPARSE_PRODUCT_BELOW = 0.01  # share of non-zero features


def scale_features(features: csr_array, kind: ProteinKernel) -> csr_array:
    """Scale all proteins' features once, so that any block of the kernel needs its own rows alone.

    For ``"cosine"``, rows get length 1. For ``"rbf"``, each feature is standardised over the proteins and
    gamma, 1 / features, is folded in.
    """
    if kind == "cosine":
        lengths = np.sqrt(features.power(2).sum(axis=1))
        return csr_array(diags_array(1 / np.where(lengths > 0, lengths, 1)) @ features)
    if kind == "rbf":
        dense = features.toarray()
        spread = np.where(np.ptp(dense, axis=0) > 0, dense.std(axis=0), 1)
        return csr_array((dense - dense.mean(axis=0)) / (spread * np.sqrt(dense.shape[1])))
    return features


def kernel_block(rows: csr_array, columns: csr_array, kind: ProteinKernel) -> NDArray[np.float32]:
    """The kernel between two sets of proteins, given their scaled features."""
    if kind == "cosine":
        if rows.nnz < SPARSE_PRODUCT_BELOW * rows.shape[0] * rows.shape[1]:
            return np.asarray((rows @ columns.T).toarray(), np.float32)
        return np.asarray(rows.astype(np.float32).toarray() @ columns.astype(np.float32).toarray().T)
    # Distances are differences of large sums, so they need float64.
    left, right = rows.astype(np.float64).toarray(), columns.astype(np.float64).toarray()
    distances = np.maximum((left**2).sum(axis=1)[:, None] + (right**2).sum(axis=1) - 2 * left @ right.T, 0)
    if kind == "rbf":
        # Values near float32's smallest would make denormal products, which slow the solver many times over.
        return np.where(distances < 25, np.exp(-distances), 0).astype(np.float32)
    return np.asarray(distances, np.float32)


def protein_kernel(features: csr_array, kind: ProteinKernel = "cosine") -> NDArray[np.float32]:
    """The whole kernel at once, shape (proteins, proteins).

    Examples
    --------
    >>> from ppiaudit.proteins.features import spectrum
    >>> protein_kernel(spectrum(["MKVLAA", "MKVLWW"])).round(2)
    array([[1. , 0.5],
           [0.5, 1. ]], dtype=float32)
    """
    scaled = scale_features(features, kind)
    return symmetrised(kernel_block(scaled, scaled, kind))


def symmetrised(block: NDArray[np.float32]) -> NDArray[np.float32]:
    """Rounding can leave k(A,B) and k(B,A) a digit apart. The solver needs them equal."""
    return np.maximum(block, block.T)
