"""The report: one HTML file that needs nothing else."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from ppiaudit.omissions import counted
from ppiaudit.pairs.models import MODELS
from ppiaudit.report import figures
from ppiaudit.report.finding import cautions, finding
from ppiaudit.report.results import Results

REPORT = "report.html"

DESCRIPTIONS = {
    **{name: model.description for name, model in MODELS.items()},
    "degree": "control: positive minus negative degree",
    "degree-pair": "control: learns from the two degrees",
}
QUESTIONS = {
    "simple": "Each protein in turn gets a random partner. Hubs are far more often positive than negative, so this "
    "mostly asks whether a model can recognise them.",
    "uniform": "Any allowed pair is as likely as any other, as in a screen. Recognising hubs counts towards the score.",
    "balanced": "Each protein is as often negative as positive, and folds are cut afterwards (Yu et al. 2010). "
    "Holding out a positive leaves its proteins with spare negatives in training, which can push scores too low.",
    "fold-balanced": "Each protein is as often negative as positive in every fold. This asks whether a model knows "
    "anything beyond which proteins are hubs.",
}
NULLS = {
    "null-rewired": "Network rewired at random, keeping every degree",
    "null-permuted": "Sequences and domains dealt out to the proteins at random",
}
METRICS = {
    "ap": "AP",
    "roc_0.5pct": "ROC 0.5%",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "precision": "Precision",
    "mcc": "MCC",
}


def write_report(folder: Path, results: Results) -> None:
    environment = Environment(
        loader=PackageLoader("ppiaudit.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["counted"] = counted
    drawings = (figures.auc_by_protocol, figures.roc_curves, figures.degree_against_degree)
    page = environment.get_template("evaluate.html").render(
        results=results,
        manifest=results.manifest,
        options=results.manifest["options"],
        network_name=Path(results.manifest["options"]["interactions"]).name,
        finding=finding(results),
        cautions=cautions(results),
        images={draw.__name__: figures.image(draw, results) for draw in drawings},
        descriptions=DESCRIPTIONS,
        questions=QUESTIONS,
        nulls={stratum: text for stratum, text in NULLS.items() if stratum in results.distinct("stratum")},
        metrics=METRICS,
    )
    (folder / REPORT).write_text(page, encoding="utf-8")
