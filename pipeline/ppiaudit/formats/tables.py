"""Delimited tables as people save them: finds the separator, the header and the columns that matter."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ppiaudit.errors import InputError
from ppiaudit.formats.text import read_lines
from ppiaudit.omissions import Omission

SEPARATORS = ("\t", ",", ";", " ", "|")  # the space stands for any run of white space
PEEK = 50  # lines from which the layout is worked out

Line = tuple[int, str]


@dataclass(frozen=True)
class TableFormat:
    """What a kind of table holds.

    `columns` gives each role the pattern of its header's `plain_name`, or patterns to try in turn. The first two
    roles are required. A file without a header has the first `most_unnamed` roles at most, in that order.
    """

    columns: Mapping[str, str | tuple[str, ...]]
    most_unnamed: int
    expected: str


class Table:
    """One file's rows. `position` gives each role's column, and `unused` the names of the other columns."""

    def __init__(self, path: Path, table_format: TableFormat) -> None:
        self.path, self.format = path, table_format
        self.header: list[str] = []
        self.header_line = 0
        self.skipped_lines = 0
        with closing(read_lines(path)) as lines:
            head = [line for line in islice(lines, 20 * PEEK) if line[1].strip('\t,;|" ')]
        # A comment can hold the header, so comments are kept, but do not count towards the lines looked at.
        data = [line for line in head if not _is_comment(line[1])][:PEEK]
        if not data:
            raise InputError(f"{path} is empty. Expected {table_format.expected}.")
        if not self._find_header([line for line in head if line[0] <= data[-1][0]]):
            self._assume_no_header(data)
        names = enumerate(self.header)
        self.unused = {place: name for place, name in names if name and place not in self.position.values()}

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        """Each data row's line number and cells, as many as the table has columns."""
        n_rows = self.skipped_lines = 0
        for number, line in read_lines(self.path):
            if number == self.header_line:
                continue
            if number < self.header_line or _is_comment(line):
                self.skipped_lines += 1
            elif cells := self._cells(number, line):
                if self.header and cells[-1] == self.header[-1] and cells[0] in self.header:
                    self.skipped_lines += 1
                    continue
                n_rows += 1
                yield number, cells + [""] * (self.width - len(cells))
        if not n_rows:
            raise InputError(f"{self.path} has a header but no rows. Expected {self.format.expected}.")

    def omissions(self, source: str) -> list[Omission]:
        """What reading the rows has passed over."""
        return [
            Omission(source, "titles, comments or repeated headers", "lines", self.skipped_lines),
            Omission(source, "not used", "columns", len(self.unused), tuple(self.unused.values())),
        ]

    def error(self, number: int, cause: str, remedy: str = "") -> InputError:
        return InputError(f"{self.path}, line {number}: {cause}. {remedy or f'Expected {self.format.expected}'}.")

    def _cells(self, number: int, line: str) -> list[str]:
        cells = _split(line, self.separator)
        # Empty cells at the end are often not saved. With spaces as separators, nothing says which is missing.
        can_be_short = self.separator != " " and line.count(self.separator) >= max(self.position.values())
        if len(cells) > self.width or (0 < len(cells) < self.width and not can_be_short):
            raise self.error(number, f"{len(cells)} column(s) in {line[:60]!r}, where the table has {self.width}")
        return cells

    def _find_header(self, head: list[Line]) -> bool:
        for index, (number, line) in enumerate(head):
            for separator in SEPARATORS:
                header = _split(line.lstrip("# "), separator)
                position = self._roles_in(number, header)
                if not position:
                    continue
                others = [_split(text, separator) for _, text in head if text != line and not _is_comment(text)]
                if _is_comment(line) and len(header) > max(map(len, others), default=0) and separator == " ":
                    continue  # a sentence that happens to hold such words
                ids = [header[place] for place in list(position.values())[:2]]
                if any(sum(name in cells for name in ids) == 1 for cells in others):
                    continue  # ids that only look like column names, such as protein1 and protein2
                for above, text in head[:index]:
                    cells = _split(text, separator)
                    if not _is_comment(text) and len(cells) == len(header) and " " not in "".join(cells):
                        cause = f"{text[:60]!r} stands above the header, and could be a title or a row"
                        raise self.error(above, cause, "Start a title with #, or move the header to the top")
                rows = [cells for _, text in head[index + 1 :] if (cells := _split(text, separator))]
                if rows and all(len(cells) == len(header) + 1 for cells in rows) and _counts_up(rows):
                    # R writes row numbers with no heading.
                    header, position = ["", *header], {role: place + 1 for role, place in position.items()}
                self.separator, self.header, self.header_line = separator, header, number
                self.position, self.width = position, len(header)
                return True
        return False

    def _roles_in(self, number: int, header: list[str]) -> dict[str, int]:
        names = [plain_name(name) for name in header]
        places: dict[str, list[int]] = {role: [] for role in self.format.columns}
        for role, patterns in self.format.columns.items():
            for pattern in [patterns] if isinstance(patterns, str) else patterns:
                places[role] = places[role] or [
                    place for place, name in enumerate(names) if re.fullmatch(pattern, name)
                ]
        if not all(list(places.values())[:2]):
            return {}
        for role, candidates in places.items():
            if len(candidates) > 1:
                listed = " and ".join(repr(header[place]) for place in candidates)
                raise self.error(number, f"the columns {listed} could each be the {role}", "Keep one of them")
        return {role: candidates[0] for role, candidates in places.items() if candidates}

    def _assume_no_header(self, data: list[Line]) -> None:
        def fits(separator: str) -> bool:
            rows = [_split(text, separator) for _, text in data]
            return 2 * sum(len(cells) > 1 and " " not in cells[0] + cells[1] for cells in rows) > len(rows)

        self.separator = next(filter(fits, SEPARATORS), " ")
        rows = [_split(text, self.separator) for _, text in data]
        self.width = Counter(map(len, rows)).most_common(1)[0][0]
        if not 2 <= self.width <= self.format.most_unnamed:
            number, text = data[0]
            raise self.error(number, f"{self.width} column(s) and no known header in {text[:60]!r}")
        self.position = {role: place for place, role in enumerate(list(self.format.columns)[: self.width])}
        if len(rows) > 5 and len(rows[0]) == self.width and _stands_out([cells[:2] for cells in rows]):
            cause = f"{data[0][1][:60]!r} looks like a header, but its column names are not known"
            raise self.error(data[0][0], cause)


def plain_name(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def _is_comment(line: str) -> bool:
    return line.startswith("#")


def _stands_out(rows: list[list[str]]) -> bool:
    """Whether the first row's ids are unlike all the others, as names that R, pandas or a person gave columns are."""
    first, others = rows[0], [cell for cells in rows[1:] for cell in cells]
    if first in (["V1", "V2"], ["X1", "X2"], ["p1", "p2"], ["A", "B"], ["0", "1"]):
        alike = f"{first[0][0]}\\d+" if len(first[0]) == 2 else r"\d" if first[0] == "0" else "[A-Z]"
        return not any(re.fullmatch(alike, cell) for cell in others)
    return any(
        not any(re.search(trait, cell) for cell in first) and all(re.search(trait, cell) for cell in others)
        for trait in (r"\d", "[A-Z]")
    )


def _counts_up(rows: list[list[str]]) -> bool:
    return [cells[0] for cells in rows] == [str(number + 1) for number in range(len(rows))]


def _split(line: str, separator: str) -> list[str]:
    """The cells of a line, up to the last that is not empty."""
    if separator == " ":
        cells = [cell.strip('"') for cell in line.split()]
    elif '"' in line:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    else:
        cells = line.split(separator)
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells
