"""The small study on a real Slurm. `make test-slurm` starts one."""

import os
import time

import pytest

pytestmark = pytest.mark.skipif("SLURM_CONF" not in os.environ, reason="run `make test-slurm`")
RUN = "DEBIAS_CLR_RESULTS=cluster debias-clr run studies/small.yaml --profile slurm --cores 1"


def test_a_cancelled_job_resumes_and_the_tables_equal_a_local_runs(project):
    def fits():
        return {file: file.stat().st_mtime_ns for file in project.top.glob("cluster/.store/*.pkl")}

    with project.start(RUN) as first:
        while not list(project.top.glob("cluster/small/private/logs/paper_fits/*/*/*.log")):
            assert first.poll() is None, first.stdout.read()
            time.sleep(0.2)
        project.shell("scancel --me")
        first.communicate()
    assert first.returncode and not (project.top / "cluster/small/book/index.html").exists()
    before = fits()
    project.shell(RUN)
    assert before.items() < fits().items()

    jobs = project.shell("squeue --states all --noheader --format '%T %k'")
    assert "CANCELLED" in jobs and jobs.count("COMPLETED rule_text_shards") == 4
    assert jobs.count("COMPLETED rule_leakage_fits") == 4  # Two attributes, on two splits.
    tables = sorted(project.results.glob("public/tables/*.csv"))
    for local in tables:
        there = project.top / "cluster/small/public/tables" / local.name
        assert there.read_text() == local.read_text(), local.name
    assert len(tables) > 25 and (project.top / "cluster/small/book/index.html").exists()


def test_a_job_that_slurm_refuses_is_named_with_the_reason(bare_project):
    with bare_project.edited("profiles/slurm/config.yaml", "mem_mb: 32000", "mem_mb: 900000"):
        said = bare_project.shell(RUN, succeeds=False)
    assert "01_data_prep failed" in said and "Memory specification" in said
