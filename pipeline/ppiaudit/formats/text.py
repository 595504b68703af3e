"""Users' files as bytes and as lines."""

import io
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from ppiaudit.errors import InputError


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
