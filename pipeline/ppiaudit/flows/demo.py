"""`demo`: writes synthetic inputs under the output folder, and gives the jobs that read them."""

from pathlib import Path

from ppiaudit.errors import InputError
from ppiaudit.formats.fasta import fasta_text
from ppiaudit.formats.tsv import columns_as_tsv, tsv_text
from ppiaudit.jobs.pairs import EvaluateJob
from ppiaudit.jobs.residues import AssessJob
from ppiaudit.pairs.synthetic import synthetic_network
from ppiaudit.residues.synthetic import synthetic_sites
from ppiaudit.store.residues import labels_table, residue_columns
from ppiaudit.store.results import write_whole

NAME = "synthetic demo"


def prepare_pair_demo(out: Path, *, seed: int = 0) -> EvaluateJob:
    sequences, pairs = synthetic_network(seed=seed)
    ids = [f"SYN{number:04d}" for number in range(1, len(sequences) + 1)]
    rows = tsv_text(["protein_a", "protein_b"], ((ids[a], ids[b]) for a, b in pairs))
    interactions = _saved(out, seed, "interactions.tsv", rows)
    fasta = _saved(out, seed, "proteins.fasta", fasta_text(dict(zip(ids, sequences, strict=True))))
    return EvaluateJob(name=NAME, interactions=interactions, sequences=fasta, repeats=3, seed=seed)


def prepare_residue_demo(out: Path, *, seed: int = 0) -> AssessJob:
    labels, scores = synthetic_sites(seed=seed)
    labels_file = _saved(out, seed, "labels.tsv", columns_as_tsv(labels_table(labels).to_pydict()))
    scores_file = _saved(out, seed, "scores.tsv", columns_as_tsv(residue_columns(labels).to_pydict() | scores))
    return AssessJob(name=NAME, labels=(labels_file,), predictions=(scores_file,), seed=seed)


def _saved(out: Path, seed: int, name: str, text: str) -> str:
    path = out / f"synthetic-inputs-{seed}" / f"synthetic_{name}"
    if not path.is_file():
        write_whole(path, text)
    elif path.read_bytes() != text.encode():
        raise InputError(f"{path} differs from the demo's and would be overwritten. Move it, or choose another --out.")
    return str(path)
