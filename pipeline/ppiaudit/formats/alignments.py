"""BLAST's 12-column table (`-outfmt 6`), which DIAMOND and MMseqs2 also write."""

import math
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from ppiaudit.errors import InputError
from ppiaudit.formats.fasta import accession_in
from ppiaudit.formats.text import parse_number, read_lines
from ppiaudit.omissions import Omission, few
from ppiaudit.proteins.homology import MAX_EVALUE, Alignment

NEVER_NAMED = "in no row, not even against itself, so taken to have no homologue"


def read_alignments(path: Path, ids: Sequence[str], lengths: Sequence[int]) -> tuple[list[Alignment], list[Omission]]:
    """The rows with E < 0.001, numbered as `ids`, in which an id may stand twice."""
    numbers = defaultdict(list)
    for number, name in enumerate(ids):
        numbers[accession_in(name)].append(number)
    rows, unknown, n_unknown = [], set[str](), 0
    for line, text in read_lines(path):
        if text.startswith(("#", "qseqid", "query\t")):
            continue
        cells = text.replace('"', "").split()
        try:
            identity, _, _, _, query_from, query_to, target_from, target_to, evalue, _ = map(parse_number, cells[2:12])
            if math.isnan(identity + query_from + query_to + target_from + target_to + evalue):
                raise ValueError
        except ValueError:
            raise InputError(f"{path}, line {line}: expected the 12 columns of BLAST's -outfmt 6.") from None
        query, target = map(accession_in, cells[:2])
        if strangers := {query, target} - numbers.keys():
            unknown, n_unknown = unknown | strangers, n_unknown + 1
        else:
            rows.append((line, query, target, identity, (query_from, query_to), (target_from, target_to), evalue))
    if not rows:
        raise InputError(
            f"No row of {path} is between two of these proteins ({few(ids[:3])}); it has "
            f"{few(sorted(unknown)[:3]) or 'none'}. Search the sequences.fasta of a run with --keep-redundant, "
            "joined to any training sets, against itself."
        )
    # BLAST and DIAMOND give identity in per cent, and MMseqs2 as a share. No significant hit is under 1%.
    scale = 100 if any(row[3] > 1 for row in rows) else 1

    def covers(line: int, name: str, span: tuple[float, float]) -> list[tuple[int, float]]:
        fitting = [
            (number, (span[1] - span[0] + 1) / lengths[number])
            for number in numbers[name]
            if span[1] <= lengths[number]
        ]
        if not fitting:
            raise InputError(f"{path}, line {line}: the alignment ends beyond {name}. Search these same sequences.")
        return fitting

    alignments = [
        Alignment(a, b, identity / scale, cover_a, cover_b)
        for line, query, target, identity, query_span, target_span, evalue in rows
        for a, cover_a in covers(line, query, query_span)
        for b, cover_b in covers(line, target, target_span)
        if evalue < MAX_EVALUE and a != b
    ]
    named = {name for row in rows for name in row[1:3]}
    absent = tuple(name for name in ids if accession_in(name) not in named)
    return alignments, [
        Omission("homology table", "an id is not among the proteins", "rows", n_unknown, tuple(sorted(unknown))),
        Omission("homology table", NEVER_NAMED, "proteins", len(absent), absent),
    ]
