"""A copy of the project, in which the small study has been run, interrupted and resumed."""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest
import yaml

from debias_clr.features.text import save_model
from debias_clr.project import project_file
from extracts import MARKER, ward, write_study

PARTS = (
    "lib",
    "book",
    "notebooks",
    "docs",
    "studies",
    "data/eicu-demo",
    "data/example",
    "data/published",
    "profiles",
)
MY_MODULE = """
class Mine:
    def __init__(self, width):
        self.width = width

    def fit(self, X, y, *, sensitive_features):
        return self

    def transform(self, X):
        return X[:, : self.width]
"""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share the project go to one of pytest-xdist's workers, which runs it once."""
    for item in items:
        if "project" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("project"))


class Project:
    # What would rerun, without running it.
    PLAN = (
        "DEBIAS_CLR_STUDY=studies/small.yaml "
        "snakemake --dry-run --cores 1 --nolock --rerun-triggers mtime params input"
    )

    def __init__(self, top):
        self.top, self.results = top, top / "results/small"
        for part in PARTS:
            shutil.copytree(project_file(part), top / part)
        for file in ("Snakefile", "README.md"):
            shutil.copy(project_file(file), top)
        env = {key: value for key, value in os.environ.items() if not key.startswith("DEBIAS_CLR")}
        path = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
        self.env = env | {"PYTHONPATH": str(top / "lib"), "PATH": path}

    def start(self, command):
        options = {
            "stdout": subprocess.PIPE,
            "stderr": subprocess.STDOUT,
            "start_new_session": True,
        }
        return subprocess.Popen(
            command, shell=True, cwd=self.top, env=self.env, text=True, **options
        )

    def shell(self, command, succeeds=True):
        process = self.start(command)
        output = process.communicate()[0]
        assert (process.returncode == 0) == succeeds, output
        return output

    def jobs(self, options=""):
        """Run the small study, and list the jobs that it took."""
        output = self.shell(f"debias-clr run studies/small.yaml {options}")
        return re.findall(r"(?m)^(?:Running|Building the) (\d+|book)", output)

    def planned(self):
        return " ".join(
            sorted(re.findall(r"(?m)^(?:local)?rule (\d+|book)", self.shell(self.PLAN)))
        )

    def fits(self):
        return {path: path.stat().st_mtime_ns for path in self.top.glob("results/.store/*.pkl")}

    @contextmanager
    def edited(self, file, old, new):
        path = self.top / file
        original = path.read_text()
        assert old in original
        path.write_text(original.replace(old, new))
        try:
            yield
        finally:
            path.write_text(original)


def write_own_study(project):
    small = yaml.safe_load((project.top / "studies/small.yaml").read_text())
    settings = {key: small[key] for key in small.keys() - {"source", "public_data", "sample"}}
    settings["attributes"] = [
        {"column": "unit", "groups": ["=1+1", "<b>{{ x }}</b>|$a$"]},
        "ethnicity",
    ]
    settings |= {"name": "St. Anne’s <b>{{ x }} $(touch y)", "text_model": "./model"}
    settings["debiasers"] = {"mine": {"class": "my_module:Mine", "parameters": {"width": 4}}}
    save_model(small["text_model"], None, project.top / "own/model")
    write_study(project.top / "own", ward(240, MARKER), **settings)
    (project.top / "own/my_module.py").write_text(MY_MODULE)


@pytest.fixture
def bare_project(tmp_path):
    """A copy in which nothing has been run."""
    return Project(tmp_path)


@pytest.fixture(scope="session")
def hub():
    """Stands in for the model hub, and for a proxy to anywhere else. It only takes notes."""

    class Noting(BaseHTTPRequestHandler):
        def log_message(self, *arguments):
            server.requests.append(self.requestline)

    with HTTPServer(("127.0.0.1", 0), Noting) as server:
        server.requests = []
        names = ("HF_ENDPOINT", "http_proxy", "https_proxy")
        server.variables = " ".join(
            f"{name}=http://127.0.0.1:{server.server_port}" for name in names
        )
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def project(tmp_path_factory, hub):
    """A user's study runs meanwhile. On such small ones, a core each is faster than two in turn."""
    project = Project(tmp_path_factory.mktemp("a project"))
    write_own_study(project)
    with project.start(f"{hub.variables} debias-clr run own/study.yaml --cores 1") as own:
        with project.start("debias-clr run studies/small.yaml --cores 1") as process:
            assert any(line.startswith("Running 04") for line in process.stdout)
            os.killpg(process.pid, signal.SIGKILL)
        project.book_after_kill = (project.results / "book/index.html").exists()
        project.resumed = project.jobs("--cores 1")
        project.own_log = own.communicate()[0]
    assert own.returncode == 0, project.own_log
    return project


@pytest.fixture(scope="session")
def extended(project):
    """The same, once `make extended` has run on the small study."""
    project.shell("debias-clr extended studies/small.yaml")
    return project


@pytest.fixture(scope="session")
def own(project):
    """What the user's run printed, and its results."""
    return project.own_log, next(project.top.glob("results/St. Anne*"))
