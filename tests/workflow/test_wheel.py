import subprocess
import sys
import zipfile

from debias_clr.project import project_file


def test_the_wheel_holds_all_that_a_run_reads(tmp_path):
    build = [
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "--target",
        "wheel",
        "--directory",
        tmp_path,
    ]
    subprocess.run(build, cwd=project_file(), check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    (empty := tmp_path / "empty").mkdir()

    def run(*arguments):
        options = {"cwd": empty, "env": {"PYTHONPATH": str(tmp_path / "site")}, "text": True}
        return subprocess.check_output([sys.executable, *arguments], **options)

    command = "-c", "from debias_clr.cli import main; main()"
    assert "2,014  In the cohort" in run(*command, "check")
    run(*command, "init", "mine")
    shipped = tmp_path / "site/debias_clr/_project"
    plan = run("-m", "snakemake", "--dry-run", "--cores", "1", "--snakefile", shipped / "Snakefile")
    assert "17_audit" in plan and (shipped / "profiles/slurm/config.yaml").exists()
