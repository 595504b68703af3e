"""A pair evaluation's tables, in the shapes that the report asks for."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ppiaudit.pairs.controls import CONTROLS
from ppiaudit.report.results import Results, where
from ppiaudit.store import schemas
from ppiaudit.store.tables import read_row_groups, read_table


class PairResults(Results):
    """`first_pairs` holds the sampled pairs of the first repeat of the first subset."""

    def __init__(self, folder: Path | str, manifest: dict[str, Any] | None = None) -> None:
        super().__init__(folder := Path(folder), manifest)
        self.fold_measures = read_table(folder, schemas.FOLD_MEASURES)
        self.roc = read_table(folder, schemas.ROC)
        samples = read_row_groups(folder, schemas.PAIRS)
        self.first_pairs = pa.concat_tables(where(rows, stratum="all", subset=1, repeat=1) for rows in samples)

    @property
    def predictors(self) -> list[str]:
        """The models that are not controls."""
        return [model for model in self.distinct("model") if model not in CONTROLS]

    def fold_aucs(self, model: str, negatives: str, stratum: str = "all") -> NDArray[np.float64]:
        """Every fold of every cross-validation, in the same order for every model."""
        rows = where(self.fold_measures, model=model, negatives=negatives, metric="auc", stratum=stratum)
        return np.asarray(rows["value"].to_numpy())

    def mean_roc(self, model: str, negatives: str) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        rows = where(self.roc, model=model, negatives=negatives, stratum="all")
        mean = rows.group_by("fpr", use_threads=False).aggregate([("tpr", "mean")]).sort_by("fpr")
        return mean["fpr"].to_numpy(), mean["tpr_mean"].to_numpy()

    def degree_counts(self, negatives: str) -> Counter[tuple[int, int]]:
        """How many proteins of the first sample have each (positive degree, negative degree)."""
        positive, negative = (
            Counter(rows["protein_a"].to_pylist() + rows["protein_b"].to_pylist())
            for rows in (where(self.first_pairs, negatives=negatives, label=label) for label in (1, 0))
        )
        return Counter((degree, negative[protein]) for protein, degree in positive.items())

    def not_converged(self) -> list[dict[str, Any]]:
        """Per model, protocol and stratum, the number of folds whose solver stopped early, where there are any."""
        stopped = where(self.fold_measures, metric="converged", value=0.0)
        counts = stopped.group_by(["model", "negatives", "stratum"], use_threads=False).aggregate([([], "count_all")])
        return list(counts.rename_columns({"count_all": "folds"}).to_pylist())
