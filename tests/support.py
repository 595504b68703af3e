"""Slow, obvious references and synthetic inputs for the tests."""

import subprocess
import sys
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ppiaudit.formats.fasta import fasta_text, read_fasta
from ppiaudit.formats.interactions import InteractionFile
from ppiaudit.pairs import cleaning
from ppiaudit.pairs.synthetic import synthetic_network
from ppiaudit.proteins.features import is_standard


def pair_matrix(proteins, kind, rows, columns, gamma=0.25):
    k = np.asarray(proteins, np.float64)
    (a, b), (c, d) = np.asarray(rows).T, np.asarray(columns).T
    ac, bd, ad, bc = k[np.ix_(a, c)], k[np.ix_(b, d)], k[np.ix_(a, d)], k[np.ix_(b, c)]
    return ac * bd + ad * bc if kind == "tensor" else np.exp(-gamma * np.minimum(ac + bd, ad + bc) ** 2)


def degree_of(pairs):
    return Counter(protein for pair in np.asarray(pairs).tolist() for protein in pair)


def as_set(pairs):
    return {tuple(sorted(pair)) for pair in np.asarray(pairs).tolist()}


def write_network(folder, proteins=200, draws=500):
    """A small synthetic network on disk, with a domain per protein."""
    sequences, pairs = synthetic_network(proteins=proteins, draws=draws)
    sequences = {f"P{number:04d}": sequence for number, sequence in enumerate(sequences)}
    ids = list(sequences)
    network = SimpleNamespace(
        rows=[f"{ids[a]}\t{ids[b]}" for a, b in pairs],
        sequences=sequences,
        interactions=folder / "pairs.tsv",
        fasta=folder / "proteins.fasta",
        domains=folder / "domains.tsv",
    )
    network.interactions.write_text("\n".join(network.rows) + "\n")
    network.fasta.write_text(fasta_text(sequences))
    network.domains.write_text("".join(f"{name}\tPF{number % 17:05d}\n" for number, name in enumerate(ids)))
    return network


def real_network(folder, name):
    """The ids, the sequences and the numbered pairs."""
    sequences = {key: text for key, text in read_fasta(folder / "proteins.fasta.gz").items() if is_standard(text)}
    ids = sorted(sequences)
    rows = pa.concat_tables(InteractionFile(folder / f"{name}.tsv.gz"))
    return ids, [sequences[key] for key in ids], cleaning.numbered(rows, ids)


def rows_of(path, **wanted):
    return [row for row in pq.read_table(path).to_pylist() if all(row[key] == wanted[key] for key in wanted)]


def ppiaudit(*arguments, **options):
    command = [sys.executable, "-m", "ppiaudit", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
