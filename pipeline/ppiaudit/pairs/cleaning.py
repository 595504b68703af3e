"""From the rows of an interaction table to the network that is evaluated."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ppiaudit.errors import InputError
from ppiaudit.omissions import Omission, few
from ppiaudit.pairs.network import Pairs, distinct_pairs

ENDS = ["protein_a", "protein_b"]


def distinct_rows(rows: pa.Table) -> tuple[pa.Table, list[Omission]]:
    """One row per pair of two proteins. Its `label` is null if rows give it both ways, or give it none.

    `rows` has the lower id first. Shards can be cleaned apart as long as no pair is in two of them.
    """
    is_self = pc.equal(rows["protein_a"], rows["protein_b"])
    others = rows.filter(pc.invert(is_self))
    groups = others.group_by(ENDS, use_threads=False).aggregate([("label", "any"), ("label", "all")])
    label = pc.if_else(pc.equal(groups["label_any"], groups["label_all"]), groups["label_any"], None)
    pairs = groups.select(ENDS).append_column("label", label).sort_by([(end, "ascending") for end in ENDS])
    both_ways = groups.filter(pc.field("label_any") & ~pc.field("label_all"))
    labelled = rows.filter(pc.field("label").is_valid())
    n_labelled_others = len(others.filter(pc.field("label").is_valid()))
    n_labelled_pairs = len(groups.filter(pc.field("label_any").is_valid()))
    return pairs, [
        Omission("interactions", "a protein paired with itself", "rows", len(labelled) - n_labelled_others),
        Omission("interactions", "repeats of an earlier pair", "rows", n_labelled_others - n_labelled_pairs),
        Omission("interactions", "labelled as not interacting", "pairs", len(pairs.filter(~pc.field("label")))),
        Omission("interactions", "labelled both ways", "pairs", len(both_ways), tuple(proteins_in(both_ways))),
    ]


def positives_of(pairs: pa.Table, *, source: str) -> pa.Table:
    positives = pairs.filter(pc.field("label"))
    if not len(positives):
        raise InputError(
            f"{source} has no interaction between two proteins: every row is a self pair, lacks an id or is "
            "labelled as not interacting. Give a list of interacting pairs."
        )
    return positives


def possible_positives_of(pairs: pa.Table) -> pa.Table:
    """The pairs that some row calls interacting, which must never be drawn as negatives."""
    return pairs.filter(pc.fill_null(pairs["label"], True))


def proteins_in(pairs: pa.Table) -> list[str]:
    return sorted({protein for end in ENDS for protein in pairs[end].unique().to_pylist()})


def without_proteins(pairs: pa.Table, proteins: Collection[str], reason: str) -> tuple[pa.Table, Omission]:
    unwanted = pa.array(list(proteins), pa.string())
    kept = pairs.filter(~(pc.field("protein_a").isin(unwanted) | pc.field("protein_b").isin(unwanted)))
    return kept, Omission("interactions", reason, "pairs", len(pairs) - len(kept), tuple(sorted(proteins)))


def numbered(pairs: pa.Table, proteins: Sequence[str]) -> Pairs:
    """The distinct pairs of two of `proteins`, as their places in it."""
    known = pa.array(proteins, pa.string())
    places = pa.table({end: pc.index_in(pairs[end], known) for end in ENDS}).drop_null()
    return distinct_pairs(np.column_stack([places[end].to_numpy() for end in ENDS]))


def named(pairs: Pairs, proteins: Sequence[str]) -> pa.Table:
    """The reverse of `numbered`."""
    ids = pa.array(proteins, pa.string())
    return pa.table({end: ids.take(pairs[:, column]) for column, end in enumerate(ENDS)})


def forbidden_pairs(proteins: Sequence[str], interactions: pa.Table, avoid: Mapping[str, pa.Table]) -> Pairs:
    """The pairs of `proteins` that are never negatives. `avoid` holds each avoid list under its name."""
    known = proteins_in(interactions)
    for name, pairs in avoid.items():
        listed = proteins_in(pairs)
        if set(listed).isdisjoint(known):
            raise InputError(
                f"{name} would avoid nothing: none of its ids ({few(listed, 3)}) is among the interactions' "
                f"({few(known, 3)}). Use the same kind of id in both, or leave out this --avoid."
            )
    lists = [possible_positives_of(interactions), *avoid.values()]
    return numbered(pa.concat_tables(pairs.select(ENDS) for pairs in lists), proteins)
