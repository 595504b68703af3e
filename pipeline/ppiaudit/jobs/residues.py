"""The jobs on residues."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, PositiveInt, field_validator, model_validator

from ppiaudit.jobs.job import Distinct, Job
from ppiaudit.residues.tracks import PARTNERS, Partner


class AssessJob(Job):
    """`labels` are `[PARTNER=]FILE`, and `predictions` are `[NAME=]PATH`."""

    subcommand = "residues assess"

    labels: Distinct[str] = Field(min_length=1)
    predictions: Distinct[str] = ()
    target: Partner = "protein"
    single_complex_labels: Path | None = None
    threshold: float | None = Field(None, allow_inf_nan=False)
    resamples: int = Field(1000, ge=0, le=100_000)
    name: str = Field("assess", min_length=1)

    @field_validator("labels", "predictions", mode="before")
    @classmethod
    def _take_paths(cls, given: object) -> object:
        return [str(item) for item in given] if isinstance(given, list | tuple) else given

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

    structures: Distinct[Path] = Field(min_length=1)
    sequences: Path | None = None
    training: Distinct[Path] = ()
    additives: Path | None = None
    predicted: bool = False
    unobserved: Literal["unannotated", "non-binding"] = "unannotated"
    single_complex: bool = False
    keep_redundant: bool = False
    homology: Literal["auto", "mmseqs", "pyhmmer"] = "auto"
    homology_table: Path | None = None
    sample: PositiveInt | None = None
    name: str = Field("build", min_length=1)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.homology_table and self.homology != "auto":
            raise ValueError("--homology-table replaces the search that --homology chooses. Give only one")
        return self


def split_name(given: str) -> tuple[str | None, Path]:
    """`NAME=PATH` or `PATH`. A path that exists is never split, as it may hold a `=` itself."""
    name, equals, path = given.partition("=")
    return (
        (name.strip() or None, Path(path).expanduser()) if equals and not Path(given).exists() else (None, Path(given))
    )
