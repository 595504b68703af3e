"""Protein sequences in FASTA."""

import re
from collections.abc import Mapping
from itertools import chain
from pathlib import Path

from Bio.SeqIO.FastaIO import SimpleFastaParser

from ppiaudit.errors import InputError
from ppiaudit.formats.text import read_lines


def read_fasta(path: Path) -> dict[str, str]:
    """Sequences by id, which is a header's first word. They come in upper case, without a final `*`."""
    return _read(path)[0]


def read_full_sequences(path: Path) -> tuple[dict[str, str], set[str]]:
    """Sequences by UniProt accession, and the accessions whose header says that they are fragments."""
    sequences, titles = _read(path)
    by_accession: dict[str, str] = {}
    for name, sequence in sequences.items():
        if not sequence.isalpha():
            raise InputError(
                f"{path}: the sequence of {name} is empty, or has more than letters. Correct or remove it."
            )
        if by_accession.setdefault(accession_in(name), sequence) != sequence:
            raise InputError(f"{path}: {accession_in(name)} has two different sequences. Keep one.")
    return by_accession, {accession_in(name) for name, title in titles.items() if re.search(r"\(Fragments?\)", title)}


def accession_in(name: str) -> str:
    """P12345 of UniProt's `sp|P12345|NAME`. Any other id is its own."""
    return re.sub(r"^(?:sp|tr)\|([^|]+)\|.*", r"\1", name)


def _read(path: Path) -> tuple[dict[str, str], dict[str, str]]:
    lines = ((number, line.strip()) for number, line in read_lines(path) if not line.startswith((";", "#")))
    number, first = next(lines, (0, ""))
    if not first:
        raise InputError(f"{path} is empty. Expected protein sequences in FASTA.")
    if not first.startswith(">"):
        raise InputError(f"{path}, line {number}: {first[:60]!r} does not start with '>'. Expected FASTA.")
    sequences: dict[str, str] = {}
    titles, protein = {}, ""
    for title, letters in SimpleFastaParser(chain([first], (line for _, line in lines))):
        if not title.strip():
            place = f"the header after {protein}" if protein else "the first header"
            raise InputError(f"{path}: {place} has no id. Give it one, or remove the record.")
        protein, sequence = title.split()[0], "".join(letters.split()).upper().removesuffix("*")
        titles[protein] = title
        if ">" in sequence:
            raise InputError(f"{path}: a header starts inside the sequence of {protein}. Put it on its own line.")
        if sequences.setdefault(protein, sequence) != sequence:
            raise InputError(f"{path}: {protein} has two different sequences. Keep one, or give each its own id.")
    if all(set(sequence) <= set("ACGTUN") for sequence in sequences.values()):
        raise InputError(f"{path} holds no protein sequence: its records are empty or nucleotides. Translate them.")
    return sequences, titles


def fasta_text(sequences: Mapping[str, str]) -> str:
    return "".join(f">{protein}\n{sequence}\n" for protein, sequence in sequences.items())
