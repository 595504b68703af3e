"""The built-in models: protein features, a kernel between proteins, and an SVM on a kernel between pairs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from scipy.sparse import csr_array

from ppiaudit.proteins import features
from ppiaudit.proteins.kernels import ProteinKernel


@dataclass(frozen=True)
class Model:
    """`features` turns sequences into a matrix. None stands for the proteins' domains."""

    description: str
    features: Callable[[Sequence[str]], csr_array] | None
    protein_kernel: ProteinKernel = "cosine"
    pair_kernel: Literal["tensor", "s"] = "tensor"
    C: float = 1.0


MODELS = {
    "tppk": Model("3-mer counts (Ben-Hur & Noble 2005)", features.spectrum),
    "s-kernel": Model("conjoint triads (Shen et al. 2007)", features.triads, "squared-distance", "s", C=128.0),
    "pfam": Model("Pfam domains (Yu et al. 2010)", None),
    "signature": Model("symmetric 3-mers (Martin et al. 2005)", features.signature),
    "autocovariance": Model("physicochemical autocovariance (Guo et al. 2008)", features.autocovariance, "rbf"),
    "composition": Model("monomer and dimer frequencies (Roy et al. 2009)", features.composition, "rbf"),
}
