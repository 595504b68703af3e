"""Tab-separated output."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

FORMULA_STARTS = ("=", "+", "-", "@")


def tsv_text(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """None is an empty cell. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow(header)
    for row in rows:
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell for cell in row
        )
    return text.getvalue()


def columns_as_tsv(columns: Mapping[str, Iterable[object]]) -> str:
    return tsv_text(list(columns), zip(*columns.values(), strict=True))
