"""Protein kernels: features in Parquet, then one task per block of a Zarr array."""

import math
from functools import partial
from itertools import combinations_with_replacement
from pathlib import Path
from typing import Any

import pyarrow as pa
from scipy.sparse import csr_array

from ppiaudit.flows.graph import IDLE_WORKER_BYTES, Graph, Memory
from ppiaudit.flows.pairs.domains import read_hits
from ppiaudit.flows.pairs.network import Network
from ppiaudit.pairs.models import MODELS
from ppiaudit.proteins.domains import DomainWeight, domain_features
from ppiaudit.proteins.kernels import ProteinKernel, kernel_block, scale_features, symmetrised
from ppiaudit.store import schemas
from ppiaudit.store.arrays import BLOCK, check_kernel_is_whole, create_kernel, write_kernel_block
from ppiaudit.store.keys import HashedFile, Piece
from ppiaudit.store.tables import TableWriter, read_sequences, read_table

BYTES_PER_PROTEIN = 40_000  # 3-mer counts, and their copies while they are scaled


def add_kernel(graph: Graph, network: Network, model: str, *, n_proteins: int, weight: DomainWeight) -> Piece:
    domain_inputs: dict[str, Any] = {} if MODELS[model].features else {"domains": network.domains, "weight": weight}
    features = graph.add(
        "features",
        store_features,
        memory=Memory(IDLE_WORKER_BYTES + BYTES_PER_PROTEIN * n_proteins),
        model=model,
        proteins=network.proteins,
        **domain_inputs,
    )
    blocks = combinations_with_replacement(range(math.ceil(n_proteins / BLOCK)), 2)
    return graph.add_in_parts(
        "kernel",
        partial(create_kernel, n_proteins=n_proteins),
        [partial(store_block, row=row, column=column) for row, column in blocks],
        check_kernel_is_whole,
        features=features,
        kind=MODELS[model].protein_kernel,
    )


def store_features(
    folder: Path, *, model: str, proteins: HashedFile, domains: HashedFile | None = None, weight: DomainWeight = "count"
) -> None:
    sequences = read_sequences(proteins.path)
    if from_sequences := MODELS[model].features:
        features = from_sequences(list(sequences.values()))
    else:
        assert domains
        features = domain_features(list(sequences), read_hits(domains.path), weight=weight)
    features = scale_features(features, MODELS[model].protein_kernel)
    with TableWriter(folder, schemas.FEATURES) as writer:
        for first in range(0, len(sequences), BLOCK):
            rows = features[first : first + BLOCK]
            lists = {"columns": rows.indices, "values": rows.data.astype("float32")}
            columns = {name: pa.ListArray.from_arrays(rows.indptr, flat) for name, flat in lists.items()}
            writer.write(columns, width=features.shape[1])


def store_block(folder: Path, *, row: int, column: int, features: Piece, kind: ProteinKernel) -> None:
    block = kernel_block(_read_features(features, row), _read_features(features, column), kind)
    write_kernel_block(folder, row, column, symmetrised(block) if row == column else block)


def _read_features(features: Piece, block: int) -> csr_array:
    table = read_table(features.path, schemas.FEATURES, row_group=block)
    columns, values = table["columns"].combine_chunks(), table["values"].combine_chunks()
    parts = (values.values.to_numpy(), columns.values.to_numpy(), columns.offsets.to_numpy())
    return csr_array(parts, shape=(len(table), table["width"][0].as_py()))
