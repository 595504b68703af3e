"""The Dask cluster of a run."""

import logging
import math
import os
import warnings
from contextlib import ExitStack
from functools import cached_property

import dask
from dask.system import CPU_COUNT
from distributed import Client, LocalCluster
from distributed.system import MEMORY_LIMIT

from ppiaudit.errors import RunError
from ppiaudit.flows.progress import Progress

MEMORY_PER_DEFAULT_WORKER = 2 * 2**30
WORKER_WAIT_SECONDS = 120
DASHBOARD = "127.0.0.1:8787"  # Dask moves to a free port if this one is busy


class Cluster(ExitStack):
    """A local cluster on loopback, or the one at `scheduler`. Nothing starts until there is work for it."""

    def __init__(self, *, workers: int | None, scheduler: str | None, progress: Progress) -> None:
        super().__init__()
        self.workers = workers or max(1, min(CPU_COUNT, MEMORY_LIMIT // MEMORY_PER_DEFAULT_WORKER))
        self.scheduler, self.progress = scheduler, progress

    @cached_property
    def client(self) -> Client:
        client = self._connect(self.scheduler) if self.scheduler else self._start_local()
        self.progress.cluster_ready(len(client.nthreads()), client.dashboard_link)
        return client

    def memory_per_task(self) -> float:
        """The bytes that a task can count on, whichever worker it lands on."""
        workers = self.client.scheduler_info(n_workers=-1)["workers"].values()
        return min(((worker["memory_limit"] or math.inf) / worker["nthreads"] for worker in workers), default=math.inf)

    def _connect(self, address: str) -> Client:
        try:
            client: Client = self.enter_context(Client(address, timeout=20, set_as_default=False))
        except (OSError, ValueError) as error:
            raise RunError(f"No Dask scheduler answers at {address} ({error}). Check --scheduler.") from None
        try:
            client.wait_for_workers(1, timeout=WORKER_WAIT_SECONDS)
        except TimeoutError:
            raise RunError(
                f"No worker joined {address} in {WORKER_WAIT_SECONDS} s. Start one with `dask worker`."
            ) from None
        return client

    def _start_local(self) -> Client:
        # The nannies write their workers' thread limits into this process's environment.
        self.callback(_restore_environment, dict(os.environ))
        self.enter_context(dask.config.set({"distributed.worker.profile.enabled": False}))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Port .* is already in use")
            cluster = LocalCluster(
                n_workers=self.workers,
                threads_per_worker=1,
                memory_limit=MEMORY_LIMIT // self.workers,
                host="127.0.0.1",
                dashboard_address=DASHBOARD,
                worker_dashboard_address="127.0.0.1:0",
                silence_logs=logging.CRITICAL,  # a task's error reaches the caller; the workers need not print it too
            )
        self.enter_context(cluster)
        client: Client = self.enter_context(Client(cluster, set_as_default=False))
        return client


def _restore_environment(saved: dict[str, str]) -> None:
    for name in os.environ.keys() - saved.keys():
        del os.environ[name]
    os.environ.update(saved)
