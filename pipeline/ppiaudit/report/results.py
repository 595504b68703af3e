"""A finished run's tables, in the shapes that the report asks for."""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ppiaudit.omissions import Omission
from ppiaudit.pairs.controls import CONTROLS
from ppiaudit.store import schemas
from ppiaudit.store.results import MANIFEST
from ppiaudit.store.tables import read_omissions, read_row_groups, read_table


@dataclass(frozen=True)
class Estimate:
    value: float | None
    low: float | None
    high: float | None

    def text(self, digits: int = 2) -> str:
        """Average ± range, where the range is the highest minus the lowest."""
        if self.value is None:
            return "–"
        spread = "" if self.low is None or self.high is None else f" ± {self.high - self.low:.{digits}f}"
        return f"{self.value:z.{digits}f}{spread}".replace("-", "−")


@dataclass(frozen=True)
class Results:
    """`summary`, `fold_measures` and `roc` are the tables of those names. `first_pairs` holds the sampled pairs
    of the first repeat of the first subset."""

    manifest: dict[str, Any]
    summary: pa.Table
    fold_measures: pa.Table
    roc: pa.Table
    first_pairs: pa.Table
    omissions: list[Omission]

    @classmethod
    def read(cls, folder: Path | str, manifest: dict[str, Any] | None = None) -> "Results":
        folder = Path(folder)
        first = (_where(rows, stratum="all", subset=1, repeat=1) for rows in read_row_groups(folder, schemas.PAIRS))
        return cls(
            manifest or json.loads((folder / MANIFEST).read_bytes()),
            read_table(folder, schemas.SUMMARY),
            read_table(folder, schemas.FOLD_MEASURES),
            read_table(folder, schemas.ROC),
            pa.concat_tables(first),
            read_omissions(folder),
        )

    def distinct(self, column: str) -> list[str]:
        """The models, negatives, strata or metrics of the summary, in its order."""
        return list(self.summary[column].unique().to_pylist())

    @property
    def predictors(self) -> list[str]:
        """The models that are not controls."""
        return [model for model in self.distinct("model") if model not in CONTROLS]

    def estimate(self, model: str, negatives: str, metric: str = "auc", stratum: str = "all") -> Estimate:
        (row,) = _where(self.summary, model=model, negatives=negatives, metric=metric, stratum=stratum).to_pylist()
        return Estimate(row["value"], row["low"], row["high"])

    def fold_aucs(self, model: str, negatives: str, stratum: str = "all") -> NDArray[np.float64]:
        """Every fold of every cross-validation, in the same order for every model."""
        rows = _where(self.fold_measures, model=model, negatives=negatives, metric="auc", stratum=stratum)
        return np.asarray(rows["value"].to_numpy())

    def mean_roc(self, model: str, negatives: str) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        rows = _where(self.roc, model=model, negatives=negatives, stratum="all")
        mean = rows.group_by("fpr", use_threads=False).aggregate([("tpr", "mean")]).sort_by("fpr")
        return mean["fpr"].to_numpy(), mean["tpr_mean"].to_numpy()

    def degree_counts(self, negatives: str) -> Counter[tuple[int, int]]:
        """How many proteins of the first sample have each (positive degree, negative degree)."""
        positive, negative = (
            Counter(rows["protein_a"].to_pylist() + rows["protein_b"].to_pylist())
            for rows in (_where(self.first_pairs, negatives=negatives, label=label) for label in (1, 0))
        )
        return Counter((degree, negative[protein]) for protein, degree in positive.items())

    def not_converged(self) -> list[dict[str, Any]]:
        """Per model, protocol and stratum, the number of folds whose solver stopped early, where there are any."""
        stopped = _where(self.fold_measures, metric="converged", value=0.0)
        counts = stopped.group_by(["model", "negatives", "stratum"], use_threads=False).aggregate([([], "count_all")])
        return list(counts.rename_columns({"count_all": "folds"}).to_pylist())


def _where(table: pa.Table, **wanted: object) -> pa.Table:
    for column, value in wanted.items():
        table = table.filter(pc.equal(table[column], value))
    return table
