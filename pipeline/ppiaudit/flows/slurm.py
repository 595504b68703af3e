"""Workers as Slurm jobs, through dask-jobqueue."""

import logging
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ppiaudit.errors import ClusterError, InputError
from ppiaudit.jobs.cluster import Slurm


@contextmanager
def slurm_cluster(slurm: Slurm, *, dashboard: str) -> Iterator[Any]:
    """The scheduler runs in this process. Leaving the block cancels the jobs."""
    try:
        from dask_jobqueue import SLURMCluster
    except ImportError:
        raise InputError("Slurm needs the slurm extra. In ppiaudit's folder, run: pip install '.[slurm]'") from None
    if not shutil.which("sbatch"):
        raise ClusterError("There is no sbatch on the PATH. Run this on a Slurm login node, or give --workers.")
    slurm.logs.mkdir(parents=True, exist_ok=True)
    address = {"interface": slurm.interface} if slurm.interface else {"host": slurm.host}
    # Whoever can reach a Dask scheduler can run code as its owner, so it takes only keys made for this run.
    with tempfile.TemporaryDirectory(prefix=".keys-", dir=slurm.logs) as keys:
        try:
            cluster = SLURMCluster(
                n_workers=slurm.jobs * slurm.cores,
                cores=slurm.cores,
                processes=slurm.cores,
                memory=slurm.memory,
                walltime=slurm.walltime,
                queue=slurm.queue,
                account=slurm.account,
                interface=slurm.interface,
                job_name="ppiaudit",
                job_extra_directives=list(slurm.directives),
                job_script_prologue=list(slurm.prologue),
                log_directory=str(slurm.logs),
                worker_extra_args=["--no-dashboard", "--dashboard-address", "127.0.0.1:0"],
                security=True,
                shared_temp_directory=keys,
                scheduler_options={**address, "dashboard_address": dashboard},
                silence_logs=logging.CRITICAL,
            )
        except (RuntimeError, ValueError) as error:
            raise ClusterError(f"The Slurm cluster did not start: {error}") from None
        with cluster:
            yield cluster
