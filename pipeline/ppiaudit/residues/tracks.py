"""One value per residue of a protein: labels for a partner, or a predictor's scores."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from ppiaudit.errors import InputError

Partner = Literal["protein", "dna", "rna", "nucleic", "ligand", "other"]
PARTNERS: tuple[Partner, ...] = get_args(Partner)
UNKNOWN_LETTER = "X"


@dataclass(frozen=True)
class Track:
    """`values` is NaN where nothing is given, and `sequence` has X where the letter is not.

    `ids` are what the protein may be called, likeliest first. `source` is for messages.
    """

    ids: tuple[str, ...]
    sequence: str
    values: NDArray[np.float64]
    source: str


@dataclass
class Joined:
    """Tracks by the known id that they belong to, and the ids of those that belong to none or could to several."""

    tracks: dict[str, Track] = field(default_factory=dict)
    unknown: list[str] = field(default_factory=list)
    ambiguous: list[str] = field(default_factory=list)


def join_ids(tracks: Iterable[Track], known: Collection[str]) -> Joined:
    """Match ids exactly, then without regard to case where just one id on each side could be meant."""
    joined, alike = Joined(), defaultdict(list)
    for known_id in known:
        alike[known_id.casefold()].append(known_id)
    inexact: defaultdict[str, list[Track]] = defaultdict(list)
    for track in tracks:
        name = next((name for name in track.ids if name.casefold() in alike), None)
        if name is None:
            joined.unknown.append(track.ids[0])
        elif name not in known:
            inexact[name.casefold()].append(track)
        elif not _are_equal(first := joined.tracks.setdefault(name, track), track):
            places = " and ".join(dict.fromkeys([first.source, track.source]))
            raise InputError(f"{name} is given twice, with different values, in {places}. Keep one.")
    for folded, candidates in inexact.items():
        name, *others = alike[folded]
        if others or len(candidates) > 1 or name in joined.tracks:
            joined.ambiguous += [track.ids[0] for track in candidates]
        else:
            joined.tracks[name] = candidates[0]
    return joined


def join_to_sequences(tracks: Iterable[Track], sequences: dict[str, str]) -> Joined:
    """`join_ids`, with each match checked against its protein's sequence, whose unknown letters it fills in."""
    joined = join_ids(tracks, sequences)
    for name, track in joined.tracks.items():
        sequences[name] = _agreed_sequence(name, sequences[name], track)
    return joined


def _agreed_sequence(protein: str, sequence: str, track: Track) -> str:
    """`sequence`, with its unknown letters filled in from the track. Any disagreement is an error."""
    remedy = "Nothing is cut or shifted to fit: make both from the same sequence, or remove the protein."
    if len(track.sequence) != len(sequence):
        raise InputError(
            f"{protein} has {len(track.sequence):,} residues in {track.source}, but {len(sequence):,} in the "
            f"target's labels. {remedy}"
        )
    if track.sequence == sequence or not track.sequence.strip(UNKNOWN_LETTER):
        return sequence
    for position, (ours, theirs) in enumerate(zip(sequence, track.sequence, strict=True), start=1):
        if ours != theirs and UNKNOWN_LETTER not in (ours, theirs):
            raise InputError(
                f"Residue {position} of {protein} is {theirs} in {track.source}, but {ours} in other files. {remedy}"
            )
    return "".join(b if a == UNKNOWN_LETTER else a for a, b in zip(sequence, track.sequence, strict=True))


def _are_equal(a: Track, b: Track) -> bool:
    return a.sequence == b.sequence and np.array_equal(a.values, b.values, equal_nan=True)
