"""Study files: named jobs of any kind, and where to run them, in TOML."""

import difflib
import hashlib
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, get_origin

from pydantic import BaseModel, ValidationError

from ppiaudit.errors import InputError
from ppiaudit.jobs.cluster import ClusterOptions, Slurm
from ppiaudit.jobs.job import Job
from ppiaudit.jobs.pairs import EvaluateJob, NegativesJob
from ppiaudit.jobs.residues import AssessJob, BuildJob

Model = TypeVar("Model", bound=BaseModel)
VERSION = 1
KINDS: dict[str, type[Job]] = {kind.subcommand: kind for kind in (EvaluateJob, NegativesJob, AssessJob, BuildJob)}
JOB_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,80}")  # it also names a folder


@dataclass(frozen=True)
class Study:
    path: Path
    sha256: str
    title: str
    jobs: Mapping[str, Job]
    cluster: ClusterOptions


def read_study(path: Path | str, *, base: Path | None = None) -> Study:
    """Every fault is reported at once. Relative paths start from `base`, by default the file's folder."""
    path = Path(path)
    try:
        document = tomllib.loads((content := path.read_bytes()).decode("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read as a study file: {error}.") from None
    base, faults = (
        base or path.parent,
        list(_unknown_keys(document, ("version", "title", "cluster", "jobs"), "the top")),
    )
    if document.get("version", VERSION) != VERSION:
        faults.append(f"its version is {document['version']!r}, and this ppiaudit reads {VERSION}. Upgrade ppiaudit")
    tables = document.get("jobs")
    if not isinstance(tables, dict) or not tables:
        faults.append("it has no jobs. Add a table such as [jobs.yeast]")
        tables = {}

    jobs = {}
    for name, table in tables.items():
        where = f"[jobs.{name}]"
        kind = table.get("kind") if isinstance(table, dict) else None
        if not JOB_NAME.fullmatch(name) or sum(name.lower() == other.lower() for other in tables) > 1:
            faults.append(f"{where}: name a job with letters, digits, '.', '_' and '-', unlike any other in any case")
        elif not isinstance(kind, str) or kind not in KINDS:
            faults.append(f"{where}: kind is {kind!r}.{_suggestion(str(kind), KINDS)} The kinds are {', '.join(KINDS)}")
        elif job := _validated(KINDS[kind], {k: v for k, v in table.items() if k != "kind"}, where, faults, name=name):
            jobs[name] = job.relative_to(base)

    settings = document.get("cluster", {})
    if isinstance(settings, dict) and "slurm" in settings:
        slurm = _validated(Slurm, settings["slurm"], "[cluster.slurm]", faults)
        settings = {**settings, "slurm": slurm and slurm.model_copy(update={"logs": (base / slurm.logs).absolute()})}
    cluster = _validated(ClusterOptions, settings, "[cluster]", faults)
    if faults or not cluster:
        raise InputError(f"{path}:" + "".join(f"\n  {fault}." for fault in faults).replace("?.", "?"))
    return Study(path, hashlib.sha256(content).hexdigest(), str(document.get("title", path.stem)), jobs, cluster)


def _validated(kind: type[Model], table: object, where: str, faults: list[str], **fixed: str) -> Model | None:
    """Keys may be spelt as on the command line, and a list of one as its item."""
    if not isinstance(table, dict):
        faults.append(f"{where} must be a table")
        return None
    values = {key.replace("-", "_"): value for key, value in table.items()}
    if len(values) < len(table):
        faults.append(f"{where} has a key twice, with '-' and with '_'. Keep one")
    known = [name for name in kind.model_fields if name not in fixed]
    faults += _unknown_keys(values, known, where)
    for name in known:
        if get_origin(kind.model_fields[name].annotation) is tuple and isinstance(values.get(name), str):
            values[name] = [values[name]]
    try:
        return kind(**{name: values[name] for name in known if name in values}, **fixed)
    except ValidationError as error:
        faults += [f"{where}: {describe(problem).replace('--', '')}" for problem in error.errors()]
        return None


def describe(problem: Any) -> str:
    """One of pydantic's errors, in terms of the command line's options."""
    if problem["type"] == "value_error":
        return str(problem["ctx"]["error"])
    option = f"--{str(problem['loc'][0]).replace('_', '-')}"
    if problem["type"] == "missing":
        return f"{option} is missing"
    return f"{option} is {problem['input']!r}: {problem['msg'].removeprefix('Input ')}"


def _unknown_keys(table: Iterable[str], known: Iterable[str], where: str) -> Iterator[str]:
    for key in table:
        if key not in known:
            hint = _suggestion(key, known) or f" The keys are {', '.join(known)}"
            yield f"{where} has the unknown key {key!r}.{hint}"


def _suggestion(word: str, known: Iterable[str]) -> str:
    return "".join(f" Did you mean {close!r}?" for close in difflib.get_close_matches(word.lower(), list(known), 1))
