"""What a run writes once its jobs are done: manifests, the report and, for a study, the joint tables."""

import json
import platform
import shlex
from collections.abc import Mapping
from dataclasses import asdict, replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import ppiaudit
from ppiaudit.errors import DamagedFile, InputError
from ppiaudit.flows.executor import JobRun
from ppiaudit.flows.flow import Inputs
from ppiaudit.flows.summary import write_summary
from ppiaudit.jobs.job import Job
from ppiaudit.jobs.locations import without_secrets
from ppiaudit.jobs.study import Study
from ppiaudit.report.changes import compare
from ppiaudit.report.page import Page, write_report
from ppiaudit.report.results import Results
from ppiaudit.report.study import study_page
from ppiaudit.store.keys import NUMERICAL_LIBRARIES, code_version
from ppiaudit.store.results import NewRun, write_manifest
from ppiaudit.store.tables import read_omissions, write_omissions


def job_manifest(
    job: Job, run: JobRun, inputs: Inputs, folder: Path, *, started: str, out: Path | None
) -> dict[str, Any]:
    """Empty for a job that did not finish. One in a study has no `out`, and so no command of its own."""
    if run.result is None:
        return {}
    given = {"command": out and job.command(out), "options": job.model_dump(mode="json"), "inputs": inputs.listed}
    return {
        "kind": job.subcommand,
        "started": started,
        **json.loads(without_secrets(json.dumps(given))),
        **run.result,
        "left_out": [asdict(omission) for omission in read_omissions(folder)],
        "stages": run.stages,
        "versions": _versions(),
    }


def finish_study(
    run: NewRun,
    study: Study,
    jobs: Mapping[str, Results],
    pages: Mapping[str, Page],
    failed: Mapping[str, Exception],
    *,
    started: str,
) -> tuple[Results, Page]:
    for name, results in jobs.items():
        _write_manifest(run.folder / "jobs" / name, results, pages[name])
    write_summary(run.folder, "", (row for results in jobs.values() for row in results.summary.to_pylist()))
    omissions = (replace(o, source=f"{name}: {o.source}") for name, results in jobs.items() for o in results.omissions)
    write_omissions(run.folder, omissions)
    messages = {name: without_secrets(str(error)) for name, error in failed.items()}
    manifest = {
        "kind": "run",
        "command": shlex.join(["ppiaudit", "run", str(study.path), "--out", str(run.out)]),
        "started": started,
        "inputs": [{"role": "study", "path": str(study.path), "sha256": study.sha256}],
        "jobs": {name: results.manifest for name, results in jobs.items()},
        "failed": messages,
        "versions": _versions(),
    }
    whole = Results(run.folder, manifest)
    return whole, finish(
        run, whole, study_page(study.title, {name: (jobs[name], pages[name]) for name in jobs}, messages)
    )


def finish(run: NewRun, results: Results, page: Page) -> Page:
    """Write the report and the manifest, with what has moved since the run before."""
    try:
        page = replace(page, changes=compare(Results(run.previous), results) if run.previous else None)
    except (DamagedFile, InputError) as error:
        page = replace(page, cautions=[*page.cautions, f"This run could not be compared with the one before: {error}"])
    write_report(run.folder, results, page)
    _write_manifest(run.folder, results, page)
    return page


def _write_manifest(folder: Path, results: Results, page: Page) -> None:
    write_manifest(folder, {**results.manifest, "finding": page.finding, "cautions": page.cautions})


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _versions() -> dict[str, str]:
    libraries = {name: version(name) for name in (*NUMERICAL_LIBRARIES, "dask", "distributed")}
    return {"ppiaudit": ppiaudit.__version__, "code": code_version(), "python": platform.python_version(), **libraries}
