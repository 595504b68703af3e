"""Interaction tables into Parquet shards, cleaned in parallel."""

import math
import zlib
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pyarrow as pa

from ppiaudit.flows.graph import Graph
from ppiaudit.formats.interactions import InteractionFile
from ppiaudit.omissions import Omission
from ppiaudit.pairs import cleaning
from ppiaudit.store import schemas
from ppiaudit.store.keys import HashedFile, Piece
from ppiaudit.store.tables import TableWriter, omissions_of, read_omissions, read_table, write_omissions, write_table

BYTES_PER_SHARD = 2**18
MOST_SHARDS = 32


def add_shards(graph: Graph, file: HashedFile) -> list[Piece]:
    """The file's distinct pairs, in shards that share no pair."""
    n_shards = min(MOST_SHARDS, max(2, math.ceil(file.size / BYTES_PER_SHARD)))
    rows = graph.add("read-interactions", split_into_shards, file=file, n_shards=n_shards)
    return [graph.add("clean-shard", clean_shard, rows=rows, shard=shard) for shard in range(n_shards)]


def split_into_shards(folder: Path, *, file: HashedFile, n_shards: int) -> None:
    source = InteractionFile(file.path)
    with ExitStack() as stack:
        writers = [
            stack.enter_context(TableWriter(folder / f"{shard}.parquet", schemas.INTERACTIONS))
            for shard in range(n_shards)
        ]
        for rows in source:
            ids = rows["protein_a"].combine_chunks().dictionary_encode()
            shard_of = np.array([zlib.crc32(name.encode()) % n_shards for name in ids.dictionary.to_pylist()])
            for shard, writer in enumerate(writers):
                writer.write(rows.filter(shard_of[ids.indices.to_numpy()] == shard))
    write_omissions(folder, source.omissions("interactions"))


def clean_shard(folder: Path, *, rows: Piece, shard: int) -> None:
    pairs, omissions = cleaning.distinct_rows(read_table(rows.path / f"{shard}.parquet", schemas.INTERACTIONS))
    write_table(folder, schemas.INTERACTIONS, pairs)
    write_omissions(folder, [*(read_omissions(rows.path) if shard == 0 else []), *omissions])


def read_shards(shards: list[Piece]) -> tuple[pa.Table, list[Omission]]:
    pairs = pa.concat_tables(read_table(shard.path, schemas.INTERACTIONS) for shard in shards)
    return pairs, omissions_of(shards)
