"""Runs a job, or a study of many, into a result folder."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ppiaudit.errors import InputError
from ppiaudit.flows.cluster import Cluster
from ppiaudit.flows.executor import Executor, JobRun
from ppiaudit.flows.fetch import Fetcher
from ppiaudit.flows.finishing import finish, finish_study, job_manifest, now
from ppiaudit.flows.flow import Flow, Inputs
from ppiaudit.flows.graph import Graph
from ppiaudit.flows.pairs.evaluate import EVALUATE
from ppiaudit.flows.pairs.negatives_job import NEGATIVES
from ppiaudit.flows.progress import Progress
from ppiaudit.flows.residues.assess import ASSESS
from ppiaudit.flows.residues.build import BUILD
from ppiaudit.flows.summary import SUMMARY_TSV
from ppiaudit.jobs.cluster import ClusterOptions
from ppiaudit.jobs.job import Job
from ppiaudit.jobs.locations import is_url, split_member
from ppiaudit.jobs.pairs import EvaluateJob, NegativesJob
from ppiaudit.jobs.residues import AssessJob, BuildJob
from ppiaudit.jobs.study import Study
from ppiaudit.report.changes import Changes
from ppiaudit.report.page import REPORT
from ppiaudit.store import schemas
from ppiaudit.store.keys import Piece
from ppiaudit.store.pieces import Store
from ppiaudit.store.results import MANIFEST, NewRun, new_run

FLOWS: dict[type[Job], Flow] = {EvaluateJob: EVALUATE, NegativesJob: NEGATIVES, AssessJob: ASSESS, BuildJob: BUILD}
COMMON_FILES = (schemas.SUMMARY.file_name, SUMMARY_TSV, schemas.LEFT_OUT.file_name, MANIFEST)


@dataclass(frozen=True)
class StudyRun:
    """`changes` is None for a folder's first run."""

    jobs: dict[str, Any]
    failed: dict[str, Exception]
    changes: Changes | None


class Runner:
    """A context manager that runs jobs and studies on one cluster, which `where` describes as `ClusterOptions`.

    Pieces found in `store` are reused. By default each result folder has a store of its own.
    """

    def __init__(
        self,
        *,
        store: Path | str | None = None,
        progress: Progress | None = None,
        performance_report: Path | None = None,
        **where: Any,
    ) -> None:
        self.store, self.progress = store, progress or Progress()
        self.cluster = Cluster(ClusterOptions(**where), self.progress, performance_file=performance_report)

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *exception: object) -> None:
        self.cluster.close()

    def run(self, job: Job, out: Path | str) -> Any:
        """Run `job` into the folder `out`, and return its kind of `Results`."""
        flow, out = FLOWS[type(job)], Path(out)
        with self._running({job.name: job}, out, [*COMMON_FILES, REPORT, *flow.files]) as (store, run, used):
            ((outcome, manifest),) = self._drive({job.name: (job, run.folder)}, out, store, used).values()
            if outcome.error:
                raise outcome.error
            results = flow.results(run.folder, manifest)
            page = finish(run, results, flow.page(results))
        self.progress.run_finished(page, results.omissions, out / REPORT)
        return results

    def run_study(self, study: Study, out: Path | str) -> StudyRun:
        """The jobs that succeed are published even if others fail. If all fail, an ExceptionGroup is raised."""
        out, started = Path(out), now()
        files = [
            f"jobs/{name}/{file}"
            for name, job in study.jobs.items()
            for file in (*COMMON_FILES, *FLOWS[type(job)].files)
        ]
        with self._running(study.jobs, out, [*COMMON_FILES, REPORT, *files]) as (store, run, used):
            placed = {name: (job, run.folder / "jobs" / name) for name, job in study.jobs.items()}
            outcomes = self._drive(placed, None, store, used)
            failed = {name: outcome.error for name, (outcome, _) in outcomes.items() if outcome.error}
            for name in failed:
                shutil.rmtree(placed[name][1])
            if len(failed) == len(placed):
                raise ExceptionGroup("Every job failed", list(failed.values()))
            jobs, pages = {}, {}
            for name, (job, folder) in placed.items():
                if name not in failed:
                    jobs[name] = FLOWS[type(job)].results(folder, outcomes[name][1])
                    pages[name] = FLOWS[type(job)].page(jobs[name])
            whole, page = finish_study(run, study, jobs, pages, failed, started=started)
        self.progress.run_finished(page, whole.omissions, out / REPORT)
        return StudyRun(jobs, failed, page.changes)

    def plan(self, study: Study, out: Path | str) -> dict[str, JobRun]:
        """A dry run. The light stages that decide the rest are computed in a scratch folder, and nothing is kept."""
        _check_paths(study.jobs)
        with (
            tempfile.TemporaryDirectory() as scratch,
            Store(Path(scratch), earlier=self._store_of(Path(out))).in_use() as store,
        ):
            placed = {name: (job, Path(scratch, "jobs", name)) for name, job in study.jobs.items()}
            outcomes = self._drive(placed, None, store, set(), dry_run=True)
            self.cluster.close()
        return {name: outcome for name, (outcome, _) in outcomes.items()}

    def _store_of(self, out: Path) -> Path:
        return Path(self.store or out / "store")

    @contextmanager
    def _running(
        self, jobs: Mapping[str, Job], out: Path, files: list[str]
    ) -> Iterator[tuple[Store, NewRun, set[Piece]]]:
        _check_paths(jobs)
        inputs = [Path(location) for job in jobs.values() for location in job.locations()]
        with new_run(out, files, keep=inputs) as run, Store(self._store_of(out)).in_use() as store:
            used: set[Piece] = set()
            yield store, run, used
            store.record_use(run.destination, used)
            run.publish()

    def _drive(
        self,
        placed: Mapping[str, tuple[Job, Path]],
        out: Path | None,
        store: Store,
        used: set[Piece],
        *,
        dry_run: bool = False,
    ) -> dict[str, tuple[JobRun, dict[str, Any]]]:
        """Each job's outcome and manifest. `out` is given for a lone job."""
        started, fetcher, graph = now(), Fetcher(store, self.progress), Graph(store)
        for job, _ in placed.values():
            for location in job.locations():
                fetcher.path(location)
        inputs, runs = {name: Inputs(fetcher.path) for name in placed}, {}
        for name, (job, folder) in placed.items():
            folder.mkdir(parents=True, exist_ok=True)
            runs[name] = JobRun("" if out else f"{name}: ", FLOWS[type(job)].compute(graph, job, inputs[name], folder))
        Executor(graph, self.cluster, self.progress, dry_run=dry_run).drive(list(runs.values()))
        used.update(fetcher.pieces, *(run.pieces for run in runs.values()))
        for name, outcome in runs.items():
            if outcome.error and not out:
                outcome.error.add_note(f"In the job {name}:")
        return {
            name: (runs[name], job_manifest(job, runs[name], inputs[name], folder, started=started, out=out))
            for name, (job, folder) in placed.items()
        }


def run(job: Job, out: Path | str, **options: Any) -> Any:
    """Run one job. `options` are those of `Runner`."""
    with Runner(**options) as runner:
        return runner.run(job, out)


def run_study(study: Study, out: Path | str, **options: Any) -> StudyRun:
    """`workers` or `scheduler` among the `options` of `Runner` replace the study's own cluster."""
    given = {name: value for name, value in options.items() if value is not None}
    own = {"wait": study.cluster.wait} if given.keys() & {"workers", "scheduler"} else dict(study.cluster)
    with Runner(**own | given) as runner:
        return runner.run_study(study, out)


def _check_paths(jobs: Mapping[str, Job]) -> None:
    sources = (split_member(location)[0] for job in jobs.values() for location in job.locations())
    paths = dict.fromkeys(source for source in sources if not is_url(source))
    if missing := [path for path in paths if not os.access(path, os.F_OK)]:
        raise InputError("\n".join(f"{source} does not exist. Check the path." for source in missing))
