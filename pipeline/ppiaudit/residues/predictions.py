"""Predictors' scores, laid beside the labels of the proteins that all of them cover."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ppiaudit.errors import InputError
from ppiaudit.omissions import Omission, few
from ppiaudit.randomness import stream
from ppiaudit.residues.labels import Labels
from ppiaudit.residues.tracks import Track, join_to_sequences

RANDOM = "random"


@dataclass(frozen=True)
class Comparison:
    """`scores` has one entry per residue of `labels`. `coverage` is the share of all labelled proteins."""

    labels: Labels
    scores: dict[str, NDArray[np.float64]]
    coverage: dict[str, float]
    omissions: list[Omission]


def compare_on_common_proteins(labels: Labels, predictions: Mapping[str, Sequence[Track]], *, seed: int) -> Comparison:
    """The predictors, and the `random` control after them."""
    sequences, omissions = dict(labels.sequences), []
    covered: dict[str, dict[str, Track]] = {}
    for model, tracks in predictions.items():
        joined = join_to_sequences(tracks, sequences)
        if not joined.tracks:
            raise InputError(
                f"No id of {model} ({few([track.ids[0] for track in tracks[:3]])}, in {tracks[0].source}) is among "
                f"the labels' ({few(list(sequences)[:3])}). Use the same ids in both."
            )
        covered[model] = joined.tracks
        for reason, names in (
            ("no labels", joined.unknown),
            ("the id matches only when case is ignored, and then not uniquely", joined.ambiguous),
            (
                "no prediction, so left out for every predictor",
                [name for name in sequences if name not in joined.tracks],
            ),
        ):
            omissions.append(Omission(model, reason, "proteins", len(names), tuple(sorted(names))))
    common = set(sequences).intersection(*covered.values())
    if not common:
        raise InputError(f"No protein is covered by all of {few(covered)}. Assess them in separate runs.")

    kept = Labels(sequences, labels.annotated, labels.binds).of_proteins(common)
    scores = {
        model: np.concatenate([tracks[name].values for name in kept.sequences]) for model, tracks in covered.items()
    }
    for model, values in scores.items():
        if len(gaps := np.flatnonzero(np.isnan(values) & kept.annotated)):
            name = list(kept.sequences)[kept.protein[gaps[0]]]
            raise InputError(
                f"Residue {kept.position[gaps[0]]} of {name} has a label, but no score from {model} in "
                f"{covered[model][name].source}. Score every residue of it, or remove the protein."
            )
    scores[RANDOM] = np.concatenate(
        [stream(seed, RANDOM, name).random(len(text)) for name, text in kept.sequences.items()]
    )
    coverage = {model: len(covered.get(model, sequences)) / len(sequences) for model in scores}
    omissions.append(Omission("labels", "unannotated", "residues", int((~kept.annotated).sum())))
    return Comparison(kept, scores, coverage, omissions)
