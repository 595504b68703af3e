"""Slow, obvious references and synthetic inputs for the tests."""

import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from Bio.SeqUtils import seq3
from playwright.sync_api import sync_playwright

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


def random_protein(length, seed):
    return "".join(np.random.default_rng(seed).choice(list("ACDEFGHIKLMNPQRSTVWY"), length))


def write_structure(path, chains, atoms=(), *, assemblies=(), numbers=None, conformer=" ", method="X-RAY DIFFRACTION"):
    """A synthetic PDB file.

    `chains` gives each name a y and a sequence, in which m is selenomethionine; residue n lies at x = 10 n.
    `atoms` are one-atom compounds (name, element, x, y[, options]). An assembly is chains and (x, y) shifts.
    `numbers` are the residues' numbers, with None for one that is not seen.
    """
    lines = [f"EXPDTA    {method}"] if method else []

    def add_atom(name, residue, chain, number, x, y, z, element, conformer=" ", occupancy=1):
        digits, code = (number[:-1], number[-1]) if number[-1].isalpha() else (number, " ")
        record = "ATOM" if name in ("N", "CA", "C") and residue != "MSE" else "HETATM"
        place = f"{x:8.3f}{y:8.3f}{z:8.3f}{occupancy:6.2f}  0.00{element:>12}"
        lines.append(f"{record:<6}{len(lines):5}  {name:<3}{conformer}{residue:>3} {chain}{digits:>4}{code}   {place}")

    for number, (members, shifts) in enumerate(assemblies, start=1):
        lines += [f"REMARK 350 BIOMOLECULE: {number}", "REMARK 350 AUTHOR DETERMINED BIOLOGICAL UNIT: DIMERIC"]
        lines.append(f"REMARK 350 APPLY THE FOLLOWING TO CHAINS: {', '.join(members)}")
        for operator, shift in enumerate(shifts, start=1):
            for axis, move in enumerate([*shift, 0]):
                rotation = "".join(f"{float(axis == column):10.6f}" for column in range(3))
                lines.append(f"REMARK 350   BIOMT{axis + 1}{operator:4}{rotation}{move:15.5f}")
    names = {
        chain: ["MSE" if letter == "m" else seq3(letter).upper() for letter in text]
        for chain, (_, text) in chains.items()
    }
    for chain, residues in names.items():
        for row, first in enumerate(range(0, len(residues), 13), start=1):
            lines.append(f"SEQRES{row:4} {chain}{len(residues):5}  {' '.join(residues[first : first + 13])}")
    for chain, residues in names.items():
        for n, residue in enumerate(residues, start=1):
            if number := (numbers[n - 1] if numbers else str(n)):
                for name, z in (("N", -1.5), ("CA", 0), ("C", 1.5)):
                    add_atom(name, residue, chain, number, 10 * n, chains[chain][0], z, name[0], conformer)
        lines.append("TER")
    for number, (residue, element, x, y, *options) in enumerate(atoms, start=900):
        add_atom(f"{element}1", residue, "A", str(number), x, y, 0, element, **(options[0] if options else {}))
    path.write_text("\n".join([*lines, "END\n"]))
    return path


def write_study(folder, extra="", repeats=1):
    """A study of the files of `write_network`, with a job on pairs and one on residues."""
    (folder / "labels.txt").write_text("".join(f">p{n}\nMKVLAGWW\n11002000\n" for n in range(6)))
    (folder / "scores.csv").write_text(
        "id,position,score\n" + "".join(f"p{n},{i},{(i * n) % 7}\n" for n in range(6) for i in range(1, 9))
    )
    pairs = f'interactions = "pairs.tsv"\nsequences = "proteins.fasta"\nfolds = 3\nrepeats = {repeats}'
    sites = 'labels = "labels.txt"\npredictions = ["mine=scores.csv"]\nresamples = 100'
    path = folder / "study.toml"
    path.write_text(
        f'[jobs.pairs]\nkind = "pairs evaluate"\n{pairs}\n[jobs.sites]\nkind = "residues assess"\n{sites}\n{extra}'
    )
    return path


@contextmanager
def chromium():
    """A page in a real browser."""
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"]).new_page()


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result
