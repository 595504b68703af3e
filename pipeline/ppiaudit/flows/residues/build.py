"""`residues build`: from structures to labels that `residues assess` reads."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ppiaudit.errors import InputError
from ppiaudit.flows.flow import Flow, Inputs
from ppiaudit.flows.graph import Graph, Stage, Stages
from ppiaudit.flows.homology import find_homologues
from ppiaudit.flows.residues.candidates import add_candidates
from ppiaudit.flows.summary import write_summary
from ppiaudit.formats.alignments import NEVER_NAMED
from ppiaudit.formats.fasta import fasta_text
from ppiaudit.formats.tsv import columns_as_tsv
from ppiaudit.jobs.residues import BuildJob
from ppiaudit.omissions import Omission, few
from ppiaudit.proteins.homology import Hits
from ppiaudit.report.build.page import BuildResults, benchmark_page
from ppiaudit.residues.benchmark import Protein, labels_of, thin
from ppiaudit.residues.chains import BIT
from ppiaudit.residues.labels import Labels
from ppiaudit.store import schemas
from ppiaudit.store.keys import HashedFile
from ppiaudit.store.residues import labels_table, read_marked, write_labels
from ppiaudit.store.tables import read_omissions, read_table, write_omissions, write_table

LABELS_TSV, SEQUENCES_FASTA = "labels.tsv", "sequences.fasta"


def build(graph: Graph, job: BuildJob, inputs: Inputs, folder: Path) -> Stages[dict[str, Any]]:
    table = inputs.file("homology table", job.homology_table) if job.homology_table else None
    piece, passed_over = add_candidates(graph, job, inputs)
    yield Stage("Reading structures", heavy=True)
    candidates = read_marked(piece.path, schemas.CANDIDATES, Protein)
    whole = [protein for protein in candidates if not protein.dropped]
    searched = HashedFile.of(piece.path / schemas.PROTEINS.file_name)
    training_ids = read_table(searched.path, schemas.PROTEINS)["protein"].to_pylist()[len(whole) :]
    n_training = len(training_ids)

    hits, method, in_search = Hits.of([]), None, list[Omission]()
    if n_training or (len(whole) > 1 and not job.keep_redundant):
        hits, method, in_search = yield from find_homologues(graph, searched, engine=job.homology, table=table)
    if n_training and any(o.reason == NEVER_NAMED and set(training_ids) <= set(o.names) for o in in_search):
        raise InputError(
            f"{job.homology_table} names no training protein ({few(training_ids[:3])}), so would remove no homologue "
            "of one. Search the proteins joined to the training sets against themselves."
        )
    thinned = thin(whole, hits, n_training, keep_redundant=job.keep_redundant, sample=job.sample, seed=job.seed)
    kept = [protein for protein in thinned if not protein.dropped]
    if not kept:
        raise InputError("Every protein is homologous to a --training protein. Give more structures.")
    if job.sample and len(kept) < job.sample:
        raise InputError(f"--sample is {job.sample:,}, but only {len(kept):,} proteins are left. Lower it.")

    labels = labels_of(
        kept, single_complex=job.single_complex, unobserved_as_non_binding=job.unobserved == "non-binding"
    )
    proteins = sorted(
        [*thinned, *(protein for protein in candidates if protein.dropped)], key=lambda protein: protein.id
    )
    (folder / LABELS_TSV).write_text(columns_as_tsv(labels_table(labels).to_pydict()), encoding="utf-8")
    (folder / SEQUENCES_FASTA).write_text(fasta_text(labels.sequences), encoding="utf-8")
    write_labels(folder, labels)
    write_table(folder, schemas.BENCHMARK_PROTEINS, [_row(protein) for protein in proteins])
    write_summary(folder, job.name, _summary_rows(labels, kept))
    unobserved = Omission("labels", "never observed, so unannotated", "residues", int((~labels.annotated).sum()))
    write_omissions(folder, [*passed_over, *read_omissions(piece.path), *in_search, *_dropped(proteins), unobserved])
    with_training = hits.pairs[hits.pairs.max(axis=1) >= len(whole)].min(axis=1)
    weak = sorted({thinned[n].id for n in with_training.tolist() if n < len(whole) and not thinned[n].dropped})
    return {"homology": {"method": method, "training_proteins": n_training, "kept_despite_weak_hits_to_training": weak}}


def _row(protein: Protein) -> dict[str, Any]:
    return {
        **vars(protein),
        "length": len(protein.sequence),
        "observed": np.count_nonzero(protein.marks),
        **{partner: np.count_nonzero(protein.marks & bit) for partner, bit in BIT.items()},
        "protein_in_single_complex": np.count_nonzero(protein.single_marks & BIT["protein"]),
    }


def _summary_rows(labels: Labels, kept: list[Protein]) -> Iterator[dict[str, Any]]:
    for stratum, flags in (("all", labels.annotated), *labels.binds.items()):
        counts = {"proteins": len(np.unique(labels.protein[flags])), "residues": int(flags.sum())}
        yield from (
            {"model": "labels", "stratum": stratum, "metric": name, "value": value} for name, value in counts.items()
        )
    union, single = (
        sum(_row(protein)[column] for protein in kept) for column in ("protein", "protein_in_single_complex")
    )
    yield {"model": "labels", "stratum": "protein", "metric": "gain", "value": union / single - 1 if single else None}


def _dropped(proteins: list[Protein]) -> list[Omission]:
    names = defaultdict(list)
    for protein in proteins:
        names[protein.dropped].append(protein.id)
    return [Omission("proteins", reason, "proteins", len(ids), tuple(ids)) for reason, ids in names.items() if reason]


FILES = [LABELS_TSV, SEQUENCES_FASTA, schemas.RESIDUE_LABELS.file_name, schemas.BENCHMARK_PROTEINS.file_name]
BUILD = Flow(FILES, build, BuildResults, benchmark_page)
