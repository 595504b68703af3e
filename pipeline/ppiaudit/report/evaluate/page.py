"""What the report of a pair evaluation holds."""

from pathlib import Path

from ppiaudit.pairs.models import MODELS
from ppiaudit.report.evaluate import figures
from ppiaudit.report.evaluate.finding import cautions, finding
from ppiaudit.report.evaluate.results import PairResults
from ppiaudit.report.page import Page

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


def evaluation_page(results: PairResults) -> Page:
    protocols, strata = results.distinct("negatives"), results.distinct("stratum")

    def auc_table(stratum: str) -> list[list[str]]:
        rows = [
            [model, *(results.estimate(model, protocol, "auc", stratum).text(3) for protocol in protocols)]
            for model in results.distinct("model")
        ]
        return [["AUC" if stratum == "all" else f"AUC, {stratum}", *protocols], *rows]

    return Page(
        "evaluate.html",
        f"Pair evaluation of {Path(results.manifest['inputs'][0]['path']).name.rpartition('#')[2]}",
        finding(results),
        cautions(results),
        [auc_table(stratum) for stratum in strata],
        [figures.auc_by_protocol, figures.roc_curves, figures.degree_against_degree],
        {
            "descriptions": DESCRIPTIONS,
            "questions": QUESTIONS,
            "nulls": {stratum: text for stratum, text in NULLS.items() if stratum in strata},
            "metrics": METRICS,
        },
    )
