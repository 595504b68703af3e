"""The summary that every job writes, as Parquet and as text."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from ppiaudit.formats.tsv import tsv_text
from ppiaudit.store import schemas
from ppiaudit.store.tables import write_table

SUMMARY_TSV = "summary.tsv"


def write_summary(folder: Path, job: str, rows: Iterable[Mapping[str, object]]) -> None:
    """Columns that a row lacks are null, and `job` is for rows that name none."""
    names = schemas.SUMMARY.arrow.names
    whole_rows = [{**dict.fromkeys(names), "job": job, **row} for row in rows]
    write_table(folder, schemas.SUMMARY, whole_rows)
    (folder / SUMMARY_TSV).write_text(tsv_text(names, (row.values() for row in whole_rows)), encoding="utf-8")
