"""Domain hits into the store, from a table or from a parallel scan."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from ppiaudit.flows.graph import Graph
from ppiaudit.formats.domains import is_profile_library, read_domain_table, read_profiles
from ppiaudit.proteins.domains import Hit, scan
from ppiaudit.store import schemas
from ppiaudit.store.keys import HashedFile, Piece
from ppiaudit.store.tables import read_sequences, read_table, write_omissions, write_table

PROTEINS_PER_SCAN = 500  # each scan parses the whole library again, which this many proteins outweigh


def add_domain_hits(graph: Graph, file: HashedFile, proteins: HashedFile) -> list[Piece]:
    if not is_profile_library(file.path):
        return [graph.add("read-domains", store_domain_table, file=file)]
    library = graph.add("read-profiles", list_profiles, file=file)
    return [
        graph.add("scan-domains", scan_proteins, file=file, library=library, proteins=proteins, first=first)
        for first in range(0, len(read_sequences(proteins.path)), PROTEINS_PER_SCAN)
    ]


def store_domain_table(folder: Path, *, file: HashedFile) -> None:
    hits, omissions = read_domain_table(file.path)
    write_hits(folder, hits)
    write_omissions(folder, omissions)


def list_profiles(folder: Path, *, file: HashedFile) -> None:
    write_table(folder, schemas.LIBRARY, {"name": [profile.name for profile in read_profiles(file.path)]})


def scan_proteins(folder: Path, *, file: HashedFile, library: Piece, proteins: HashedFile, first: int) -> None:
    sequences = dict(islice(read_sequences(proteins.path).items(), first, first + PROTEINS_PER_SCAN))
    library_size = len(read_table(library.path, schemas.LIBRARY))
    write_hits(folder, scan(sequences, read_profiles(file.path), library_size=library_size))
    write_omissions(folder, [])


def write_hits(folder: Path, hits: Iterable[Hit]) -> None:
    write_table(folder, schemas.DOMAINS, [hit._asdict() for hit in sorted(hits, key=repr)])


def read_hits(place: Path) -> list[Hit]:
    return [Hit(**row) for row in read_table(place, schemas.DOMAINS).to_pylist()]
