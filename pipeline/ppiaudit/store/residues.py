"""Tracks, residue labels and chains as stored tables."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from ppiaudit.residues.labels import Labels
from ppiaudit.residues.tracks import PARTNERS, Track
from ppiaudit.store import schemas
from ppiaudit.store.schemas import Schema
from ppiaudit.store.tables import TableWriter, read_row_groups, read_table, write_table

Record = TypeVar("Record")


def write_tracks(folder: Path, sets: Iterable[tuple[str, Sequence[Track]]]) -> None:
    with TableWriter(folder, schemas.TRACKS) as writer:
        for name, tracks in sets:
            writer.write([vars(track) for track in tracks], name=name)


def read_tracks(folder: Path) -> list[tuple[str, list[Track]]]:
    def tracks_in(table: pa.Table) -> list[Track]:
        rows = zip(table.select(["ids", "sequence", "source"]).to_pylist(), table["values"], strict=True)
        return [
            Track(tuple(row["ids"]), row["sequence"], values.values.to_numpy(), row["source"]) for row, values in rows
        ]

    return [(table["name"][0].as_py(), tracks_in(table)) for table in read_row_groups(folder, schemas.TRACKS)]


def residue_columns(labels: Labels) -> pa.Table:
    """`id` and `position` of every residue."""
    return pa.table({"id": pa.array(list(labels.sequences)).take(labels.protein), "position": labels.position})


def labels_table(labels: Labels) -> pa.Table:
    """A column for each partner that has labels."""
    table = residue_columns(labels).append_column("residue", pa.array(list("".join(labels.sequences.values()))))
    for partner, flags in labels.binds.items():
        table = table.append_column(partner, pa.array(flags.astype(np.int8), mask=~labels.annotated))
    return table


def write_labels(place: Path, labels: Labels) -> None:
    with TableWriter(place, schemas.RESIDUE_LABELS) as writer:
        writer.write(labels_table(labels), **{partner: None for partner in PARTNERS if partner not in labels.binds})


def read_labels(place: Path) -> Labels:
    table = read_table(place, schemas.RESIDUE_LABELS)
    starts = np.flatnonzero(table["position"].to_numpy() == 1)
    letters, ends = "".join(table["residue"].to_pylist()), [*starts[1:], len(table)]
    sequences = dict(
        zip(table["id"].take(starts).to_pylist(), map(letters.__getitem__, map(slice, starts, ends)), strict=True)
    )
    given = [partner for partner in PARTNERS if table[partner].null_count < len(table)]
    binds = {partner: table[partner].fill_null(0).to_numpy() == 1 for partner in given}
    return Labels(sequences, table[given[0]].is_valid().to_numpy(), binds)


def write_marked(folder: Path, schema: Schema, records: Iterable[Any]) -> None:
    """Dataclasses whose arrays are marks, such as chains."""
    rows = [
        {key: v.tobytes() if isinstance(v, np.ndarray) else v for key, v in vars(record).items()} for record in records
    ]
    write_table(folder, schema, rows)


def read_marked(folder: Path, schema: Schema, kind: Callable[..., Record]) -> list[Record]:
    def restored(value: object) -> object:
        if isinstance(value, bytes):
            return np.frombuffer(value, np.uint8)
        return tuple(value) if isinstance(value, list) else value

    return [
        kind(**{key: restored(value) for key, value in row.items()}) for row in read_table(folder, schema).to_pylist()
    ]
