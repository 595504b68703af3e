"""The three-line format: `>id`, the sequence, and a mark per residue."""

import re
from pathlib import Path

import numpy as np

from ppiaudit.errors import InputError
from ppiaudit.formats.text import read_records
from ppiaudit.residues.tracks import Track

MARKS = "012X"
EXPECTED = "'>id', the sequence, and a mark per residue (1 binds, 0 does not, 2 binds something else, X unannotated)"


def read_three_line(path: Path) -> list[Track]:
    """Values are 0, 1, 2, or NaN for X. Long lines may be wrapped."""
    tracks = []
    for protein, lines in read_records(path):
        if protein is None or not lines:
            place = f"line {lines[0][0]}" if lines else protein
            raise InputError(f"{path}, {place}: the record is incomplete. Expected {EXPECTED}.")
        text = "".join("".join(line.split()) for _, line in lines).upper()
        # X is both a letter and a mark, so the record is cut in the middle, not at the first mark.
        sequence, marks = text[: len(text) // 2], text[len(text) // 2 :]
        if len(sequence) != len(marks) or not re.fullmatch("[A-Z]+", sequence) or set(marks) - set(MARKS):
            letters = len(re.split("[^A-Z]", text)[0])
            stray = sorted(set(text[letters:]) - set(MARKS))
            cause = f"the mark {stray[0]!r}" if stray else f"{letters:,} residues but {len(text) - letters:,} marks"
            raise InputError(f"{path}, line {lines[0][0]}: {protein} has {cause}. Expected {EXPECTED}.")
        values = np.frombuffer(marks.encode(), np.uint8) - np.float64(ord("0"))
        tracks.append(Track((protein,), sequence, np.where(values > 2, np.nan, values), str(path)))
    return tracks
