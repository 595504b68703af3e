"""What moved between two runs: inputs, options and measures."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any

from ppiaudit.errors import InputError
from ppiaudit.omissions import counted, few
from ppiaudit.report.results import Results

KEY = ("job", "model", "negatives", "stratum", "metric")
ROUNDING = 1e-9


@dataclass(frozen=True)
class Move:
    """A measure whose value differs. None is a value that is undefined or absent."""

    job: str
    model: str
    negatives: str | None
    stratum: str
    metric: str
    before: float | None
    after: float | None

    @property
    def size(self) -> float:
        """A measure that is lost has moved without limit, and one that is new has not moved."""
        if self.before is None or self.after is None:
            return 0 if self.before is None else float("inf")
        return abs(self.after - self.before)

    def cells(self) -> list[str]:
        values = ["–" if value is None else f"{value:.4f}" for value in (self.before, self.after)]
        if self.before is None or self.after is None:
            change = "new" if self.before is None else "lost"
        else:
            change = f"{self.after - self.before:+.4f}"
        return [self.job, self.model, self.negatives or "", self.stratum, self.metric, *values, change]


@dataclass(frozen=True)
class Changes:
    """`causes` say what differs in what went in. `moves` have AUCs first, and then the largest."""

    since: str
    causes: list[str]
    moves: list[Move]
    compared: list[str]
    """The metric of every measure that either run has."""

    def sentence(self) -> str:
        went_in = counted(len(self.causes), "changes") if self.causes else "no change"
        moved = f"{len(self.moves):,} of {counted(len(self.compared), 'measures')} moved"
        return f"Since the run of {self.since}: {went_in} to inputs, options or code, and {moved}."

    def beyond(self, tolerance: float, metrics: Collection[str] = ()) -> list[Move]:
        """The moves larger than `tolerance`, among `metrics` if any are given."""
        if unknown := set(metrics) - set(self.compared):
            raise InputError(
                f"Neither run has the metric {min(unknown)!r}. They have {few(dict.fromkeys(self.compared), 12)}."
            )
        return [move for move in self.moves if move.size > tolerance and (not metrics or move.metric in metrics)]


def compare(before: Results, after: Results) -> Changes:
    old, new = (
        {tuple(row[name] for name in KEY): row["value"] for row in run.summary.to_pylist()} for run in (before, after)
    )
    moves = [Move(*key, old.get(key), new.get(key)) for key in old | new]  # type: ignore[call-arg]
    moved = [move for move in moves if move.size > ROUNDING or (move.before is None and move.after is not None)]
    moved.sort(key=lambda move: (move.metric != "auc", -move.size))
    return Changes(
        before.manifest["started"],
        list(_causes(before.manifest, after.manifest)),
        moved,
        [move.metric for move in moves],
    )


def _causes(before: dict[str, Any], after: dict[str, Any]) -> Iterator[str]:
    old_jobs, new_jobs = (run.get("jobs") or {run["options"]["name"]: run} for run in (before, after))
    for name in old_jobs | new_jobs:
        if name not in old_jobs or name not in new_jobs:
            fate = "is new" if name in new_jobs else "failed" if name in after.get("failed", ()) else "is gone"
            yield f"{name}: the job {fate}"
            continue
        old, new = (_inputs(jobs[name]) for jobs in (old_jobs, new_jobs))
        for key in old | new:
            if key not in old or key not in new:
                yield f"{name}: {key[0]} {(old | new)[key]['path']} was {'added' if key in new else 'removed'}"
            elif old[key]["sha256"] != new[key]["sha256"]:
                sizes = f"from {old[key]['bytes']:,} to {new[key]['bytes']:,} bytes"
                yield f"{name}: {key[0]} {new[key]['path']} changed, {sizes}"
        roles = {role.replace(" ", "_").replace("-", "_") for role, _ in old | new}
        for option, value in new_jobs[name]["options"].items():
            if option not in roles and (earlier := old_jobs[name]["options"].get(option)) != value:
                yield f"{name}: {option} went from {earlier} to {value}"
    if before["versions"]["code"] != after["versions"]["code"]:
        yield "ppiaudit, or a library that it computes with, changed"


def _inputs(job: dict[str, Any]) -> dict[tuple[str, int], dict[str, Any]]:
    """By role and place in it, as a newer release of a file often has a new name."""
    places: defaultdict[str, Iterator[int]] = defaultdict(count)
    return {(entry["role"], next(places[entry["role"]])): entry for entry in job["inputs"]}
