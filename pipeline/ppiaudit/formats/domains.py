"""Domains: a table of hits, or a library of profile HMMs to find them with."""

import math
from collections.abc import Iterator
from pathlib import Path

from pyhmmer.plan7 import HMM, HMMFile

from ppiaudit.errors import InputError
from ppiaudit.formats.tables import Table, TableFormat
from ppiaudit.formats.text import open_bytes, parse_number
from ppiaudit.omissions import Omission
from ppiaudit.proteins.domains import MAX_EVALUE, Hit, family_of

DOMAIN_TABLE = TableFormat(
    columns={
        "protein": "(?:protein|gene|orf|uniprot|seq|sequence)(?:id|acc|accession)?|id",
        "domain": "(?:domain|pfam|family|hmm)(?:id|acc|accession)?",
        "E-value": "evalue",
        "score": "(?:bit)?score",
    },
    most_unnamed=2,
    expected="a protein id and a domain id a line; other columns need a header with protein and domain",
)


def read_domain_table(path: Path) -> tuple[list[Hit], list[Omission]]:
    """One hit per row, without those whose E-value, where given, is 0.01 or more."""
    table = Table(path, DOMAIN_TABLE)

    def number_in(line: int, cells: list[str], role: str) -> float | None:
        text = cells[table.position[role]] if role in table.position else ""
        try:
            return None if math.isnan(value := parse_number(text)) else value
        except ValueError:
            raise table.error(line, f"the {role} {text!r} is not a number", "Correct it, or empty the cell") from None

    hits, incomplete, weak = [], 0, 0
    for line, cells in table:
        protein, domain = cells[table.position["protein"]], cells[table.position["domain"]]
        evalue = number_in(line, cells, "E-value")
        if ";" in domain or "," in domain:
            raise table.error(line, f"{domain!r} lists several domains", "Give each its own row")
        if not protein or domain in ("", "-", "NA"):
            incomplete += 1
        elif evalue is not None and evalue >= MAX_EVALUE:
            weak += 1
        else:
            hits.append(Hit(protein, family_of(domain), evalue, number_in(line, cells, "score")))
    return hits, [
        *table.omissions("domains"),
        Omission("domains", "the protein or the domain is missing", "rows", incomplete),
        Omission("domains", f"E-value of {MAX_EVALUE} or more", "rows", weak),
    ]


def is_profile_library(path: Path) -> bool:
    with open_bytes(path) as stream:
        return stream.read(6) == b"HMMER3"


def read_profiles(path: Path) -> Iterator[HMM]:
    with open_bytes(path) as stream:
        try:
            for profile in HMMFile(stream):
                if not profile.alphabet.is_amino():
                    raise ValueError(f"{profile.name} is not a protein profile")
                yield profile
        except (ValueError, EOFError) as error:
            raise InputError(f"{path} is not a whole HMMER3 library ({error}). Fetch or build it again.") from None
