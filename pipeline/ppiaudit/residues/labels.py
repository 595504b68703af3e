"""Which partners each residue binds."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ppiaudit.errors import InputError
from ppiaudit.omissions import Omission, few
from ppiaudit.residues.tracks import PARTNERS, Partner, Track, join_to_sequences

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Labels:
    """Proteins laid end to end, in the order of `sequences`. Each array has one entry per residue."""

    sequences: Mapping[str, str]
    annotated: Flags
    binds: Mapping[Partner, Flags]

    @cached_property
    def protein(self) -> NDArray[np.int32]:
        """Each residue's protein, numbered from 0."""
        lengths = [len(sequence) for sequence in self.sequences.values()]
        return np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)

    @cached_property
    def position(self) -> NDArray[np.int64]:
        """Each residue's place in its protein, from 1."""
        return np.arange(len(self.protein)) - np.searchsorted(self.protein, self.protein) + 1

    def of_proteins(self, proteins: Collection[str]) -> "Labels":
        kept = np.array([name in proteins for name in self.sequences])[self.protein]
        sequences = {name: sequence for name, sequence in self.sequences.items() if name in proteins}
        return Labels(sequences, self.annotated[kept], {partner: flags[kept] for partner, flags in self.binds.items()})


def merge_labels(
    label_sets: Sequence[tuple[Partner, Sequence[Track]]], target: Partner
) -> tuple[Labels, list[Omission]]:
    """Labels for the proteins that have them for `target`.

    A residue binds a partner if any set says so, and is unannotated if any set leaves it so. A protein absent from
    another partner's set does not bind that partner.
    """
    if target == "nucleic":
        label_sets = [("nucleic" if partner in ("dna", "rna") else partner, tracks) for partner, tracks in label_sets]
    sequences: dict[str, str] = {}
    for partner, tracks in label_sets:
        if partner == target:
            sequences |= {track.ids[0]: track.sequence for track in tracks if track.ids[0] not in sequences}
    if not sequences:
        given = " and ".join(dict.fromkeys(partner for partner, _ in label_sets))
        raise InputError(f"The target is {target}, but the labels are for {given}. Set --target, or add its labels.")
    sequences = dict(sorted(sequences.items()))
    ends = np.cumsum([len(sequence) for sequence in sequences.values()])
    place = {name: slice(end - len(sequences[name]), end) for name, end in zip(sequences, ends, strict=True)}

    annotated, omissions = np.ones(ends[-1], bool), []
    binds = {partner: np.zeros(ends[-1], bool) for partner in PARTNERS if partner in dict(label_sets)}
    listed: dict[Partner, set[str]] = {partner: set() for partner in binds}
    for partner, tracks in label_sets:
        joined = join_to_sequences(tracks, sequences)
        if not joined.tracks:
            raise InputError(
                f"No id in {tracks[0].source} ({few([track.ids[0] for track in tracks[:3]])}) is among the target's "
                f"({few(list(sequences)[:3])}). Use the same ids in all label files."
            )
        for name, track in joined.tracks.items():
            # In a table, a protein that a column leaves wholly empty is absent from it.
            if not np.isnan(track.values).all():
                annotated[place[name]] &= ~np.isnan(track.values)
                binds[partner][place[name]] |= track.values == 1
                listed[partner].add(name)
        strangers = tuple(sorted(joined.unknown + joined.ambiguous))
        omissions.append(
            Omission(f"{partner} labels", "not among the target's proteins", "proteins", len(strangers), strangers)
        )
    for name in sequences.keys() - listed.pop(target):
        annotated[place[name]] = False
    for partner, names in listed.items():
        absent = tuple(name for name in sequences if name not in names)
        omissions.append(
            Omission(f"{partner} labels", f"absent, so taken not to bind {partner}", "proteins", len(absent), absent)
        )
    return Labels(sequences, annotated, binds), omissions


def relabelled(labels: Labels, other: Labels, target: Partner) -> tuple[Labels, Omission]:
    """The proteins of `labels` with the target's labels from `other`, annotated where both are."""
    values = np.where(other.annotated, other.binds[target], np.nan)
    pieces = np.split(values, np.flatnonzero(other.position == 1)[1:])
    source = "the single-complex labels"
    tracks = [
        Track((name,), other.sequences[name], piece, source)
        for name, piece in zip(other.sequences, pieces, strict=True)
    ]
    joined = join_to_sequences(tracks, dict(labels.sequences)).tracks
    laid_out = np.concatenate(
        [
            joined[name].values if name in joined else np.full(len(text), np.nan)
            for name, text in labels.sequences.items()
        ]
    )
    annotated = labels.annotated & ~np.isnan(laid_out)
    if not (laid_out[annotated] == 1).any():
        raise InputError(f"No compared protein binds {target} in {source}. Use the same ids in all label files.")
    absent = tuple(name for name in labels.sequences if name not in joined)
    omission = Omission("single-complex labels", "absent, so not in that AUC", "proteins", len(absent), absent)
    return Labels(labels.sequences, annotated, {target: laid_out == 1}), omission
