"""Runs a job of any kind into a result folder."""

import platform
from dataclasses import asdict
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import ppiaudit
from ppiaudit.errors import InputError
from ppiaudit.flows.cluster import Cluster
from ppiaudit.flows.flow import Flow, Inputs
from ppiaudit.flows.graph import Graph
from ppiaudit.flows.pairs.evaluate import EVALUATE
from ppiaudit.flows.progress import Progress
from ppiaudit.flows.residues.assess import ASSESS
from ppiaudit.flows.residues.build import BUILD
from ppiaudit.flows.summary import SUMMARY_TSV
from ppiaudit.jobs.job import Job
from ppiaudit.jobs.pairs import EvaluateJob
from ppiaudit.jobs.residues import AssessJob, BuildJob
from ppiaudit.report.page import REPORT, write_report
from ppiaudit.store import schemas
from ppiaudit.store.keys import NUMERICAL_LIBRARIES, code_version
from ppiaudit.store.results import MANIFEST, new_run, write_manifest
from ppiaudit.store.tables import read_omissions

FLOWS: dict[type[Job], Flow] = {EvaluateJob: EVALUATE, AssessJob: ASSESS, BuildJob: BUILD}
COMMON_FILES = (schemas.SUMMARY.file_name, SUMMARY_TSV, schemas.LEFT_OUT.file_name, REPORT, MANIFEST)


class Runner:
    """A context manager that runs jobs on `workers` local processes, or on the cluster at `scheduler`.

    Pieces found in `store` are reused. By default each result folder has a store of its own.
    """

    def __init__(
        self,
        *,
        workers: int | None = None,
        scheduler: str | None = None,
        store: Path | str | None = None,
        progress: Progress | None = None,
    ) -> None:
        if workers and scheduler:
            raise InputError("--workers starts a local cluster and --scheduler uses a running one. Give only one.")
        self.store, self.progress = store, progress or Progress()
        self.cluster = Cluster(workers=workers, scheduler=scheduler, progress=self.progress)
        self._graphs: list[Graph] = []

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *exception: object) -> None:
        self.cluster.close()
        # Only now, as a task that was still running could have written there again.
        for graph in self._graphs:
            graph.discard_unfinished()

    def run(self, job: Job, out: Path | str) -> Any:
        """Run `job` into the folder `out`, and return its kind of `Results`."""
        flow, out, inputs = FLOWS[type(job)], Path(out), Inputs()
        started = datetime.now(UTC).isoformat(timespec="seconds")
        self._graphs.append(graph := Graph(Path(self.store or out / "store"), self.cluster, self.progress))
        with new_run(out, [*COMMON_FILES, *flow.files]) as folder:
            particulars = flow.compute(graph, job, inputs, folder)
            manifest = {
                "kind": job.subcommand,
                "command": job.command(out),
                "started": started,
                "options": job.model_dump(mode="json"),
                "inputs": inputs.listed,
                **particulars,
                "left_out": [asdict(omission) for omission in read_omissions(folder)],
                "stages": graph.stages,
                "versions": _versions(),
            }
            results = flow.results(folder, manifest)
            page = flow.page(results)
            write_report(folder, results, page)
            write_manifest(folder, {**manifest, "finding": page.finding, "cautions": page.cautions})
        self.progress.job_finished(page, results.omissions, out / REPORT)
        return results


def run(job: Job, out: Path | str, **where: Any) -> Any:
    """Run one job. `where` are the options of `Runner`."""
    with Runner(**where) as runner:
        return runner.run(job, out)


def _versions() -> dict[str, str]:
    libraries = {name: version(name) for name in (*NUMERICAL_LIBRARIES, "dask", "distributed")}
    return {"ppiaudit": ppiaudit.__version__, "code": code_version(), "python": platform.python_version(), **libraries}
