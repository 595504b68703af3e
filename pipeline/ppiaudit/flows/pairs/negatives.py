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
from ppiaudit.store.keys import HashedFile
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
    with tempfile.TemporaryDirectory() as scratch, Store(Path(scratch)).in_use() as store:
        return draw_into(out, job, Fetcher(store, progress or Progress()).path)


def draw_into(out: Path, job: NegativesJob, path_of: Callable[[str], Path]) -> Drawn:
    """Write negatives to `out`. Fold-balanced ones hold only within their folds, so those go in a file beside it."""
    folds_file = out.with_name(f"{out.stem}.folds.tsv") if job.method == "fold-balanced" else None
    _refuse_to_overwrite(out, job, HEADER)
    if folds_file:
        _refuse_to_overwrite(folds_file, job, [*HEADER, "fold"])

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


def _refuse_to_overwrite(path: Path, job: NegativesJob, header: list[str]) -> None:
    """Only an earlier output of this command may be replaced."""
    if path.suffix in (".gz", ".bz2", ".zst"):
        raise InputError(f"{path} would hold plain text. Give --out a name without {path.suffix}.")
    if not path.exists():
        return
    if path.is_file() and not any(given.exists() and path.samefile(given) for given in map(Path, job.locations())):
        lines = path.read_bytes().splitlines()
        has_rows_like_ours = "fold" in header or all(line.endswith(b"\t0") for line in lines[1:])
        if not lines or (lines[0] == "\t".join(header).encode() and has_rows_like_ours):
            return
    raise InputError(f"{path} exists, and is an input or not an earlier list of negatives. Choose another --out.")
