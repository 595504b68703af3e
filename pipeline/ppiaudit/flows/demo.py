"""`demo`: an evaluation of a synthetic network."""

from pathlib import Path

from ppiaudit.errors import InputError
from ppiaudit.formats.fasta import fasta_text
from ppiaudit.formats.tsv import tsv_text
from ppiaudit.jobs.pairs import EvaluateJob
from ppiaudit.pairs.synthetic import synthetic_network
from ppiaudit.store.results import write_whole


def prepare_demo(out: Path, *, seed: int = 0) -> EvaluateJob:
    """Write the synthetic inputs under `out`, and return the job that evaluates them."""
    sequences, pairs = synthetic_network(seed=seed)
    ids = [f"SYN{number:04d}" for number in range(1, len(sequences) + 1)]
    folder = out / f"synthetic-inputs-{seed}"
    interactions, fasta = folder / "synthetic_interactions.tsv", folder / "synthetic_proteins.fasta"
    for path, text in (
        (interactions, tsv_text(["protein_a", "protein_b"], ((ids[a], ids[b]) for a, b in pairs))),
        (fasta, fasta_text(dict(zip(ids, sequences, strict=True)))),
    ):
        if not path.exists():
            write_whole(path, text)
        elif path.read_bytes() != text.encode():
            raise InputError(
                f"{path} differs from the demo's and would be overwritten. Move it, or choose another --out."
            )
    return EvaluateJob(name="synthetic demo", interactions=interactions, sequences=fasta, repeats=3, seed=seed)
