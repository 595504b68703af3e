"""Synthetic binding sites, and synthetic predictors of known character."""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d

from ppiaudit.proteins.features import AMINO_ACIDS
from ppiaudit.residues.labels import Labels
from ppiaudit.residues.tracks import Partner

# The share of proteins that bind each partner.
PREVALENCE: dict[Partner, float] = {"protein": 0.75, "dna": 0.15, "rna": 0.15, "ligand": 0.5}
# What each predictor takes for a protein-binding site, and how strongly.
PREDICTORS: dict[str, dict[Partner, float]] = {
    "specific": {"protein": 0.95},
    "confuses-nucleic": {"protein": 1.0, "dna": 1.0, "rna": 1.0},
    "any-site": {"protein": 1.1, "dna": 1.1, "rna": 1.1, "ligand": 1.1},
}


def synthetic_sites(*, proteins: int = 200, seed: int = 0) -> tuple[Labels, dict[str, NDArray[np.float64]]]:
    """Random sequences with patches that bind each partner, and each predictor's noisy view of the patches."""
    rng = np.random.default_rng(seed)
    lengths = rng.integers(80, 320, proteins)
    sequences = {f"SYN{n:04d}": "".join(rng.choice(list(AMINO_ACIDS), length)) for n, length in enumerate(lengths, 1)}

    def smooth_noise() -> NDArray[np.float64]:
        return np.asarray(uniform_filter1d(rng.normal(size=lengths.sum()), 5) * np.sqrt(5))

    binds = {
        partner: np.repeat(rng.random(proteins) < share, lengths) & (smooth_noise() > 1)
        for partner, share in PREVALENCE.items()
    }
    scores = {
        name: (np.max([weight * binds[partner] for partner, weight in weights.items()], axis=0) + smooth_noise()).round(
            3
        )
        for name, weights in PREDICTORS.items()
    }
    return Labels(sequences, np.ones(lengths.sum(), bool), binds), scores
