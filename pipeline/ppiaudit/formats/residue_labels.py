"""Label files of either layout, as tracks of 0, 1 and NaN per partner."""

import math
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from ppiaudit.formats.long_tables import LongTable
from ppiaudit.formats.tables import plain_name
from ppiaudit.formats.text import first_lines, parse_number
from ppiaudit.formats.three_line import read_three_line
from ppiaudit.omissions import Omission
from ppiaudit.residues.tracks import PARTNERS, Partner, Track

LabelSets = list[tuple[Partner, list[Track]]]
WORDS = {"X": math.nan, "TRUE": 1.0, "FALSE": 0.0}


def read_labels(path: Path, partner: Partner | None, target: Partner) -> tuple[LabelSets, list[Omission]]:
    """Marks that name no partner are for `partner`, or else the target. Given `partner`, a table yields it alone."""
    if any(line.startswith(">") for line in first_lines(path)):
        return _without_twos(partner or target, read_three_line(path)), []
    table = LongTable(path)
    partner_of = {name: partner_in(name) for name in table.columns}
    partner_of |= {name: partner or target for name in table.columns if plain_name(name) in ("label", "labels")}
    wanted = {name: found for name, found in partner_of.items() if found and partner in (None, found)}
    if not wanted:
        names = partner or ", ".join(PARTNERS)
        raise table.table.error(table.table.header_line, "no column holds labels", f"Name one label, or {names}")
    tracks = table.read(dict.fromkeys(wanted, _mark), "1, 0, 2 (binds something else), or nothing if unannotated")
    return [entry for name, found in wanted.items() for entry in _without_twos(found, tracks[name])], table.omissions()


def partner_in(column: str) -> Partner | None:
    """The partner that a column such as `DNA`, `dna_binding` or `nucleic_label` is about."""
    name = re.sub("^(binds|small)|(acid)?(binding)?(label)?s?$", "", plain_name(column))
    return next((partner for partner in PARTNERS if partner == name), None)


def _mark(text: str) -> float:
    value = WORDS[text.upper()] if text.upper() in WORDS else parse_number(text)
    if value not in (0, 1, 2) and not math.isnan(value):
        raise ValueError(text)
    return value


def _without_twos(partner: Partner, tracks: list[Track]) -> LabelSets:
    def where_marked(mark: int) -> list[Track]:
        return [
            replace(track, values=np.where(np.isnan(track.values), np.nan, track.values == mark)) for track in tracks
        ]

    has_twos = any((track.values == 2).any() for track in tracks)
    return [(partner, where_marked(1)), ("other", where_marked(2))] if has_twos else [(partner, tracks)]
