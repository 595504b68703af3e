"""`pairs negatives`. It takes seconds, so it runs without a cluster."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from ppiaudit.errors import InputError
from ppiaudit.flows.fetch import Fetcher
from ppiaudit.flows.progress import Progress
from ppiaudit.formats.interactions import ROWS, InteractionFile
from ppiaudit.formats.tsv import tsv_text
from ppiaudit.jobs.locations import without_secrets
from ppiaudit.jobs.pairs import NegativesJob
from ppiaudit.omissions import Omission, merged
from ppiaudit.pairs import cleaning
from ppiaudit.pairs.samples import draw_samples
from ppiaudit.store.keys import HashedFile, sha256
from ppiaudit.store.pieces import Store
from ppiaudit.store.results import write_whole

HEADER = ["protein_a", "protein_b", "label"]


@dataclass(frozen=True)
class Drawn:
    positives: int
    negatives: int
    folds_file: Path | None
    omissions: list[Omission]


def write_negatives(job: NegativesJob, out: Path, progress: Progress | None = None) -> Drawn:
    """Only an earlier output is replaced."""
    if out.suffix in (".gz", ".bz2", ".zst"):
        raise InputError(f"{out} would hold plain text. Give --out a name without {out.suffix}.")
    if out.is_dir():
        raise InputError(f"{out} is a folder. Give --out the name of a file.")
    written = [out, _folds_file(out)] if job.method == "fold-balanced" else [out]
    for path in written:
        _refuse_to_overwrite(path, out, job)
    has_stale_folds = _folds_file(out) not in written and _is_ours(_folds_file(out), out)
    with tempfile.TemporaryDirectory() as scratch, Store(Path(scratch)).in_use() as store:
        drawn = draw_into(out, job, Fetcher(store, progress or Progress()).path)
    if has_stale_folds:
        _folds_file(out).unlink()
    write_whole(_receipt_of(out), "".join(f"{sha256(path)}\n" for path in written))
    return drawn


def draw_into(out: Path, job: NegativesJob, path_of: Callable[[str], Path]) -> Drawn:
    """Fold-balanced negatives hold only within their folds, so those go in a file beside `out`."""
    folds_file = _folds_file(out) if job.method == "fold-balanced" else None
    interactions, omissions = _read(path_of(job.interactions))
    positives = cleaning.positives_of(interactions, source=without_secrets(job.interactions))
    if folds_file and len(positives) < 2 * job.folds:
        raise InputError(
            f"Too few pairs for {job.folds} folds: {job.interactions} has {len(positives):,}, and each fold needs "
            "two to re-pair. Use fewer --folds."
        )
    proteins = cleaning.proteins_in(positives)
    avoid = {without_secrets(location): _read(path_of(location))[0] for location in job.avoid}
    forbidden = cleaning.forbidden_pairs(proteins, interactions, avoid)
    draw = draw_samples(
        cleaning.numbered(positives, proteins),
        forbidden,
        methods=[job.method],
        folds=job.folds,
        ratio=job.ratio,
        exact=False,
        seed=job.seed,
    )
    sample = draw.samples[job.method]
    n_negatives = int((~sample.labels).sum())
    if not n_negatives:
        raise InputError(
            f"No {job.method} negative can be drawn among the proteins of {job.interactions}. Give more pairs."
        )

    rows = [
        (proteins[a], proteins[b], label, fold)
        for a, b, label, fold in np.column_stack([sample.pairs, sample.labels, sample.fold + 1]).tolist()
    ]
    write_whole(out, tsv_text(HEADER, sorted(row[:3] for row in rows if not row[2])))
    if folds_file:
        write_whole(folds_file, tsv_text([*HEADER, "fold"], rows))
    short = round(job.ratio * len(positives)) - n_negatives
    stranded = tuple(proteins[protein] for protein in draw.stranded)
    omissions.append(Omission("negatives", "too few allowed partners to draw them", "pairs", short, stranded))
    return Drawn(len(positives), n_negatives, folds_file, merged(omissions))


def _read(path: Path) -> tuple[pa.Table, list[Omission]]:
    source = InteractionFile(HashedFile.of(path).path)
    pairs, omissions = cleaning.distinct_rows(pa.concat_tables([ROWS.empty_table(), *source]))
    return pairs, [*source.omissions("interactions"), *omissions]


def _folds_file(out: Path) -> Path:
    return out.with_name(f"{out.stem}.folds.tsv")


def _receipt_of(out: Path) -> Path:
    """The list's format leaves no room for a mark, so the hashes of what was written lie hidden beside it."""
    return out.with_name(f".{out.name}.ppiaudit")


def _is_ours(path: Path, out: Path) -> bool:
    return path.is_file() and _receipt_of(out).is_file() and sha256(path) in _receipt_of(out).read_text().split()


def _refuse_to_overwrite(path: Path, out: Path, job: NegativesJob) -> None:
    if path.exists():
        is_input = any(given.exists() and path.samefile(given) for given in map(Path, job.locations()))
        is_empty = path.is_file() and not path.stat().st_size
        if is_input or not (is_empty or _is_ours(path, out)):
            raise InputError(
                f"{path} exists, and is an input or was not written by this command. Choose another --out."
            )
