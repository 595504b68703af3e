"""What an assessment found, in plain sentences computed from the numbers."""

from ppiaudit.omissions import counted
from ppiaudit.report.assess.results import PARTNER_WORDS, ResidueResults
from ppiaudit.report.results import Estimate
from ppiaudit.residues.predictions import RANDOM


def finding(results: ResidueResults) -> list[str]:
    if not results.predictors:
        return ["No predictions were given, so only the random control was measured."]
    sentences = [_on_ranking(results)]
    if not results.other_partners:
        return [
            *sentences,
            "Cross-prediction was not measured: no residue is labelled as binding another partner alone.",
        ]
    confused = [model for model in results.predictors if _partners_by_verdict(results, model)["confused"]]
    if confused:
        verb, target = "mistakes" if len(confused) == 1 else "mistake", PARTNER_WORDS[results.target]
        sentences.append(f"{_listed(confused)} {verb} residues that bind other partners for those that bind {target}.")
    elif results.measure(RANDOM, "cpr_minus_opr").interval:
        sentences.append(
            "No predictor clearly calls residues that bind other partners more often than non-binding ones."
        )
    else:
        sentences.append("Cross-prediction has no interval to judge it by.")
    return sentences


def cautions(results: ResidueResults) -> list[str]:
    notes = []
    if partial := [model for model in results.predictors if results.measure(model, "coverage").value != 1]:
        common = counted(results.manifest["benchmark"]["proteins"], "proteins")
        notes.append(
            f"Not every protein has a prediction from {_listed(partial)}. All are compared on the {common} in common."
        )
    for model in results.predictors:
        if (auc := results.measure(model, "auc")).high is not None and auc.high < 0.45:
            notes.append(f"{model} is clearly worse than chance. Check that its higher scores mean binding.")
    return notes


def on_confusion(results: ResidueResults, model: str) -> str:
    """What `model` confuses with its target."""
    sensitivity, opr = (_percent(results.measure(model, metric)) for metric in ("sensitivity", "opr"))
    target = PARTNER_WORDS[results.target]
    rates = f"calls {sensitivity} of the residues that bind {target} and {opr} of the non-binding ones"
    lead = results.measure(model, f"{'auc' if results.has_scores(model) else 'mcc'}_minus:{RANDOM}")
    if lead.interval and not _is_above_zero(lead):
        rates += ", and is not clearly better than chance"
    if not results.other_partners:
        return f"{rates}. What it confuses with its target was not measured."

    def with_rates(partners: list[str]) -> str:
        return _listed(
            [f"{PARTNER_WORDS[name]} ({_percent(results.measure(model, 'cpr', name))})" for name in partners]
        )

    verdicts = _partners_by_verdict(results, model)
    wording = {
        "confused": "it confuses its target with residues that bind {}",
        "apart": "it tells its target from residues that bind {}",
        "open": "it is open whether it confuses its target with residues that bind {}",
    }
    return (
        f"{rates}; "
        + "; ".join(wording[key].format(with_rates(names)) for key, names in verdicts.items() if names)
        + "."
    )


def _partners_by_verdict(results: ResidueResults, model: str) -> dict[str, list[str]]:
    verdicts: dict[str, list[str]] = {"confused": [], "apart": [], "open": []}
    for partner in results.other_partners:
        below_target = results.measure(model, "cpr_minus_sensitivity", partner).high
        if _is_above_zero(results.measure(model, "cpr_minus_opr", partner)):
            verdicts["confused"].append(partner)
        else:
            verdicts["apart" if below_target is not None and below_target < 0 else "open"].append(partner)
    return verdicts


def _on_ranking(results: ResidueResults) -> str:
    metric, (best, *rest) = results.ranked()
    opening = f"{best} has {'the highest' if rest else 'an'} {metric.upper()}{',' if rest else ' of'} "
    opening += results.measure(best, metric).text()
    rival, rival_name = (rest[0], rest[0]) if rest else (RANDOM, "the random control")
    lead = results.measure(best, f"{metric}_minus:{rival}")
    if not lead.interval:
        return f"{opening}, with no interval to judge it by."
    verdict = "clearly" if _is_above_zero(lead) else "but is not clearly"
    return f"{opening}, {verdict} ahead of {rival_name} ({results.measure(rival, metric).point()})."


def _is_above_zero(estimate: Estimate) -> bool:
    return estimate.low is not None and estimate.low > 0


def _percent(estimate: Estimate) -> str:
    return "none" if estimate.value is None else f"{estimate.value:.{1 if estimate.value < 0.1 else 0}%}"


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
