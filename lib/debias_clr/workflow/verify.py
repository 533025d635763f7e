"""`make verify`: rerun a study from nothing, and compare it with the notebooks' outputs."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from debias_clr.errors import InputError
from debias_clr.folders import make_store, results_root, store_folder
from debias_clr.project import project_file
from debias_clr.study import load_study
from debias_clr.workflow.launch import run_study


def verify(study_file: Path) -> bool:
    """The fits are made in an empty store, and join the usual one afterwards."""
    study = load_study(study_file)
    if "bfloat16" in (study.encoder_precision, study.training.precision):
        raise InputError(
            "A study in bfloat16 cannot be verified: its results depend on the processor"
        )
    os.environ["CUDA_VISIBLE_DEVICES"] = ""  # The committed results are the CPU's.
    root = results_root(Path.cwd())
    usual = store_folder(root)
    root.mkdir(parents=True, exist_ok=True)
    make_store(usual)
    with tempfile.TemporaryDirectory(prefix=".verify-", dir=root) as empty:
        os.environ["DEBIAS_CLR_STORE"] = empty
        run_study(study_file, everything=True)
        nbval = ["-m", "pytest", "--nbval", "--nbval-current-env", "-q", "-p", "no:cacheprovider"]
        failed = subprocess.run([sys.executable, *nbval, project_file("notebooks")]).returncode
        shutil.copytree(empty, usual, dirs_exist_ok=True)
    make_store(usual)  # The copy also brought its folder's mode.
    verdict = "do NOT reproduce: see above" if failed else "reproduce"
    print(f"The committed results {verdict}.", file=sys.stderr)
    return not failed
