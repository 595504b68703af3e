"""The jobs on residues."""

from typing import Literal, Self

from pydantic import Field, PositiveInt, model_validator

from ppiaudit.jobs.job import Distinct, Job
from ppiaudit.jobs.locations import Location, split_name
from ppiaudit.residues.tracks import PARTNERS, Partner


class AssessJob(Job):
    """`labels` are `[PARTNER=]FILE`, and `predictions` are `[NAME=]PATH`."""

    subcommand = "residues assess"
    location_fields = ("labels", "predictions", "single_complex_labels")
    named_fields = ("labels", "predictions")

    labels: Distinct[Location] = Field(min_length=1)
    predictions: Distinct[Location] = ()
    target: Partner = "protein"
    single_complex_labels: Location | None = None
    threshold: float | None = Field(None, allow_inf_nan=False)
    resamples: int = Field(1000, ge=0, le=100_000)
    name: str = Field("assess", min_length=1)

    @model_validator(mode="after")
    def _check(self) -> Self:
        for partner, _ in map(split_name, self.labels):
            if partner and partner.lower() not in PARTNERS:
                raise ValueError(f"--labels names the partner {partner!r}. The partners are {', '.join(PARTNERS)}")
        if 0 < self.resamples < 100:
            raise ValueError("--resamples under 100 gives no usable 95% interval. Give more, or 0 for none")
        return self


class BuildJob(Job):
    subcommand = "residues build"
    positional = "structures"
    location_fields = ("structures", "sequences", "training", "additives", "homology_table")

    structures: Distinct[Location] = Field(min_length=1)
    sequences: Location | None = None
    training: Distinct[Location] = ()
    additives: Location | None = None
    predicted: bool = False
    unobserved: Literal["unannotated", "non-binding"] = "unannotated"
    single_complex: bool = False
    keep_redundant: bool = False
    homology: Literal["auto", "mmseqs", "pyhmmer"] = "auto"
    homology_table: Location | None = None
    sample: PositiveInt | None = None
    name: str = Field("build", min_length=1)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.homology_table and self.homology != "auto":
            raise ValueError("--homology-table replaces the search that --homology chooses. Give only one")
        return self
