"""Writes the conda lock, for `make lock`: solve_conda.py CONDA LOCK SPEC..."""

import json
import os
import subprocess
import sys
from pathlib import Path

DRY_RUN = "create --dry-run --json --name debias-clr-lock --override-channels --channel conda-forge"
LINUX = {"CONDA_SUBDIR": "linux-64", "CONDA_OVERRIDE_GLIBC": "2.28", "CONDA_OVERRIDE_CUDA": ""}


def main(conda: str, lock: str, *specs: str) -> None:
    """The lock is left alone while it meets the specs, and is otherwise solved afresh."""
    pins = Path(lock).read_text().splitlines() if Path(lock).exists() else []
    if set(specs) <= set(pins):
        return
    command = [conda, *DRY_RUN.split(), *specs]
    solved = subprocess.run(command, env=os.environ | LINUX, capture_output=True, text=True)
    if solved.returncode:
        sys.exit(solved.stdout + solved.stderr)
    packages = json.loads(solved.stdout)["actions"]["LINK"]
    pins = sorted(f"{package['name']}=={package['version']}" for package in packages)
    Path(lock).write_text("\n".join(["# Written by `make lock`, from environment.yml.", *pins, ""]))


if __name__ == "__main__":
    main(*sys.argv[1:])
