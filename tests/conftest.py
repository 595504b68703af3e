import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from support import write_network

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("PPIAUDIT_DATA"):
        pytest.skip("needs the real data: set PPIAUDIT_DATA")
    return Path(os.environ["PPIAUDIT_DATA"]).absolute()


@pytest.fixture(scope="session")
def scheduler():
    """The address of one real cluster, which saves each test starting its own."""
    from distributed import LocalCluster

    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        yield cluster.scheduler_address


@pytest.fixture
def network(tmp_path):
    return write_network(tmp_path)


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        pytest.skip("needs Chromium on PATH")

    def inspect(report, script):
        """What `script` returns in the loaded page, which must ask for no other file."""
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=path, args=["--disable-quic"]).new_page()
            requests = []
            page.on("request", lambda request: requests.append(request.url))
            page.goto(report.as_uri())
            assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]
            return page.evaluate(script)

    return inspect
