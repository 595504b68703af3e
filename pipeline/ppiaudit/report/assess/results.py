"""A residue assessment's tables, in the shapes that the report asks for."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ppiaudit.report.results import Estimate, Results, where
from ppiaudit.residues.predictions import RANDOM
from ppiaudit.store import schemas
from ppiaudit.store.tables import read_table

# How a partner reads after "bind".
PARTNER_WORDS = {
    "protein": "protein",
    "dna": "DNA",
    "rna": "RNA",
    "nucleic": "nucleic acids",
    "ligand": "small ligands",
    "other": "other partners",
}


class ResidueResults(Results):
    def __init__(self, folder: Path | str, manifest: dict[str, Any] | None = None) -> None:
        super().__init__(folder, manifest)
        self.curves = read_table(Path(folder), schemas.CURVES)
        self.models = self.distinct("model")
        self.predictors = [model for model in self.models if model != RANDOM]
        self.target: str = self.manifest["options"]["target"]
        by_partner = self.manifest["benchmark"]["other_binding_by_partner"]
        self.other_partners: list[str] = [partner for partner, residues in by_partner.items() if residues]

    def measure(self, model: str, metric: str, stratum: str = "all") -> Estimate:
        return self.estimate(model, None, metric, stratum)

    def has_scores(self, model: str) -> bool:
        """False for yes/no output."""
        return self.measure(model, "auc").value is not None

    def ranked(self) -> tuple[str, list[str]]:
        """The measure to rank by, and the predictors that have it, best first."""
        scored = [model for model in self.predictors if self.has_scores(model)]
        metric = "auc" if scored else "mcc"
        return metric, sorted(scored or self.predictors, key=lambda model: -(self.measure(model, metric).value or 0))

    def curve(self, model: str, name: str) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        points = where(self.curves, model=model, curve=name)
        return points["x"].to_numpy(), points["y"].to_numpy()
