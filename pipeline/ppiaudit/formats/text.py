"""Users' files as bytes and as lines."""

import io
import math
import re
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

import pyarrow as pa

from ppiaudit.errors import InputError

MISSING = ("", "-", "NA", "NAN")


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedReader]:
    """Open a file, unpacking it if its name ends in .gz, .bz2 or .zst."""
    try:
        with io.BufferedReader(pa.input_stream(path, compression="detect")) as stream:
            yield stream
    except OSError as error:
        raise InputError(
            f"{path} cannot be read ({error}). Check that it is whole, and compressed only if its name says so."
        ) from None


def read_lines(path: Path) -> Generator[tuple[int, str], None, None]:
    """The lines that are not blank, with their numbers from 1."""
    with open_bytes(path) as stream:
        try:
            for number, line in enumerate(io.TextIOWrapper(stream, encoding="utf-8-sig"), start=1):
                if not line.isspace():
                    yield number, line.rstrip("\n")
        except UnicodeDecodeError:
            raise InputError(
                f"{path} is not UTF-8 text. Save it as UTF-8 or, if it is gzipped, end its name in .gz."
            ) from None


def first_lines(path: Path, count: int = 40) -> list[str]:
    with closing(read_lines(path)) as lines:
        head = [line.strip() for _, line in islice(lines, count)]
    if not head:
        raise InputError(f"{path} is empty. Check the path.")
    return head


def read_records(path: Path) -> Iterator[tuple[str | None, list[tuple[int, str]]]]:
    """The id of each `>id` line, and the numbered lines under it. Lines above the first have None for an id."""
    name: str | None = None
    lines: list[tuple[int, str]] = []
    for number, line in read_lines(path):
        if line.lstrip(' "').startswith(">"):
            if name or lines:
                yield name, lines
            # A spreadsheet quotes this line, and pads it with separators.
            name, lines = re.split(r'[\s,;"]', line.lstrip(' ">'))[0], []
            if not name:
                raise InputError(f"{path}, line {number}: the '>' line has no id. Give it one.")
        elif not line.startswith("#") and line.strip(" \t,;"):
            lines.append((number, line))
    if name or lines:
        yield name, lines


def parse_position(text: str) -> int | None:
    """A whole number however a spreadsheet writes it, or None."""
    try:
        return int(text) if text.isdecimal() else int(value) if (value := parse_number(text)).is_integer() else None
    except ValueError:
        return None


def parse_number(text: str) -> float:
    """With a decimal point or comma, and NaN for a missing value. Raises ValueError for anything else."""
    if text.upper() in MISSING:
        return math.nan
    if "_" in text or not math.isfinite(value := float(text.replace(",", ".").replace("−", "-"))):
        raise ValueError(text)
    return value
