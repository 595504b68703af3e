"""All-against-all homology search, in cached shards: by MMseqs2, by pyhmmer, or from the user's table."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from ppiaudit.errors import InputError, RunError
from ppiaudit.flows.graph import Graph, Stage, Stages
from ppiaudit.formats.alignments import read_alignments
from ppiaudit.formats.fasta import fasta_text
from ppiaudit.omissions import Omission
from ppiaudit.proteins.homology import MAX_EVALUE, Alignment, Hits, identical, search_with_phmmer
from ppiaudit.store import schemas
from ppiaudit.store.keys import HashedFile
from ppiaudit.store.tables import omissions_of, read_table, write_omissions, write_table

QUERIES_PER_TASK = {"mmseqs": 2000, "pyhmmer": 100}  # MMseqs2 indexes all targets again in each task


def find_homologues(
    graph: Graph, proteins: HashedFile, *, engine: Literal["auto", "mmseqs", "pyhmmer"], table: HashedFile | None = None
) -> Stages[tuple[Hits, str, list[Omission]]]:
    """The hits among the rows of a proteins table, what found them, and what was left out."""
    sequences = _sequences(proteins)
    if table:
        method, pieces = (
            "the user's table",
            [graph.add("read-alignments", store_table_hits, table=table, proteins=proteins)],
        )
    else:
        if engine == "mmseqs" and not shutil.which("mmseqs"):
            raise InputError(
                "--homology mmseqs needs `mmseqs` on the PATH. Install MMseqs2, or use --homology pyhmmer."
            )
        name = "mmseqs" if engine != "pyhmmer" and shutil.which("mmseqs") else "pyhmmer"
        method = f"MMseqs2 {_mmseqs('version').strip()}" if name == "mmseqs" else f"pyhmmer {version('pyhmmer')}"
        size = QUERIES_PER_TASK[name]
        pieces = [
            graph.add(
                "search-homologues",
                store_search,
                proteins=proteins,
                method=method,
                first=first,
                last=min(first + size, len(sequences)),
            )
            for first in range(0, len(sequences), size)
        ]
    yield Stage("Finding homologues", heavy=True)
    found = (Alignment(**row) for piece in pieces for row in read_table(piece.path, schemas.HITS).to_pylist())
    return Hits.of([*found, *identical(sequences)]), method, omissions_of(pieces)


def store_search(folder: Path, *, proteins: HashedFile, method: str, first: int, last: int) -> None:
    search = _search_with_mmseqs if method.startswith("MMseqs2") else search_with_phmmer
    _store(folder, search(_sequences(proteins), range(first, last)), [])


def store_table_hits(folder: Path, *, table: HashedFile, proteins: HashedFile) -> None:
    ids = read_table(proteins.path, schemas.PROTEINS)["protein"].to_pylist()
    alignments, omissions = read_alignments(table.path, ids, [len(text) for text in _sequences(proteins)])
    _store(folder, alignments, omissions)


def _search_with_mmseqs(sequences: Sequence[str], queries: range) -> list[Alignment]:
    ids = [str(number) for number in range(len(sequences))]
    with tempfile.TemporaryDirectory() as scratch:
        for name, numbers in (("queries", queries), ("targets", range(len(sequences)))):
            Path(scratch, name).write_text(fasta_text({ids[number]: sequences[number] for number in numbers}))
        # Without --alignment-mode 3 it only estimates identity, and by default it stops at 300 hits a query.
        options = (
            f"-s 7.5 -e {MAX_EVALUE} --alignment-mode 3 --max-seqs {max(300, len(sequences))} --dbtype 1 --threads 1"
        )
        columns = "query,target,fident,qcov,tcov"
        _mmseqs(
            "easy-search",
            "queries",
            "targets",
            "hits",
            "tmp",
            *options.split(),
            "--format-output",
            columns,
            cwd=scratch,
        )
        rows = [line.split() for line in Path(scratch, "hits").read_text().splitlines()]
    return [Alignment(int(a), int(b), *map(float, shares)) for a, b, *shares in rows if a != b]


def _mmseqs(*arguments: str, cwd: str | None = None) -> str:
    try:
        return subprocess.run(["mmseqs", *arguments], cwd=cwd, capture_output=True, text=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        said = (getattr(error, "stderr", "") or str(error)).strip()[-300:]
        raise RunError(f"MMseqs2 failed ({said}). Install it on every worker, or use --homology pyhmmer.") from None


def _sequences(proteins: HashedFile) -> list[str]:
    return list(read_table(proteins.path, schemas.PROTEINS)["sequence"].to_pylist())


def _store(folder: Path, alignments: Iterable[Alignment], omissions: list[Omission]) -> None:
    write_table(folder, schemas.HITS, [alignment._asdict() for alignment in sorted(alignments)])
    write_omissions(folder, omissions)
