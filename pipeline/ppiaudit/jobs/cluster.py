"""Where a run's work is done."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, model_validator

PATIENCE, SLURM_PATIENCE = 120, 3600  # seconds


class Slurm(BaseModel):
    """`jobs` Slurm jobs, each with `memory` and a worker on each of its `cores`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    jobs: PositiveInt = 1
    cores: PositiveInt = 1
    memory: str = Field(pattern=r"^\d+(\.\d+)? ?[MGT]i?B$")
    walltime: str = "04:00:00"
    queue: str | None = None
    account: str | None = None
    interface: str | None = None
    host: str | None = None
    directives: tuple[str, ...] = ()
    prologue: tuple[str, ...] = ()
    logs: Path = Path("slurm-logs")

    @model_validator(mode="after")
    def _check_address(self) -> Self:
        if bool(self.interface) == bool(self.host):
            raise ValueError("give one of interface (such as ib0) and host: where the nodes reach this machine")
        return self


class ClusterOptions(BaseModel):
    """With none of `workers`, `scheduler` and `slurm`, a local worker per core."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    workers: PositiveInt | None = None
    scheduler: str | None = None
    slurm: Slurm | None = None
    wait: PositiveInt | None = None

    @model_validator(mode="after")
    def _check_one_place(self) -> Self:
        if sum(map(bool, (self.workers, self.scheduler, self.slurm))) > 1:
            raise ValueError("--workers starts a local cluster, and --scheduler or slurm uses another. Give only one")
        return self

    @property
    def is_local(self) -> bool:
        return not (self.scheduler or self.slurm)

    @property
    def patience(self) -> int:
        """The seconds for which a run may have no worker."""
        return self.wait or (SLURM_PATIENCE if self.slurm else PATIENCE)
