"""Prediction files of every layout, told apart by their content."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ppiaudit.errors import InputError
from ppiaudit.formats import native_scores
from ppiaudit.formats.long_tables import LongTable, one_letter
from ppiaudit.formats.residue_labels import partner_in
from ppiaudit.formats.tables import plain_name
from ppiaudit.formats.text import first_lines, parse_number, parse_position, read_records
from ppiaudit.formats.three_line import read_three_line
from ppiaudit.omissions import Omission
from ppiaudit.residues.tracks import Partner, Track

ONLY = ""  # the column name of a file that holds one predictor
SCORE_NAMES = ("score", "probability", "prob", "propensity", "prediction", "pred", "call")  # likeliest first
HEADER_WORD = "pos|position|index|res|residue|aa|call|" + "|".join(SCORE_NAMES)


def read_scores(path: Path, target: Partner) -> tuple[dict[str, list[Track]], list[Omission]]:
    """Tracks by column name. A protein with no score at all in a column has no track in it."""
    head = [line for line in first_lines(path) if not line.startswith("#")] or [""]
    text = "\n".join(head)
    for mark, name in native_scores.NUMBERED_BY_STRUCTURE.items():
        if re.search(mark, text, re.MULTILINE):
            raise InputError(
                f"{path} is {name} output, which is numbered as in a structure and not along the sequence. "
                "Convert it to a table with id, position (from 1) and score."
            )
    reader = next(
        (reader for mark, reader in native_scores.READERS.items() if re.search(mark, text, re.MULTILINE)), None
    )
    omissions: list[Omission] = []
    if reader:
        columns = {ONLY: list(_read_records(path, reader, target))}
    elif re.search(r"^>.*\n[A-Za-z]+\n[A-Za-z012]+$", text, re.MULTILINE):
        columns = {ONLY: read_three_line(path)}
        if any((track.values == 2).any() for track in columns[ONLY]):
            raise InputError(f"{path} has the mark 2, so it holds labels. Yes/no predictions have only 0 and 1.")
    elif head[0].startswith((">", '">')) or _is_header(head[0]) or _is_one_residue(head[0]):
        columns = {ONLY: list(_read_records(path, native_scores.numbered_rows, target))}
    else:
        columns, omissions = _read_long_table(path, target)
    columns = {
        name: [track for track in tracks if not np.isnan(track.values).all()] for name, tracks in columns.items()
    }
    for name, tracks in columns.items():
        if not tracks:
            raise InputError(f"{path} has no scores{name and ' in the column ' + name}. Add them, or remove it.")
    return columns, omissions


def names_in(path: Path) -> tuple[str, ...]:
    """What a file may be named after: `1PPE_E.psiver.txt` after `1PPE_E.psiver`, or else after `1PPE_E`."""
    parts = path.name.split(".")
    return tuple(".".join(parts[:count]) for count in range(max(1, len(parts) - 1), 0, -1))


def _read_long_table(path: Path, target: Partner) -> tuple[dict[str, list[Track]], list[Omission]]:
    table = LongTable(path)
    names = [
        name for name in table.columns if not re.search("labels?$", plain_name(name)) and not table.holds_words(name)
    ]
    graded = [name for name in names if not table.holds_marks(name)]
    for_target = [name for name in names if partner_in(name) == target]
    scores = [name for word in SCORE_NAMES for name in names if plain_name(name) == word]
    others = [name for name in names if not partner_in(name) and name not in scores]
    # Beside the target's scores, or a column called score, others are by-products. Otherwise each is a predictor, and
    # one of 0 and 1 that is named after a partner holds its labels.
    only = [name for name in (*for_target, *scores) if name in graded][:1]
    if not only and others:
        others = scores + others
    else:
        only = only or (scores + for_target)[:1]
    if not only and not others:
        raise table.table.error(table.table.header_line, "no column holds scores", "Name one score")
    columns = table.read(dict.fromkeys(only or others, parse_number), "a number")
    return ({ONLY: columns[only[0]]} if only else columns), table.omissions()


def _read_records(path: Path, reader: native_scores.Reader, target: Partner) -> Iterator[Track]:
    records = list(read_records(path))
    for protein, lines in records:
        if lines and reader is native_scores.numbered_rows and _is_header(lines[0][1]):
            lines = lines[1:]
        if not lines:
            raise InputError(f"{path} has no scores for {protein or 'any residue'}. Add them, or remove the record.")
        letters, scores = [], []
        try:
            for expected, (line, position, letter, score) in enumerate(reader(lines, target), start=1):
                if position and parse_position(position) != expected:
                    raise native_scores.Unreadable(line, f"position {position} stands where {expected} should")
                letters.append(one_letter(letter))
                if not letters[-1]:
                    raise native_scores.Unreadable(line, f"{letter!r} is not an amino acid")
                try:
                    scores.append(parse_number(score))
                except ValueError:
                    raise native_scores.Unreadable(line, f"{score!r} is not a number") from None
        except native_scores.Unreadable as error:
            remedy = "Give a score for every residue, numbered along the sequence from 1"
            raise InputError(f"{path}, line {error.args[0]}: {error.args[1]}. {remedy}.") from None
        # Servers shorten and garble the id that they were given, so a lone record also goes by its file's name.
        ids = (*([protein] if protein else []), *(names_in(path) if len(records) == 1 else ()))
        yield Track(ids or (path.name,), "".join(letters), np.array(scores), str(path))


def _is_header(line: str) -> bool:
    """Of a file about one protein, so with no id."""
    cells = native_scores.split_cells(line)
    return bool(cells) and all(re.fullmatch(HEADER_WORD, plain_name(cell)) for cell in cells)


def _is_one_residue(line: str) -> bool:
    return all(
        re.fullmatch(r"[-+−\d.,eE]*|[A-Za-z]|[A-Z]{3}", cell) for cell in native_scores.split_cells(line)
    ) and bool(re.search(r"\d", line))
