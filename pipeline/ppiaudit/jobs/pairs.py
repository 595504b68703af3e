"""The jobs on pairs."""

import difflib
from typing import Literal, Self

from pydantic import Field, PositiveInt, field_validator, model_validator

from ppiaudit.jobs.job import Distinct, Job
from ppiaudit.jobs.locations import Location
from ppiaudit.pairs.controls import CONTROLS
from ppiaudit.pairs.models import MODELS
from ppiaudit.pairs.nulls import Null
from ppiaudit.pairs.samples import Method
from ppiaudit.proteins.domains import DomainWeight


class PairJob(Job):
    """What every job that draws negatives has."""

    positional = "interactions"

    interactions: Location
    avoid: Distinct[Location] = ()
    folds: int = Field(10, ge=2, le=1000)
    ratio: float = Field(1.0, gt=0, allow_inf_nan=False)


class NegativesJob(PairJob):
    subcommand = "pairs negatives"
    location_fields = ("interactions", "avoid")

    method: Method = "balanced"
    name: str = Field("negatives", min_length=1)

    @model_validator(mode="after")
    def _check_ratio(self) -> Self:
        if self.ratio != 1 and self.method != "uniform":
            raise ValueError(f"--ratio needs --method uniform: {self.method} draws one negative per positive")
        return self


class EvaluateJob(PairJob):
    subcommand = "pairs evaluate"
    location_fields = ("interactions", "sequences", "domains", "avoid")

    sequences: Location
    domains: Location | None = None
    domain_weight: DomainWeight = "count"
    model: Distinct[str] = ("tppk",)
    negatives: Distinct[Method] = Field(("simple", "balanced", "fold-balanced"), min_length=1)
    null: Distinct[Null] = ()
    repeats: PositiveInt = 1
    subsets: PositiveInt | None = None
    subset_proteins: PositiveInt | None = None
    subset_pairs: PositiveInt | None = None
    solver: Literal["compiled", "svc"] = "compiled"
    max_passes: PositiveInt = 1000
    name: str = Field("evaluate", min_length=1)

    @field_validator("model")
    @classmethod
    def _check_models(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        known = [*MODELS, *CONTROLS]
        for name in names:
            if name not in known:
                hint = "".join(f" Did you mean {close}?" for close in difflib.get_close_matches(name.lower(), known, 1))
                raise ValueError(f"there is no model {name!r}.{hint} The models are {', '.join(known)}")
        return names

    @model_validator(mode="after")
    def _check_combinations(self) -> Self:
        sizes = (self.subset_proteins is not None) + (self.subset_pairs is not None)
        if self.subsets and sizes != 1:
            raise ValueError("--subsets needs one of --subset-proteins and --subset-pairs")
        if sizes and not self.subsets:
            raise ValueError("a subset size needs --subsets, the number of subsets to draw")
        if self.needs_domains and not self.domains:
            raise ValueError("--model pfam needs --domains: a table of proteins and domains, or a Pfam .hmm library")
        if self.ratio != 1 and "uniform" not in self.negatives:
            raise ValueError("--ratio needs --negatives uniform: the others draw one negative per positive")
        return self

    @property
    def svm_models(self) -> list[str]:
        return [name for name in self.model if name in MODELS]

    @property
    def needs_domains(self) -> bool:
        return any(MODELS[name].features is None for name in self.svm_models)
