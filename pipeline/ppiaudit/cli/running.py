"""From a command's arguments, which bear the names of its job's fields, to a finished run."""

from typing import Any, TypeVar

from ppiaudit.cli.progress import terminal_progress
from ppiaudit.jobs.job import Job

AnyJob = TypeVar("AnyJob", bound=Job)


def defaults_of(kind: type[Job]) -> dict[str, Any]:
    return {name: field.default for name, field in kind.model_fields.items()}


def job_from(kind: type[AnyJob], arguments: dict[str, Any]) -> AnyJob:
    return kind(**{name: arguments[name] for name in kind.model_fields if arguments.get(name) is not None})


def run_command(kind: type[Job], arguments: dict[str, Any]) -> None:
    job = job_from(kind, arguments)
    from ppiaudit.flows.runner import run

    where = {name: arguments[name] for name in ("workers", "scheduler", "wait", "store", "performance_report")}
    run(job, arguments["out"], progress=terminal_progress(), **where)
