"""Lists of interacting pairs: two ids a line and, optionally, a label such as BRS-nonint's `interacting`."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path

import pyarrow as pa

from ppiaudit.formats import biogrid
from ppiaudit.formats.tables import Table, TableFormat, plain_name
from ppiaudit.formats.text import MISSING, first_lines, parse_number
from ppiaudit.omissions import Omission

_STEM = "(?:protein|prot|gene|interactor|partner|node|item|uniprot|entrez|orf|symbol|name|accession|id)"
PAIR_LIST = TableFormat(
    columns={
        "first protein": (f"{_STEM}+[a1]{_STEM}*", f"{_STEM}*(?:bait|source|from){_STEM}*"),
        "second protein": (f"{_STEM}+[b2]{_STEM}*", f"{_STEM}*(?:prey|target|to){_STEM}*"),
        "label": "labels?|class|y|(?:is)?interact(?:s|ing|ion)",
    },
    most_unnamed=3,
    expected="two protein ids a line, then at most a label (1/0 or interacting/non-interacting); "
    "other columns need a header with protein_a and protein_b",
)
LABELS = {
    **dict.fromkeys(["1", "true", "yes", "y", "t", "positive", "pos", "interacting"], True),
    **dict.fromkeys(
        ["0", "-1", "false", "no", "n", "f", "negative", "neg", "non-interacting", "noninteracting"], False
    ),
}
# Columns by which databases mark genetic interactions, other kinds of partner and non-interactions.
QUALIFIERS = "experimentalsystem(?:type)?|interactiontypes?|negative"
NO_ID = ("", "-")
ROWS = pa.schema({"protein_a": pa.string(), "protein_b": pa.string(), "label": pa.bool_()})
BATCH_ROWS = 250_000


class InteractionFile:
    """Iterate for tables of `protein_a`, `protein_b` (the lower id first) and `label`. Then ask for `omissions`.

    The label is null for a pair that is no positive, yet no safe negative either.
    """

    def __init__(self, path: Path) -> None:
        self.is_biogrid = any(biogrid.MARK in plain_name(line) for line in first_lines(path))
        self.table = Table(path, biogrid.TAB3 if self.is_biogrid else PAIR_LIST)
        self.passed_over: Counter[str] = Counter()
        if self.is_biogrid:
            self.table.unused = {}
            if lacking := biogrid.TAB3.columns.keys() - self.table.position.keys():
                raise self.table.error(self.table.header_line, f"there is no column for the {min(lacking)}")
        for name in self.table.unused.values():
            if re.fullmatch(QUALIFIERS, plain_name(name)):
                cause = f"the column {name!r} suggests that not every row is an interaction between two proteins"
                raise self.table.error(self.table.header_line, cause, "Keep the rows that are, and remove that column")

    def __iter__(self) -> Iterator[pa.Table]:
        rows = self._rows()
        while batch := list(islice(rows, BATCH_ROWS)):
            yield pa.table(list(zip(*batch, strict=True)), schema=ROWS)

    def omissions(self, source: str) -> list[Omission]:
        rows = (Omission(source, reason, "rows", count) for reason, count in self.passed_over.items())
        return [*self.table.omissions(source), *rows]

    def _rows(self) -> Iterator[tuple[str, str, bool | None]]:
        table = self.table
        first, second = table.position["first protein"], table.position["second protein"]
        label_column = table.position.get("label")
        labels_seen: dict[int, set[bool | None]] = {place: set() for place in table.unused}
        for number, cells in table:
            a, b = cells[first], cells[second]
            if a in NO_ID or b in NO_ID:
                self.passed_over["an id is missing"] += 1
                continue
            if not (a + b).isprintable() or " " in a or " " in b:
                raise table.error(number, f"{a!r} or {b!r} is no id: it holds a space or a control character")
            if self.is_biogrid and (
                reason := biogrid.objection({role: cells[at] for role, at in table.position.items()})
            ):
                self.passed_over[f"{reason}; never drawn as negatives either"] += 1
                yield from ((min(ids), max(ids), None) for ids in product(a.split("|"), b.split("|")))
                continue
            label = True if label_column is None else _label(cells[label_column])
            if label is None:
                raise table.error(number, f"{cells[table.position['label']]!r} is not a label")
            for place, seen in labels_seen.items():
                if None not in seen and cells[place].upper() not in MISSING:
                    seen.add(_label(cells[place]))
            yield (a, b, label) if a <= b else (b, a, label)
        for place, seen in labels_seen.items():
            if label_column is None and seen == {True, False}:
                cause = (
                    f"the column {table.unused[place]!r} holds only yes/no values, so it may say which pairs interact"
                )
                raise table.error(table.header_line, cause, "Name it label if it is, and remove it if not")


def _label(cell: str) -> bool | None:
    if cell in LABELS:
        return LABELS[cell]
    try:
        return LABELS.get(f"{parse_number(cell):zg}")
    except ValueError:
        return LABELS.get(cell.lower().replace("_", "-"))
