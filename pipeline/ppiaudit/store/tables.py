"""Checksummed, versioned Parquet files."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ppiaudit.errors import DamagedFile, InputError
from ppiaudit.omissions import Omission, merged
from ppiaudit.pairs.network import Pairs
from ppiaudit.store.keys import Piece
from ppiaudit.store.schemas import LEFT_OUT, PROTEINS, Schema

Data: TypeAlias = pa.Table | Mapping[str, Any] | list[dict[str, Any]]


class TableWriter:
    """Writes one table a row group at a time. `place` is the file, or the folder that holds it."""

    def __init__(self, place: Path, schema: Schema) -> None:
        self.schema = schema.arrow
        self.writer = pq.ParquetWriter(_file(place, schema), self.schema, compression="zstd", write_page_checksum=True)

    def __enter__(self) -> "TableWriter":
        return self

    def __exit__(self, *exception: object) -> None:
        self.writer.close()

    def write(self, data: Data, **constants: object) -> None:
        """Append rows, as one row group. Each of `constants` fills a column with one value."""
        if isinstance(data, list):
            data = {name: [row[name] for row in data] for name in self.schema.names if name not in constants}
        table = pa.table(data)
        columns = [
            pa.repeat(pa.scalar(constants[field.name], field.type), len(table))
            if field.name in constants
            else table[field.name].cast(field.type)
            for field in self.schema
        ]
        self.writer.write_table(pa.table(columns, schema=self.schema), row_group_size=max(1, len(table)))


def write_table(place: Path, schema: Schema, data: Data) -> None:
    with TableWriter(place, schema) as writer:
        writer.write(data)


def read_table(place: Path, schema: Schema, *, row_group: int | None = None) -> pa.Table:
    with _opened(place, schema) as file:
        return file.read(use_threads=False) if row_group is None else file.read_row_group(row_group, use_threads=False)


def read_row_groups(place: Path, schema: Schema) -> Iterator[pa.Table]:
    with _opened(place, schema) as file:
        for row_group in range(file.num_row_groups):
            yield file.read_row_group(row_group)


def write_pairs(place: Path, schema: Schema, pairs: Pairs) -> None:
    write_table(place, schema, {"a": pairs[:, 0], "b": pairs[:, 1]})


def read_pairs(place: Path, schema: Schema) -> Pairs:
    return pairs_in(read_table(place, schema))


def pairs_in(table: pa.Table) -> Pairs:
    return np.column_stack([table["a"].to_numpy(), table["b"].to_numpy()])


def read_sequences(place: Path) -> dict[str, str]:
    """A proteins table, in its order."""
    return dict(zip(*read_table(place, PROTEINS).to_pydict().values(), strict=True))


def write_omissions(folder: Path, omissions: Iterable[Omission]) -> None:
    write_table(folder, LEFT_OUT, [asdict(omission) for omission in merged(omissions)])


def read_omissions(folder: Path) -> list[Omission]:
    return [Omission(**{**row, "names": tuple(row["names"])}) for row in read_table(folder, LEFT_OUT).to_pylist()]


def omissions_of(pieces: Iterable[Piece]) -> list[Omission]:
    return [omission for piece in pieces for omission in read_omissions(piece.path)]


def _file(place: Path, schema: Schema) -> Path:
    return place if place.suffix == ".parquet" else place / schema.file_name


@contextmanager
def _opened(place: Path, schema: Schema) -> Iterator[pq.ParquetFile]:
    path = _file(place, schema)
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            stamp = file.schema_arrow.metadata or {}
            if stamp.get(b"ppiaudit.table") != schema.name.encode():
                raise DamagedFile(path, f"it is not a {schema.name} table")
            if (version := stamp[b"ppiaudit.version"].decode()) != str(schema.version):
                raise InputError(
                    f"{path} has format version {version}, and this ppiaudit reads {schema.version}. Upgrade ppiaudit."
                )
            yield file
    except (OSError, pa.ArrowInvalid) as error:
        raise DamagedFile(path, str(error)) from None
