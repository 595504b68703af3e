"""What the report of a residue assessment holds."""

from ppiaudit.report.assess import figures
from ppiaudit.report.assess.finding import cautions, finding, on_confusion
from ppiaudit.report.assess.results import PARTNER_WORDS, ResidueResults
from ppiaudit.report.page import Page
from ppiaudit.residues.predictions import RANDOM

CALL_METRICS = {
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "precision": "Precision",
    "accuracy": "Accuracy",
    "f1": "F1",
    "mcc": "MCC",
    "cpr": "CPR",
    "opr": "OPR",
}
SCORE_METRICS = {"auc": "AUC", "ap": "AP", "aulc_ratio": "AULCratio", "aucc": "AUCC", "auoc": "AUOC"}


def assessment_page(results: ResidueResults) -> Page:
    titles, shown = CALL_METRICS | SCORE_METRICS, ("auc", "mcc", "sensitivity", "cpr", "opr", "aucc")
    rows = [[model, *(results.measure(model, metric).point(3) for metric in shown)] for model in results.models]
    return Page(
        "assess.html",
        f"Prediction of residues that bind {PARTNER_WORDS[results.target]}",
        finding(results),
        cautions(results),
        [[["", *(titles[metric] for metric in shown)], *rows]],
        [
            figures.roc_and_precision,
            figures.cross_and_over_prediction,
            figures.rates_per_partner,
            figures.areas_per_partner,
            figures.binders_and_non_binders,
            figures.auc_per_data_set,
            figures.false_positives_by_distance,
        ],
        {
            "call_metrics": CALL_METRICS,
            "score_metrics": SCORE_METRICS,
            "confusion": {model: on_confusion(results, model) for model in results.predictors},
            "leader": results.ranked()[1][0] if len(results.predictors) > 1 else RANDOM,
            "partner_words": PARTNER_WORDS,
        },
    )
