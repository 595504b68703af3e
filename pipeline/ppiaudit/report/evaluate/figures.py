"""The figures of a pair evaluation."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import ScalarFormatter

from ppiaudit.report.drawing import COLOURS, GUIDE, WIDTH
from ppiaudit.report.evaluate.results import PairResults

CONTROL_STYLES = {"degree": ("#222222", "--"), "degree-pair": ("#888888", ":")}


def auc_by_protocol(results: PairResults) -> Figure:
    models = results.distinct("model")
    figure, panels = _panels(results, height=1.0 + 0.32 * len(models))
    for protocol, axes in panels:
        axes.axvline(0.5, **{**GUIDE, "color": "#999999"})
        for row, model in enumerate(models):
            auc, colour = results.estimate(model, protocol), _style(results, model)[0]
            assert auc.value is not None
            axes.barh(row, auc.value - 0.5, left=0.5, height=0.6, color=colour, alpha=0.75)
            if auc.low is not None and auc.high is not None:
                axes.plot([auc.low, auc.high], [row, row], color="black", linewidth=1, marker="|")
            # The label goes on the side of 0.5 that the bar leaves free.
            lean = -1 if auc.value >= 0.5 else 1
            ends = [0.5, auc.low or 0.5, auc.high or 0.5]
            place = min(ends) if lean < 0 else max(ends)
            axes.text(place + 0.025 * lean, row, f"{auc.value:.2f}", ha="right" if lean < 0 else "left", va="center")
        axes.set(xlim=(0, 1), ylim=(len(models) - 0.4, -0.6), xlabel="AUC", xticks=[0, 0.25, 0.5, 0.75, 1])
        axes.set_yticks(range(len(models)), models)
        axes.xaxis.set_major_formatter("{x:g}")
        axes.tick_params(axis="y", length=0)
        axes.spines["left"].set_visible(False)
    return figure


def roc_curves(results: PairResults) -> Figure:
    figure, panels = _panels(results, height=3.6)
    for protocol, axes in panels:
        axes.plot([0, 1], [0, 1], **GUIDE)
        for model in results.distinct("model"):
            fpr, tpr = results.mean_roc(model, protocol)
            colour, dashes = _style(results, model)
            axes.plot([0, *fpr], [0, *tpr], color=colour, linestyle=dashes, linewidth=1.6, label=model)
        axes.set(xlim=(-0.01, 1.01), ylim=(-0.01, 1.01), xlabel="False-positive rate", aspect="equal")
    panels[0][1].set_ylabel("True-positive rate")
    figure.legend(*panels[0][1].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure


def degree_against_degree(results: PairResults) -> Figure:
    figure, panels = _panels(results, height=3.3)
    counts = {protocol: results.degree_counts(protocol) for protocol, _ in panels}
    top = 1.5 * max(max(degrees) for count in counts.values() for degrees in count)
    for protocol, axes in panels:
        positive, negative = np.array(list(counts[protocol])).T
        sizes = 8 + 3 * np.sqrt(list(counts[protocol].values()))
        axes.plot([0, top], [0, top], **GUIDE)
        axes.scatter(positive, negative, s=sizes, color=COLOURS[0], alpha=0.45, linewidths=0)
        for axis, set_scale in ((axes.xaxis, axes.set_xscale), (axes.yaxis, axes.set_yscale)):
            set_scale("symlog", linthresh=1, linscale=0.3)
            axis.set_major_formatter(ScalarFormatter())
        axes.set(xlim=(-0.4, top), ylim=(-0.4, top), xlabel="Degree in positives", box_aspect=1)
    panels[0][1].set_ylabel("Degree in negatives")
    return figure


def _panels(results: PairResults, *, height: float) -> tuple[Figure, Sequence[tuple[str, Axes]]]:
    """One panel per protocol, side by side."""
    protocols = results.distinct("negatives")
    figure = Figure(figsize=(min(WIDTH, 1.2 + 3.0 * len(protocols)), height))
    row = figure.subplots(1, len(protocols), sharex=True, sharey=True, squeeze=False)[0]
    for protocol, axes in zip(protocols, row, strict=True):
        axes.set_title(protocol)
    return figure, list(zip(protocols, row, strict=True))


def _style(results: PairResults, model: str) -> tuple[str, str]:
    return CONTROL_STYLES.get(model) or (COLOURS[results.predictors.index(model) % len(COLOURS)], "-")
