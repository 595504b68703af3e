"""The finding, in two or three plain sentences computed from the numbers."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ppiaudit.omissions import counted, few
from ppiaudit.report.evaluate.results import PairResults
from ppiaudit.report.results import where

NOTABLE_AUC = 0.02
STANDARD_ERRORS = 3  # generous, because folds share their training pairs
HUB_BIAS = 0.05
NOTABLE_LOSS = 0.05


def finding(results: PairResults) -> list[str]:
    protocols = results.distinct("negatives")
    unbalanced = next((name for name in ("simple", "uniform") if name in protocols), None)
    headline = next(name for name in ("fold-balanced", "balanced", unbalanced) if name in protocols)
    best = max(results.predictors, key=lambda model: results.fold_aucs(model, headline).mean(), default=None)
    sentences = []
    if unbalanced:
        sentences.append(_on_inflation(results, best, unbalanced))
    if headline == "fold-balanced":
        sentences.append(_on_signal(results, best))
    if "balanced" in protocols:
        sentences.append(_on_reverse_leak(results, best))
    if headline != "fold-balanced":
        sentences.append("To learn how much signal there is beyond hubs, add --negatives fold-balanced.")
    return sentences


def cautions(results: PairResults) -> list[str]:
    return [*_on_losses(results), *_on_convergence(results)]


def _on_losses(results: PairResults) -> Iterator[str]:
    lost = [o for o in results.omissions if o.source == "interactions" and o.reason.startswith("a protein has")]
    given = results.manifest["network"]["interactions"] + sum(omission.count for omission in lost)
    for omission in lost:
        if omission.count > NOTABLE_LOSS * given:
            yield f"{omission.count / given:.0%} of the interactions were left out because {omission.reason}."
    unmatched = [o for o in results.omissions if o.source.startswith(("network", "subset")) and o.unit == "pairs"]
    if worst := max(unmatched, key=lambda omission: omission.count, default=None):
        kept = len(where(results.first_pairs, label=1)) / len(results.distinct("negatives"))
        if worst.count > NOTABLE_LOSS * (worst.count + kept):
            yield (
                f"Balancing cost {counted(worst.count, 'positives')} ({worst.source}), chiefly of "
                f"{few(worst.names[:3])}. So the figures are for a network with smaller hubs than the one given."
            )


def _on_convergence(results: PairResults) -> list[str]:
    return [
        f"The solver did not converge in {counted(row['folds'], 'folds')} of {row['model']} under {row['negatives']} "
        f"negatives{'' if row['stratum'] == 'all' else ' (' + row['stratum'] + ')'}, so those figures are not exact. "
        "Raise --max-passes."
        for row in results.not_converged()
    ]


def _on_inflation(results: PairResults, model: str | None, protocol: str) -> str:
    degree = results.fold_aucs("degree", protocol).mean()
    control = "the degree control, which never sees a sequence,"
    is_inflated = degree > 0.5 + HUB_BIAS
    verdict = "this test rewards knowing the hubs" if is_inflated else "knowing the hubs earns little on this test"
    if not model:
        return f"With {protocol} negatives {control} scores an AUC of {degree:.2f}: {verdict}."
    auc = results.fold_aucs(model, protocol).mean()
    return (
        f"With {protocol} negatives {model} scores an AUC of {auc:.2f}, and {control} scores {degree:.2f}: {verdict}."
    )


def _on_signal(results: PairResults, model: str | None) -> str:
    opening = "With fold-balanced negatives, where being a hub says nothing,"
    degree_pair = results.fold_aucs("degree-pair", "fold-balanced")
    if not model:
        return f"{opening} the degree-pair control scores an AUC of {degree_pair.mean():.2f}."
    aucs = results.fold_aucs(model, "fold-balanced")
    if not _is_clearly_positive(aucs - 0.5, results):
        verdict = "it shows no clear signal beyond hubs"
    elif not _is_clearly_positive(aucs - degree_pair, results):
        verdict = (
            f"that is above chance, but not clearly above the {degree_pair.mean():.2f} that the degree-pair "
            "control gets from the two proteins' degrees alone"
        )
    else:
        verdict = f"it has signal beyond hubs (the degree-pair control scores {degree_pair.mean():.2f})"
    subject = f"the best model, {model}," if len(results.predictors) > 1 else model
    return f"{opening} {subject} scores an AUC of {aucs.mean():.2f}: {verdict}."


def _on_reverse_leak(results: PairResults, model: str | None) -> str:
    degree = results.fold_aucs("degree", "balanced").mean()
    subject = "Yu et al.'s balanced negatives"
    if model:
        subject += f" give {model} {results.fold_aucs(model, 'balanced').mean():.2f}"
    if degree < 0.5 - HUB_BIAS:
        subject += ", but they" if model else ""
        return f"{subject} penalise knowing the hubs: the degree control falls to {degree:.2f}."
    return f"{subject}{', and' if model else ''} give the degree control {degree:.2f}."


def _is_clearly_positive(differences: NDArray[np.float64], results: PairResults) -> bool:
    # Repeats and subsets reuse the same interactions, so they count as no more evidence than one set of folds.
    standard_error = differences.std(ddof=1) / np.sqrt(results.manifest["options"]["folds"])
    return bool(differences.mean() > max(NOTABLE_AUC, STANDARD_ERRORS * standard_error))
