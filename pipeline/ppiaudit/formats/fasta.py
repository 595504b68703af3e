"""Protein sequences in FASTA."""

from collections.abc import Mapping
from itertools import chain
from pathlib import Path

from Bio.SeqIO.FastaIO import SimpleFastaParser

from ppiaudit.errors import InputError
from ppiaudit.formats.text import read_lines


def read_fasta(path: Path) -> dict[str, str]:
    """Sequences by id, which is a header's first word. They come in upper case, without a final `*`."""
    lines = ((number, line.strip()) for number, line in read_lines(path) if not line.startswith((";", "#")))
    number, first = next(lines, (0, ""))
    if not first:
        raise InputError(f"{path} is empty. Expected protein sequences in FASTA.")
    if not first.startswith(">"):
        raise InputError(f"{path}, line {number}: {first[:60]!r} does not start with '>'. Expected FASTA.")
    sequences: dict[str, str] = {}
    protein = ""
    for title, letters in SimpleFastaParser(chain([first], (line for _, line in lines))):
        if not title.strip():
            place = f"the header after {protein}" if protein else "the first header"
            raise InputError(f"{path}: {place} has no id. Give it one, or remove the record.")
        protein, sequence = title.split()[0], "".join(letters.split()).upper().removesuffix("*")
        if ">" in sequence:
            raise InputError(f"{path}: a header starts inside the sequence of {protein}. Put it on its own line.")
        if sequences.setdefault(protein, sequence) != sequence:
            raise InputError(f"{path}: {protein} has two different sequences. Keep one, or give each its own id.")
    if all(set(sequence) <= set("ACGTUN") for sequence in sequences.values()):
        raise InputError(f"{path} holds no protein sequence: its records are empty or nucleotides. Translate them.")
    return sequences


def fasta_text(sequences: Mapping[str, str]) -> str:
    return "".join(f">{protein}\n{sequence}\n" for protein, sequence in sequences.items())
