"""Structures and BioLiP tables into chains, a task per file, and from there into a benchmark's candidate proteins."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from ppiaudit.errors import InputError
from ppiaudit.flows.flow import Inputs
from ppiaudit.flows.graph import Graph
from ppiaudit.formats.biolip import read_biolip
from ppiaudit.formats.fasta import read_fasta, read_full_sequences
from ppiaudit.formats.structures import STRUCTURE_NAME, Unusable, read_entry
from ppiaudit.formats.text import first_lines, read_lines
from ppiaudit.formats.three_line import read_three_line
from ppiaudit.jobs.residues import BuildJob
from ppiaudit.omissions import Omission, few, merged
from ppiaudit.residues.additives import ADDITIVES
from ppiaudit.residues.benchmark import merge_chains
from ppiaudit.residues.chains import Chain
from ppiaudit.store import schemas
from ppiaudit.store.keys import HashedFile, Piece
from ppiaudit.store.residues import read_marked, write_marked
from ppiaudit.store.tables import omissions_of, write_omissions, write_table


def add_candidates(graph: Graph, job: BuildJob, inputs: Inputs) -> tuple[Piece, list[Omission]]:
    """The piece, and the files in folders that were passed over."""
    additives = inputs.file("additives", job.additives) if job.additives else None
    sources: dict[Path, Piece] = {}
    others, unopened = [], list[Path]()
    for location in job.structures:
        for file in inputs.files("structures", location, unopened=unopened):
            if STRUCTURE_NAME.search(file.path.name):
                options: dict[str, Any] = {"name": file.path.name, "additives": additives, "predicted": job.predicted}
                sources[file.path] = graph.add("find-contacts", store_structure, file=file, **options)
            elif inputs.path_of(location).is_dir():
                others.append(file.path.name)
            else:
                sources[file.path] = graph.add("read-biolip", store_biolip, file=file)
    if not sources:
        raise InputError(f"{job.structures[0]} has no file whose name ends in .pdb, .ent or .cif. Check the path.")
    piece = graph.add(
        "merge-complexes",
        store_candidates,
        sources=sorted(sources.values(), key=lambda piece: piece.key),
        sequences=inputs.file("sequences", job.sequences) if job.sequences else None,
        training=[inputs.file("training", path) for path in job.training],
        seed=job.seed,
    )
    return piece, [
        Omission("structures", "not named as a PDB or mmCIF file", "files", len(others), tuple(others)),
        Omission("structures", "it cannot be opened", "files", len(unopened), tuple(path.name for path in unopened)),
    ]


def store_structure(
    folder: Path, *, file: HashedFile, name: str, additives: HashedFile | None, predicted: bool
) -> None:
    codes = (
        {re.split(r"[\s,;]", line.strip())[0].upper() for _, line in read_lines(additives.path)}
        if additives
        else ADDITIVES
    )
    try:
        entry = read_entry(file.path, additives=codes, predicted=predicted)
        chains, omissions = entry.labelled_chains(), entry.omissions
    except Unusable as error:
        reason, *detail = error.args
        chains, omissions = [], [Omission("structures", reason, "files", 1, (": ".join([name, *detail]),))]
    write_marked(folder, schemas.CHAINS, chains)
    write_omissions(folder, omissions)


def store_biolip(folder: Path, *, file: HashedFile) -> None:
    chains, omissions = read_biolip(file.path)
    write_marked(folder, schemas.CHAINS, chains)
    write_omissions(folder, omissions)


def store_candidates(
    folder: Path, *, sources: list[Piece], sequences: HashedFile | None, training: list[HashedFile], seed: int
) -> None:
    """Also writes the proteins to search among: the candidates that are not dropped, then the training proteins."""
    chains = [chain for piece in sources for chain in read_marked(piece.path, schemas.CHAINS, Chain)]
    in_reading = merged(omissions_of(sources))
    in_reading = [
        replace(omission, names=tuple(sorted(omission.names)))
        for omission in sorted(in_reading, key=lambda o: o.reason)
    ]
    full, fragments = read_full_sequences(sequences.path) if sequences else ({}, set())
    proteins, omissions = merge_chains(chains, full, fragments=fragments, seed=seed)
    if all(protein.dropped for protein in proteins):
        reasons = {protein.dropped or "" for protein in proteins} | {
            str(o) for o in in_reading if o.unit in ("files", "chains")
        }
        raise InputError(f"No protein is left to label: {'; '.join(sorted(reasons))}.")
    if sequences and not any(protein.full_sequence for protein in proteins):
        accessions = few(sorted({accession for chain in chains for accession in chain.accessions})[:3]) or "none"
        raise InputError(
            f"No chain maps onto a sequence in {sequences.path}. Its ids are such as {few(list(full)[:3])}, and the "
            f"chains' accessions such as {accessions}. Give their UniProt sequences, or leave out --sequences."
        )
    searched = [(protein.id, protein.sequence) for protein in proteins if not protein.dropped]
    searched += [entry for file in training for entry in sorted(_training_sequences(file.path))]
    write_marked(folder, schemas.CANDIDATES, proteins)
    write_table(folder, schemas.PROTEINS, [{"protein": name, "sequence": text} for name, text in searched])
    write_omissions(folder, [*in_reading, *omissions])


def _training_sequences(path: Path) -> list[tuple[str, str]]:
    if any(re.fullmatch("[012X]*[012][012X]*", line) for line in first_lines(path)):
        return [(track.ids[0], track.sequence) for track in read_three_line(path)]
    return [(name, letters) for name, text in read_fasta(path).items() if (letters := re.sub("[^A-Z]", "", text))]
