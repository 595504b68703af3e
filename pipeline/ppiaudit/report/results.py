"""What every finished run has: a manifest, a summary and a list of what was left out."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ppiaudit.store import schemas
from ppiaudit.store.results import read_manifest
from ppiaudit.store.tables import read_omissions, read_table


@dataclass(frozen=True)
class Estimate:
    """A row of the summary. Its parts are None where they are undefined."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    interval: str | None = None

    def text(self, digits: int = 2) -> str:
        """With a range as "average ± (highest − lowest)", and with a confidence interval in brackets."""
        if self.interval == "range" and self.low is not None and self.high is not None:
            return f"{self.point(digits)} ± {self.high - self.low:.{digits}f}"
        return f"{self.point(digits)} ({self.ends(digits)})" if self.interval else self.point(digits)

    def point(self, digits: int = 2) -> str:
        return _number(self.value, digits)

    def ends(self, digits: int = 2) -> str:
        return f"{_number(self.low, digits)} to {_number(self.high, digits)}" if self.interval else ""


class Results:
    """A result folder, read into memory. `manifest` is for a run that is still writing its own."""

    def __init__(self, folder: Path | str, manifest: dict[str, Any] | None = None) -> None:
        folder = Path(folder)
        self.manifest: dict[str, Any] = manifest or read_manifest(folder)
        self.summary = read_table(folder, schemas.SUMMARY)
        self.omissions = read_omissions(folder)
        self._estimates = {
            (row["model"], row["negatives"], row["stratum"], row["metric"]): Estimate(
                row["value"], row["low"], row["high"], row["interval"]
            )
            for row in self.summary.to_pylist()
        }

    def distinct(self, column: str) -> list[str]:
        """The models, negatives, strata or metrics of the summary, in its order."""
        return list(self.summary[column].unique().to_pylist())

    def estimate(self, model: str, negatives: str | None = None, metric: str = "auc", stratum: str = "all") -> Estimate:
        return self._estimates[model, negatives, stratum, metric]


def where(table: pa.Table, **wanted: object) -> pa.Table:
    for column, value in wanted.items():
        table = table.filter(pc.equal(table[column], value))
    return table


def _number(value: float | None, digits: int) -> str:
    return "–" if value is None else f"{value:z.{digits}f}".replace("-", "−")
