"""Real schedulers, workers and clients, all on loopback, and what happens when they die."""

import json
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from distributed.security import Security

import ppiaudit as package
from ppiaudit.errors import ClusterError
from ppiaudit.flows.cluster import Cluster
from ppiaudit.flows.progress import Progress
from ppiaudit.jobs.cluster import ClusterOptions
from support import chromium, ppiaudit, wait_until, write_network, write_study

LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def start(tmp_path):
    """Starts a Python module in a process group of its own, which is killed after the test."""
    started = []

    def start(*arguments, env=None):
        log = tmp_path / f"process-{len(started)}.log"
        with log.open("w") as sink:
            command, environment = [sys.executable, "-m", *map(str, arguments)], {**os.environ, **(env or {})}
            process = subprocess.Popen(command, stdout=sink, stderr=sink, env=environment, start_new_session=True)
        process.output = log.read_text
        started.append(process)
        return process

    yield start
    for process in started:
        for member in group_of(process):
            member.kill()
        process.wait()


def group_of(leader):
    def is_member(process):
        try:
            return os.getpgid(process.pid) == leader.pid and process.status() != psutil.STATUS_ZOMBIE
        except (OSError, psutil.Error):
            return False

    return list(filter(is_member, psutil.process_iter()))


def start_scheduler(start, *options, env=None):
    process = start("dask", "scheduler", *LOOPBACK, "--port", 0, *options, env=env)
    return process, wait_until(lambda: re.search(r"Scheduler at:\s+(\S+)\n", process.output()))[1]


def start_worker(start, address, env=None):
    worker = start("dask", "worker", address, *LOOPBACK, "--nthreads", 1, "--no-nanny", env=env)
    wait_until(lambda: "Registered to" in worker.output())
    return worker


def finished(out):
    """Each stored cross-validation, with the time at which it was sealed."""
    return {path: path.stat().st_mtime_ns for path in out.glob("store/cross-validate-tppk/*/piece.json")}


@pytest.fixture(scope="module")
def long_study(tmp_path_factory):
    """A study that lasts long enough to be interrupted, and its summary from an undisturbed local run."""
    write_network(folder := tmp_path_factory.mktemp("study"), proteins=400, draws=1500)
    study = write_study(folder, repeats=8)
    done = ppiaudit("run", study, "--out", folder / "clean", "--performance-report", folder / "performance.html")
    assert done.returncode == 0, done.stderr
    return study, (folder / "clean/summary.tsv").read_text()


def test_the_performance_report_names_the_tasks(long_study):
    assert "cross-validate-tppk" in long_study[0].with_name("performance.html").read_text()


def test_a_separate_cluster_with_tls_gives_the_local_result_though_a_worker_is_killed(start, long_study, tmp_path):
    keys, settings = Security.temporary(), {"DASK_DISTRIBUTED__COMM__REQUIRE_ENCRYPTION": "True"}
    (tmp_path / "cert").write_text(keys.tls_ca_file)
    (tmp_path / "key").write_text(keys.tls_client_key)
    for name in (
        "CA_FILE",
        *(f"{role}__{part}" for role in ("SCHEDULER", "WORKER", "CLIENT") for part in ("CERT", "KEY")),
    ):
        settings[f"DASK_DISTRIBUTED__COMM__TLS__{name}"] = str(tmp_path / ("key" if name.endswith("KEY") else "cert"))
    _, address = start_scheduler(start, "--protocol", "tls", env=settings)
    doomed, _ = (start_worker(start, address, settings) for _ in range(2))
    (study, clean), out = long_study, tmp_path / "out"
    client = start("ppiaudit", "run", study, "--out", out, "--scheduler", address, env=settings)
    wait_until(lambda: len(finished(out)) >= 3)
    doomed.kill()
    done_before = finished(out)
    assert address.startswith("tls://") and len(done_before) < 24
    assert client.wait() == 0, client.output()
    assert (out / "summary.tsv").read_text() == clean
    assert finished(out).items() >= done_before.items()


def test_a_killed_client_leaves_no_lock_or_process_and_no_work_to_redo(start, long_study, tmp_path):
    (study, clean), out = long_study, tmp_path / "out"
    client = start("ppiaudit", "run", study, "--out", out)
    wait_until(lambda: len(finished(out)) >= 3)
    client.send_signal(signal.SIGSTOP)
    second = ppiaudit("run", study, "--out", out)
    assert (second.returncode, "Another ppiaudit run" in second.stderr) == (2, True)
    client.kill()
    wait_until(lambda: not group_of(client))
    done_before = finished(out)
    assert not (out / "summary.tsv").exists()
    assert ppiaudit("run", study, "--out", out).returncode == 0
    assert (out / "summary.tsv").read_text() == clean
    assert finished(out).items() >= done_before.items()
    assert json.loads((out / "manifest.json").read_text())["jobs"]["pairs"]["stages"][-1]["reused"] >= len(done_before)
    assert not list(out.glob("store/unfinished/*"))


@pytest.fixture
def earlier_results(long_study, tmp_path):
    """A finished folder, a study that has more to do in it, and a check that its results are as they were."""
    out = shutil.copytree(long_study[0].with_name("clean"), tmp_path / "out")
    write_network(tmp_path, proteins=400, draws=1500)

    def results():
        return {path: path.read_bytes() for path in out.rglob("*") if path.is_file() and "store" not in path.parts}

    before = results()
    return out, write_study(tmp_path, repeats=60), lambda: results() == before


def test_sockets_are_on_loopback_the_dashboard_shows_tasks_and_ctrl_c_is_clean(start, earlier_results):
    out, study, is_unchanged = earlier_results
    client = start("ppiaudit", "run", study, "--out", out)
    wait_until(lambda: len(finished(out)) > 24)
    listening = [c.laddr.ip for p in group_of(client) for c in p.net_connections() if c.status == psutil.CONN_LISTEN]
    assert len(listening) >= 4 and set(listening) == {"127.0.0.1"}
    with chromium() as page:
        page.goto(re.search(r"Dashboard: (\S+)", client.output())[1])
        # The plots are canvases, so look at the data that they are drawn from.
        page.wait_for_function(
            """() => window.Bokeh?.documents.some(document => [...document._all_models.values()].some(model =>
                [...(model.data?.name ?? model.data?.get?.('name') ?? [])].includes('cross-validate-tppk')))""",
            timeout=90_000,
        )
    os.killpg(client.pid, signal.SIGINT)
    assert client.wait() == 130
    wait_until(lambda: not group_of(client))
    assert is_unchanged()
    assert "Traceback" not in client.output(), client.output()


def test_a_full_disk_leaves_the_results_whole(start, earlier_results):
    out, study, is_unchanged = earlier_results
    client = start("ppiaudit", "run", study, "--out", out)
    if not hasattr(resource, "prlimit"):
        pytest.skip("needs Linux")
    resource.prlimit(client.pid, resource.RLIMIT_FSIZE, (8000, 8000))  # writes fail from there on, as on a full disk
    assert client.wait() == 1
    wait_until(lambda: not group_of(client))
    assert is_unchanged()
    assert "File too large" in client.output().splitlines()[-1] and "Traceback" not in client.output()


def test_unfit_clusters_give_an_error_and_no_hang(start, command, study, tmp_path):
    def run():
        return command("run", study, "--out", tmp_path / "out", "--scheduler", address, "--wait", 1)

    _, address = start_scheduler(start)
    status, printed = run()
    assert (status, "has had no worker for 1 s" in printed) == (1, True)

    other = shutil.copytree(Path(package.__file__).parent, tmp_path / "other/ppiaudit")
    (other / "errors.py").write_text((other / "errors.py").read_text() + "# another version\n")
    start_worker(start, address, {"PYTHONPATH": str(other.parent)})
    status, printed = run()
    assert (status, "lacks this version of ppiaudit" in printed) == (1, True)


def test_a_worker_that_cannot_see_the_store_is_named(scheduler, tmp_path):
    with (
        Cluster(ClusterOptions(scheduler=scheduler), Progress()) as cluster,
        pytest.raises(ClusterError, match="shared file"),
    ):
        cluster.admit(tmp_path / "only/on/the/client")


@pytest.mark.parametrize(("victim", "message"), [("worker", "has had no worker"), ("scheduler", "scheduler was lost")])
def test_losing_the_whole_cluster_is_an_error_and_no_hang(start, long_study, tmp_path, victim, message):
    scheduler, address = start_scheduler(start)
    processes, out = {"scheduler": scheduler, "worker": start_worker(start, address)}, tmp_path / "out"
    client = start("ppiaudit", "run", long_study[0], "--out", out, "--scheduler", address, "--wait", 1)
    wait_until(lambda: any(out.glob("store/negatives/*")))
    processes[victim].kill()
    assert client.wait(timeout=150) == 1
    assert message in client.output() and "Traceback" not in client.output(), client.output()


@pytest.mark.skipif(
    not os.environ.get("PPIAUDIT_TEST_SLURM"), reason="needs Slurm on this machine: set PPIAUDIT_TEST_SLURM"
)
def test_slurm_gives_the_local_result_and_its_jobs_end(long_study, tmp_path):
    study, clean = long_study
    on_slurm = study.with_name("slurm.toml")
    on_slurm.write_text(study.read_text() + '[cluster.slurm]\njobs = 2\nmemory = "3GB"\nhost = "127.0.0.1"\n')
    done = ppiaudit("run", on_slurm, "--out", tmp_path, "--wait", 100)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "summary.tsv").read_text() == clean
    assert any("Registered to" in log.read_text() for log in study.parent.glob("slurm-logs/*.err"))
    wait_until(lambda: not subprocess.run(["squeue", "-h", "-n", "ppiaudit"], capture_output=True, check=True).stdout)
