"""Long tables: a row per residue, with `id`, `position`, perhaps `residue`, and columns of values."""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Mapping
from itertools import islice
from pathlib import Path

import numpy as np
from Bio.Data.IUPACData import protein_letters_3to1_extended

from ppiaudit.formats.tables import Table, TableFormat, plain_name
from ppiaudit.formats.text import MISSING, parse_position
from ppiaudit.omissions import Omission
from ppiaudit.residues.tracks import UNKNOWN_LETTER, Track

LONG_TABLE = TableFormat(
    columns={
        # A column named `protein` holds labels, unless no other column holds the ids.
        "id": ("id|name|acc|accession|(?:protein|uniprot|seq|sequence)(?:id|name|acc)|uniprot", "protein"),
        "position": "pos|position|res(?:idue)?(?:num|number|no|index)",
        "residue": "res|residue|aa|aminoacid",
    },
    most_unnamed=0,
    expected="a header with id and position, and then a row per residue",
)
ROWS_LOOKED_AT = 20_000  # to tell what a column holds
LONGEST_PROTEIN = 100_000


class LongTable:
    def __init__(self, path: Path) -> None:
        self.table = Table(path, LONG_TABLE)
        self.columns = {name: place for place, name in self.table.unused.items() if plain_name(name) != "unnamed0"}
        self._first_rows = [row for _, row in islice(self.table, ROWS_LOOKED_AT)]
        if len({*self.table.unused.values()}) < len(self.table.unused):
            raise self.table.error(self.table.header_line, "two columns have the same name", "Rename one")

    def holds_words(self, column: str) -> bool:
        """Whether the column's first rows have text and no number, as one of remarks or chain names does."""
        cells = self._first_cells(column)
        has_words = any(cell.upper() not in MISSING for cell in cells)
        return has_words and not any(re.fullmatch(r"[-+−\d.,eE]*\d", cell) for cell in cells)

    def holds_marks(self, column: str) -> bool:
        """Whether the column's first rows have only 0, 1 and 2, as labels and calls do."""
        return all(cell.upper() in MISSING or parse_position(cell) in (0, 1, 2) for cell in self._first_cells(column))

    def _first_cells(self, column: str) -> list[str]:
        return [row[self.columns[column]] for row in self._first_rows]

    def read(self, parsers: Mapping[str, Callable[[str], float]], expected: str) -> dict[str, list[Track]]:
        """The tracks of each column in `parsers`. Rows may come in any order; a position with none is NaN."""
        table = self.table
        id_column, position_column, letter_column = (table.position.get(role) for role in LONG_TABLE.columns)
        assert id_column is not None and position_column is not None
        wanted = [(name, self.columns[name], parse) for name, parse in parsers.items()]
        rows_of: defaultdict[str, dict[int, int]] = defaultdict(dict)
        letters, values = list[str](), array("d")
        for line, cells in table:
            protein, text = cells[id_column], cells[position_column]
            if not protein or not 1 <= (position := parse_position(text) or 0) <= LONGEST_PROTEIN:
                remedy = "Give every row an id, and number residues along the sequence from 1"
                raise table.error(line, f"the id is {protein!r} and the position {text!r}", remedy)
            if rows_of[protein].setdefault(position, len(letters)) != len(letters):
                raise table.error(line, f"position {text} of {protein} has a row already", "Keep one")
            letters.append(UNKNOWN_LETTER if letter_column is None else one_letter(cells[letter_column]))
            if not letters[-1]:
                raise table.error(line, f"{cells[letter_column or 0]!r} is not an amino acid", "Use one-letter codes")
            for name, place, parse in wanted:
                try:
                    values.append(parse(cells[place]))
                except ValueError:
                    raise table.error(line, f"{name} is {cells[place]!r}", f"Expected {expected}") from None

        matrix, all_letters = np.asarray(values).reshape(len(letters), len(wanted)), np.array(letters)
        tracks: dict[str, list[Track]] = {name: [] for name in parsers}
        for protein, rows in sorted(rows_of.items()):
            places, order = np.array(list(rows)) - 1, list(rows.values())
            sequence, columns = np.full(max(rows), UNKNOWN_LETTER), np.full((len(wanted), max(rows)), np.nan)
            sequence[places], columns[:, places] = all_letters[order], matrix[order].T
            for name, column in zip(parsers, columns, strict=True):
                tracks[name].append(Track((protein,), "".join(sequence.tolist()), column, str(table.path)))
        table.unused = {place: name for place, name in table.unused.items() if name not in parsers}
        return tracks

    def omissions(self) -> list[Omission]:
        return self.table.omissions(self.table.path.name)


def one_letter(text: str) -> str:
    """The letter of a one- or three-letter code, X for an empty cell, and "" for anything else."""
    text = text.upper() or UNKNOWN_LETTER
    return text if len(text) == 1 and "A" <= text <= "Z" else _THREE_LETTERS.get(text, "")


_THREE_LETTERS = {code.upper(): letter for code, letter in protein_letters_3to1_extended.items()}
