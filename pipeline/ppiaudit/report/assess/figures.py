"""The figures of a residue assessment."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ppiaudit.report.assess.results import PARTNER_WORDS, ResidueResults
from ppiaudit.report.drawing import COLOURS, GUIDE, WIDTH
from ppiaudit.residues.assessment import DISTANCES
from ppiaudit.residues.predictions import RANDOM

LONGEST_NAME = 28
Series = Mapping[str, tuple[str, str]]
"""By its name in the legend, a (metric, stratum)."""


def roc_and_precision(results: ResidueResults) -> Figure:
    panels = [
        ("roc", "ROC", "False-positive rate", "Sensitivity"),
        ("precision-recall", "Precision and recall", "Sensitivity", "Precision"),
    ]
    return _curves(results, panels)


def cross_and_over_prediction(results: ResidueResults) -> Figure:
    panels = [
        ("cpr", "Residues that bind other partners", "Sensitivity", "CPR"),
        ("opr", "Non-binding residues", "Sensitivity", "OPR"),
    ]
    return _curves(results, panels)


def rates_per_partner(results: ResidueResults) -> Figure:
    series = {f"bind {PARTNER_WORDS[results.target]} (sensitivity)": ("sensitivity", "all")}
    series |= {f"bind {PARTNER_WORDS[name]} (CPR)": ("cpr", name) for name in results.other_partners}
    return _bars(results, series | {"non-binding (OPR)": ("opr", "all")}, "Share of residues called")


def areas_per_partner(results: ResidueResults) -> Figure:
    series = {f"bind {PARTNER_WORDS[name]} (AUCC)": ("aucc", name) for name in results.other_partners}
    series["non-binding (AUOC)"] = ("auoc", "all")
    return _bars(results, series, "Area: 0 is ideal and 0.5 is chance", origin=0.5, first_colour=1)


def binders_and_non_binders(results: ResidueResults) -> Figure:
    series = {"proteins that bind the target": ("fpr", "binders"), "proteins that do not": ("fpr", "non-binders")}
    return _bars(results, series, "False-positive rate")


def auc_per_data_set(results: ResidueResults) -> Figure:
    series = {"all proteins": ("auc", "all"), "binders only": ("auc", "binders")}
    if "single-complex" in results.distinct("stratum"):
        series["binders, labelled from one complex"] = ("auc", "single-complex")
    return _bars(results, series, "AUC", origin=0.5)


def false_positives_by_distance(results: ResidueResults) -> Figure:
    figure = Figure(figsize=(WIDTH, 3.4))
    axes = figure.subplots()
    for model in results.models:
        rates = [results.measure(model, "fpr", stratum).value for stratum in DISTANCES]
        axes.plot(
            [math.nan if rate is None else rate for rate in rates], marker="o", markersize=3.5, **_line(results, model)
        )
    axes.set_xticks(range(len(DISTANCES)), [name.removeprefix("distance-").replace("-", "–") for name in DISTANCES])
    axes.set(xlabel="Residues from the nearest one that binds the target", ylabel="False-positive rate", ylim=(0, None))
    _legend(figure, results, results.models)
    return figure


def _curves(results: ResidueResults, panels: Sequence[tuple[str, str, str, str]]) -> Figure:
    figure = Figure(figsize=(WIDTH, 3.7))
    scored = [model for model in results.models if results.has_scores(model)]
    for axes, (name, title, x_label, y_label) in zip(figure.subplots(1, 2), panels, strict=True):
        for model in scored:
            axes.plot(*results.curve(model, name), **_line(results, model))
        if not len(results.curve(RANDOM, name)[0]):
            axes.text(0.5, 0.5, "not measured", ha="center", color="#57606a")
        axes.set(title=title, xlabel=x_label, ylabel=y_label, xlim=(0, 1), ylim=(0, 1.01), box_aspect=1)
    _legend(figure, results, scored)
    return figure


def _bars(results: ResidueResults, series: Series, label: str, *, origin: float = 0, first_colour: int = 0) -> Figure:
    """A group of bars per predictor, with 95% intervals."""
    models = [model for model in results.models if not origin or results.has_scores(model)]
    figure = Figure(figsize=(WIDTH, 0.8 + len(models) * (0.12 + 0.12 * len(series))))
    axes: Axes = figure.subplots()
    thickness, handles = 0.8 / len(series), []
    for number, (metric, stratum) in enumerate(series.values()):
        colour = "#9a9a9a" if metric in ("opr", "auoc") else COLOURS[(first_colour + number) % len(COLOURS)]
        handles.append(Line2D([], [], color=colour, linewidth=7))
        for row, model in enumerate(models):
            estimate, place = results.measure(model, metric, stratum), row - 0.4 + thickness * (number + 0.5)
            if estimate.value is not None:
                axes.barh(place, estimate.value - origin, thickness, left=origin, color=colour)
            if estimate.low is not None and estimate.high is not None:
                axes.plot([estimate.low, estimate.high], [place, place], color="black", linewidth=0.8)
    axes.axvline(origin, **{**GUIDE, "color": "#777777"})
    axes.set_yticks(range(len(models)), map(_short, models))
    axes.set(xlabel=label, ylim=(len(models) - 0.5, -0.5))
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    figure.legend(handles, list(series), loc="outside right upper")
    return figure


def _line(results: ResidueResults, model: str) -> dict[str, Any]:
    if model == RANDOM:
        return {"color": "#888888", "linestyle": ":", "linewidth": 1.3}
    round_, colour = divmod(results.predictors.index(model), len(COLOURS))
    return {"color": COLOURS[colour], "linestyle": ("-", "--", "-.")[round_ % 3], "linewidth": 1.5}


def _legend(figure: Figure, results: ResidueResults, models: list[str]) -> None:
    handles = [Line2D([], [], **_line(results, model)) for model in models]
    figure.legend(handles, [_short(model) for model in models], loc="outside right upper")


def _short(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME // 2]}…{name[-LONGEST_NAME // 2 :]}"
