"""The records of predictors' own output. Each reader yields (line, position, letter, score) for one protein."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

from ppiaudit.formats.long_tables import one_letter
from ppiaudit.residues.tracks import Partner

Choice = TypeVar("Choice")
Lines = Sequence[tuple[int, str]]
Rows = Iterator[tuple[int, str, str, str]]
Reader = Callable[[Lines, Partner], Rows]


class Unreadable(ValueError):
    """Its arguments are the line's number and the cause."""


def psiver(lines: Lines, target: Partner) -> Rows:
    for number, line in lines:
        if line.startswith("PRED"):
            _, position, _, letter, score, _ = _cells(number, line.split(), 6)
            yield number, position, letter, score


def scriber(lines: Lines, target: Partner) -> Rows:
    """Its final prediction is for protein; the other partners come from its first layer."""
    column = _for_target({"dna": 2, "rna": 3, "ligand": 5, "protein": 6}, target, lines)
    for number, line in lines[2:]:
        cells = _cells(number, split_cells(line), 8)
        yield number, cells[0], cells[1], cells[column]


def prona(lines: Lines, target: Partner) -> Rows:
    column = _for_target({"protein": 2, "dna": 4, "rna": 6}, target, lines)
    # Where the protein as a whole is predicted not to bind, residues read 0, the middle of the scale. They are its
    # surest negatives, so they get the bottom.
    protein_binds = _cells(lines[0][0], lines[0][1].split(), 7)[column] == "1"
    for number, line in lines[1:]:
        cells = _cells(number, line.split(), 8)
        yield number, cells[0].removeprefix("Res_"), cells[1], cells[column] if protein_binds else "-100"


def disordpbind(lines: Lines, target: Partner) -> Rows:
    name = _for_target({"protein": "protein", "dna": "DNA", "rna": "RNA"}, target, lines)
    sequence, prefix = lines[0][1].strip(), f"{name}-binding propensity:"
    number, line = next((entry for entry in lines if entry[1].startswith(prefix)), (lines[0][0], ""))
    scores = _cells(number, line.removeprefix(prefix).strip().rstrip(",").split(","), len(sequence))
    for letter, score in zip(sequence, scores, strict=True):
        yield number, "", letter, score


def numbered_rows(lines: Lines, target: Partner) -> Rows:
    """CAID's `position letter score call`, or any of its columns in that order, with a score or a call at least."""
    rows = [(number, split_cells(line)) for number, line in lines]
    before_comma = [int(found[1]) for _, line in lines if (found := re.fullmatch(r"\s*(\d+),[^,]+", line))]
    if len(before_comma) == len(rows) > 1 and all(a < b for a, b in pairwise(before_comma)):
        rows = [(number, line.strip().split(",")) for number, line in lines]  # positions, not decimal commas
    first = rows[0][1]
    has_position = len(first) > 1 and first[0].isdecimal()
    has_letter = bool(one_letter(first[has_position]))
    column = has_position + has_letter
    if len(first) > column + 1 and not any(cells[column] for _, cells in rows if len(cells) > column):
        column += 1  # CAID leaves the score empty where there is only a call
    for number, cells in rows:
        _cells(number, cells, len(first))
        if column >= len(cells) or cells[column + 1 :] not in ([], ["0"], ["1"]):
            raise Unreadable(number, "expected position, letter, score and call, or fewer of them in that order")
        yield number, cells[0] if has_position else "", cells[has_position] if has_letter else "", cells[column]


# What marks a format, in its first lines.
READERS: dict[str, Reader] = {
    r"^PRED\s": psiver,
    r"(?i)^\W*Residue\W?Number\W+Residue\W?Type\W+Intermediate": scriber,
    r"^Protein_level\s": prona,
    r"^\w+-binding propensity:": disordpbind,
}
NUMBERED_BY_STRUCTURE = {"predicted by SPPIDER": "SPPIDER", "^ispred prediction results": "ISPRED4"}


def split_cells(line: str) -> list[str]:
    """A comma separates cells unless it is the decimal comma of a line that has no other separator."""
    if "\t" in line or ";" in line:
        cells = re.split("[\t;]", line)
    elif "," in line and not re.fullmatch(r"\s*(\d+\s+)?([A-Za-z]+\s+)?-?\d+,\d+([eE][-+]?\d+)?(\s+[01])?\s*", line):
        cells = line.split(",")
    else:
        cells = line.split()
    cells = [cell.strip().strip('"') for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _cells(number: int, cells: list[str], count: int) -> list[str]:
    if len(cells) != count:
        raise Unreadable(number, f"{len(cells):,} value(s) where {count:,} were expected")
    return cells


def _for_target(choices: dict[Partner, Choice], target: Partner, lines: Lines) -> Choice:
    if target not in choices:
        raise Unreadable(lines[0][0], f"this predictor scores {', '.join(choices)}, but the target is {target}")
    return choices[target]
