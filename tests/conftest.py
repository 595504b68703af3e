import os
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from ppiaudit.cli.app import main
from support import chromium, write_network, write_study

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
    def inspect(report, script):
        """What `script` returns in the loaded page, which must ask for no other file."""
        with chromium() as page:
            requests = []
            page.on("request", lambda request: requests.append(request.url))
            page.goto(report.as_uri())
            assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]
            return page.evaluate(script)

    return inspect


@pytest.fixture
def study(network, tmp_path):
    return write_study(tmp_path)


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs in this process: the exit status and all that was printed."""

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["ppiaudit", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, "".join(capsys.readouterr())

    return command


@pytest.fixture
def server():
    """A web server on loopback. `files` has each path's bytes, and `faults` what the next requests meet."""
    state = SimpleNamespace(files={}, faults=[], statuses=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            content, fault = state.files.get(self.path.partition("?")[0]), state.faults and state.faults.pop(0)
            tag = f'"{hash(content)}"'
            status = 404 if content is None else 304 if self.headers["If-None-Match"] == tag else 200
            state.statuses.append(status := 503 if fault == "busy" else status)
            time.sleep(1 if fault == "slow" else 0)
            self.send_response(status)
            self.send_header("ETag", tag)
            self.send_header("Content-Length", len(content) if status == 200 else 0)
            self.end_headers()
            if status == 200:
                self.wfile.write(content[: len(content) // 2] if fault == "cut" else content)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as httpd:
        Thread(target=httpd.serve_forever, daemon=True).start()
        state.url = f"http://127.0.0.1:{httpd.server_port}"
        yield state
        httpd.shutdown()
