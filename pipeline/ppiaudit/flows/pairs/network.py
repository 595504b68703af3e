"""The network that is evaluated: interactions joined to sequences and, if a model needs them, domains."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ppiaudit.errors import InputError
from ppiaudit.flows.graph import Graph, Stage, Stages
from ppiaudit.flows.pairs.domains import add_domain_hits, read_hits, write_hits
from ppiaudit.flows.pairs.shards import add_shards, read_shards
from ppiaudit.formats.domains import is_profile_library
from ppiaudit.formats.fasta import accession_in, read_fasta
from ppiaudit.omissions import Omission, few
from ppiaudit.pairs import cleaning
from ppiaudit.pairs.network import Pairs
from ppiaudit.proteins.features import is_standard
from ppiaudit.store import schemas
from ppiaudit.store.keys import HashedFile, Piece
from ppiaudit.store.tables import (
    omissions_of,
    read_omissions,
    read_pairs,
    read_sequences,
    write_omissions,
    write_pairs,
    write_table,
)


@dataclass(frozen=True)
class Network:
    """Its tables enter later keys by content, so reordered or re-saved inputs reuse all later work."""

    proteins: HashedFile
    positives: HashedFile
    forbidden: HashedFile
    domains: HashedFile | None
    omissions: list[Omission]

    @classmethod
    def stored_in(cls, piece: Piece) -> "Network":
        proteins, positives, forbidden, domains = (
            piece.path / schema.file_name
            for schema in (schemas.PROTEINS, schemas.POSITIVES, schemas.FORBIDDEN, schemas.DOMAINS)
        )
        return cls(
            HashedFile.of(proteins),
            HashedFile.of(positives),
            HashedFile.of(forbidden),
            HashedFile.of(domains) if domains.exists() else None,
            read_omissions(piece.path),
        )


def build_network(
    graph: Graph, interactions: HashedFile, sequences: HashedFile, avoid: list[HashedFile]
) -> Stages[Piece]:
    avoid_shards = [add_shards(graph, file) for file in avoid]
    piece = graph.add(
        "join-sequences",
        join_sequences,
        shards=add_shards(graph, interactions),
        sequences=graph.add("read-sequences", store_sequences, file=sequences),
        avoid_shards=avoid_shards,
        files=[interactions, sequences, *avoid],
    )
    yield Stage("Reading inputs")
    return piece


def restrict_to_domains(graph: Graph, network: Piece, domains: HashedFile) -> Stages[Piece]:
    hits = add_domain_hits(graph, domains, Network.stored_in(network).proteins)
    piece = graph.add("join-domains", join_domains, network=network, hits=hits, file=domains)
    yield Stage("Finding domains", heavy=is_profile_library(domains.path))
    return piece


def store_sequences(folder: Path, *, file: HashedFile) -> None:
    sequences = read_fasta(file.path)
    for name, sequence in list(sequences.items()):
        if sequences.setdefault(accession := accession_in(name), sequence) != sequence:
            raise InputError(f"{file.path}: {accession} has two different sequences. Keep one.")
    _write_sequences(folder, sequences, sorted(sequences))


def join_sequences(
    folder: Path, *, shards: list[Piece], sequences: Piece, avoid_shards: list[list[Piece]], files: list[HashedFile]
) -> None:
    interactions_path, fasta_path, *avoid_paths = (file.path for file in files)
    interactions, omissions = read_shards(shards)
    positives = cleaning.positives_of(interactions, source=str(interactions_path))
    sequence_of = read_sequences(sequences.path)
    proteins = cleaning.proteins_in(positives)
    missing = [protein for protein in proteins if not sequence_of.get(protein)]
    if 2 * len(missing) > len(proteins):
        raise InputError(
            f"{len(missing):,} of the {len(proteins):,} proteins in {interactions_path} have no sequence in "
            f"{fasta_path}. The interactions have ids such as {few(missing[:3])}, and the sequences such as "
            f"{few(list(sequence_of)[:3])}. Use the same kind of id in both."
        )
    unusual = [protein for protein in proteins if not is_standard(sequence_of.get(protein, ""))]
    for reason, unwanted in (
        ("a protein has no sequence", missing),
        ("a protein has letters other than the 20 standard amino acids", unusual),
    ):
        positives, omission = cleaning.without_proteins(positives, unwanted, reason)
        omissions.append(omission)
    if not len(positives):
        raise InputError(
            f"No pair in {interactions_path} has two sequences of the 20 standard amino acids in {fasta_path}. "
            "Check that it holds protein sequences."
        )
    avoid = {str(path): read_shards(pieces)[0] for path, pieces in zip(avoid_paths, avoid_shards, strict=True)}
    kept = cleaning.proteins_in(positives)
    forbidden = cleaning.forbidden_pairs(kept, interactions, avoid)
    _write_network(folder, sequence_of, kept, cleaning.numbered(positives, kept), forbidden, omissions)


def join_domains(folder: Path, *, network: Piece, hits: list[Piece], file: HashedFile) -> None:
    sequence_of = read_sequences(network.path)
    proteins = list(sequence_of)
    found = [hit for piece in hits for hit in read_hits(piece.path)]
    listed = {hit.protein for hit in found}
    lacking = [protein for protein in proteins if protein not in listed]
    if 2 * (len(proteins) - len(lacking)) < min(len(proteins), len(listed)):
        raise InputError(
            f"{len(lacking):,} of the network's {len(proteins):,} proteins are not in {file.path}. The network has "
            f"ids such as {few(lacking[:3])}, and the domains such as {few(sorted(listed - set(proteins))[:3])}. "
            "Use the same kind of id in both."
        )
    positives, forbidden = (
        cleaning.named(read_pairs(network.path, schema), proteins) for schema in (schemas.POSITIVES, schemas.FORBIDDEN)
    )
    positives, omission = cleaning.without_proteins(positives, lacking, "a protein has no domain")
    if not len(positives):
        raise InputError(f"{file.path} gives no interacting pair a domain on both sides. Use fuller domains.")
    omissions = omissions_of([network, *hits])
    kept = cleaning.proteins_in(positives)
    numbered = cleaning.numbered(positives, kept), cleaning.numbered(forbidden, kept)
    _write_network(folder, sequence_of, kept, *numbered, [*omissions, omission])
    in_network = set(kept)
    write_hits(folder, [hit for hit in found if hit.protein in in_network])


def _write_network(
    folder: Path,
    sequence_of: Mapping[str, str],
    proteins: list[str],
    positives: Pairs,
    forbidden: Pairs,
    omissions: list[Omission],
) -> None:
    _write_sequences(folder, sequence_of, proteins)
    write_pairs(folder, schemas.POSITIVES, positives)
    write_pairs(folder, schemas.FORBIDDEN, forbidden)
    write_omissions(folder, omissions)


def _write_sequences(folder: Path, sequence_of: Mapping[str, str], proteins: list[str]) -> None:
    write_table(folder, schemas.PROTEINS, {"protein": proteins, "sequence": [sequence_of[name] for name in proteins]})
