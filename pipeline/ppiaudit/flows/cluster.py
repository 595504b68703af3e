"""The Dask cluster of a run: local, already running, or started through Slurm."""

import logging
import math
import os
import time
import warnings
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

import dask
from dask.system import CPU_COUNT
from distributed import Client, LocalCluster, performance_report
from distributed.system import MEMORY_LIMIT
from distributed.utils import silence_logging_cmgr

from ppiaudit.errors import ClusterError, InputError
from ppiaudit.flows.progress import Progress
from ppiaudit.flows.slurm import slurm_cluster
from ppiaudit.flows.tasks import cannot_see, other_version
from ppiaudit.jobs.cluster import ClusterOptions
from ppiaudit.omissions import counted
from ppiaudit.store.keys import code_version

MEMORY_PER_DEFAULT_WORKER = 2 * 2**30
CONNECT_SECONDS = 20
SCHEDULER_LOST = "The connection to the Dask scheduler was lost. Finished work is stored: run again."
# A terminal sends Ctrl-C to the workers too. They leave it to this process to stop them in order.
IGNORE_CTRL_C = "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\n"
DASHBOARD = "127.0.0.1:8787"  # Dask moves to a free port if this one is busy


class Cluster(ExitStack):
    """Nothing starts until there is work for it."""

    def __init__(self, options: ClusterOptions, progress: Progress, *, performance_file: Path | None = None) -> None:
        super().__init__()
        self.options, self.progress, self.performance_file = options, progress, performance_file
        self._admitted: set[Path] = set()
        self._last_had_workers = time.monotonic()
        if performance_file and performance_file.exists() and not _is_performance_report(performance_file):
            raise InputError(f"{performance_file} exists and is not a performance report. Choose another name.")

    @cached_property
    def client(self) -> Client:
        self.enter_context(warnings.catch_warnings())
        self.enter_context(silence_logging_cmgr(logging.CRITICAL))  # errors reach the caller, who says them once
        warnings.filterwarnings("ignore", "Port .* is already in use")
        client = self._connect(self.options.scheduler) if self.options.scheduler else self._start()
        if not client.nthreads():
            self.progress.note(f"Waiting up to {self.options.patience} s for a worker.")
        try:
            client.wait_for_workers(1, timeout=self.options.patience)
        except TimeoutError:
            raise ClusterError(self._without_workers()) from None
        self._last_had_workers = time.monotonic()
        self.progress.note(f"{counted(len(client.nthreads()), 'workers')}. Dashboard: {client.dashboard_link}")
        if self.performance_file:
            self.performance_file.parent.mkdir(parents=True, exist_ok=True)
            self.enter_context(client.as_current())
            self.enter_context(performance_report(self.performance_file, mode="inline"))
        return client

    def admit(self, workspace: Path) -> float:
        """Check that the cluster can work in `workspace`, and return the bytes that any task can count on."""
        if workspace not in self._admitted and not self.options.is_local:
            self._check_environment(workspace)
        self._admitted.add(workspace)
        workers = self.client.scheduler_info(n_workers=-1)["workers"].values()
        return min(((worker["memory_limit"] or math.inf) / worker["nthreads"] for worker in workers), default=math.inf)

    def check_alive(self) -> None:
        """Dask itself would wait for ever on a cluster that has lost its workers."""
        try:
            if self.client.status != "running":
                raise OSError
            if self.client.nthreads():
                self._last_had_workers = time.monotonic()
        except OSError:
            raise ClusterError(SCHEDULER_LOST) from None
        if time.monotonic() - self._last_had_workers > self.options.patience:
            raise ClusterError(self._without_workers())

    def _check_environment(self, workspace: Path) -> None:
        # A nested function travels as code, so it also runs where ppiaudit is missing.
        def look(folder: str = str(workspace)) -> tuple[str | None, bool]:
            try:
                from ppiaudit.store.keys import code_version
            except ImportError:
                return None, False
            return code_version(), os.access(folder, os.W_OK)

        for address, (code, sees_store) in self.client.run(look).items():
            if code != code_version():
                raise ClusterError(other_version(f"The worker {address}"))
            if not sees_store:
                raise ClusterError(cannot_see(address, workspace.parents[1]))
        if self.client.run_on_scheduler(look)[0] != code_version():
            raise ClusterError(other_version("The scheduler"))

    def _without_workers(self) -> str:
        remedy = "Check the queue and the Slurm logs" if self.options.slurm else "Start one with `dask worker`"
        return f"The cluster has had no worker for {self.options.patience} s. {remedy}, or raise --wait."

    def _connect(self, address: str) -> Client:
        try:
            client: Client = self.enter_context(Client(address, timeout=CONNECT_SECONDS, set_as_default=False))
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise ClusterError(
                f"Cannot reach a Dask scheduler at {address} ({error}). Check it, and any TLS settings."
            ) from None
        return client

    def _start(self) -> Client:
        # The nannies write their workers' thread limits into this process's environment.
        self.callback(_restore_environment, dict(os.environ))
        self.enter_context(dask.config.set({"distributed.worker.profile.enabled": bool(self.performance_file)}))
        if self.options.slurm:
            cluster = self.enter_context(slurm_cluster(self.options.slurm, dashboard=DASHBOARD))
        else:
            workers = self.options.workers or max(1, min(CPU_COUNT, MEMORY_LIMIT // MEMORY_PER_DEFAULT_WORKER))
            cluster = self.enter_context(
                LocalCluster(
                    n_workers=workers,
                    threads_per_worker=1,
                    memory_limit=MEMORY_LIMIT // workers,
                    host="127.0.0.1",
                    dashboard_address=DASHBOARD,
                    worker_dashboard_address="127.0.0.1:0",
                    silence_logs=logging.CRITICAL,
                    preload=[IGNORE_CTRL_C],
                )
            )
        client: Client = self.enter_context(Client(cluster, set_as_default=False))
        return client


def _is_performance_report(path: Path) -> bool:
    return path.is_file() and b"<title>Dask Performance Report</title>" in path.read_bytes()[:2000]


def _restore_environment(saved: dict[str, str]) -> None:
    for name in os.environ.keys() - saved.keys():
        del os.environ[name]
    os.environ.update(saved)
