"""The report's figures, each as an SVG image. They hold no text of the user's."""

import base64
import io
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import ScalarFormatter

from ppiaudit.report.results import Results

WIDTH = 9.0
STYLE: Any = {
    "font.size": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10.5,
    "axes.titleweight": "bold",
    "legend.frameon": False,
    "figure.constrained_layout.wspace": 0.07,
    "svg.hashsalt": "ppiaudit",
}
# Okabe & Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
CONTROL_STYLES = {"degree": ("#222222", "--"), "degree-pair": ("#888888", ":")}
GUIDE: Any = {"color": "#c8c8c8", "linewidth": 1, "zorder": 0}


def image(draw: Callable[[Results], Figure], results: Results) -> str:
    """A data URL."""
    svg = io.BytesIO()
    with mpl.rc_context(STYLE):
        draw(results).savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()


def auc_by_protocol(results: Results) -> Figure:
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


def roc_curves(results: Results) -> Figure:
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


def degree_against_degree(results: Results) -> Figure:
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


def _panels(results: Results, *, height: float) -> tuple[Figure, Sequence[tuple[str, Axes]]]:
    """One panel per protocol, side by side."""
    protocols = results.distinct("negatives")
    figure = Figure(figsize=(min(WIDTH, 1.2 + 3.0 * len(protocols)), height), layout="constrained")
    row = figure.subplots(1, len(protocols), sharex=True, sharey=True, squeeze=False)[0]
    for protocol, axes in zip(protocols, row, strict=True):
        axes.set_title(protocol)
    return figure, list(zip(protocols, row, strict=True))


def _style(results: Results, model: str) -> tuple[str, str]:
    return CONTROL_STYLES.get(model) or (COLOURS[results.predictors.index(model) % len(COLOURS)], "-")
