"""`make verify`: rerun a study from nothing, and compare it with the notebooks' outputs."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from joblib import cpu_count

from debias_clr.errors import InputError
from debias_clr.folders import make_store, results_root, store_folder
from debias_clr.study import load_study
from debias_clr.workflow.agreement import compare_run
from debias_clr.workflow.launch import run_study
from debias_clr.workflow.order import notebook_path, notebooks
from debias_clr.workflow.verify_report import report_text

MOST_KERNELS = 4  # Each takes about 1 GB.


def verify(study_file: Path) -> bool:
    """The fits are made in an empty store, and join the usual one afterwards."""
    study, began = load_study(study_file), time.monotonic()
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
        folders = run_study(study_file, everything=True)
        replayed = _notebooks_pass()
        shutil.copytree(empty, usual, dirs_exist_ok=True)
    make_store(usual)  # The copy also brought its folder's mode.
    agreement = compare_run(folders.public)
    passed = replayed and not agreement.faults
    text = report_text(study.name, passed, replayed, agreement, time.monotonic() - began)
    report = folders.top / "verification.md"
    report.write_text(text, encoding="utf-8")
    print(f"\n{text}")
    verdict = "reproduce" if passed else "do NOT reproduce"
    print(f"The committed results {verdict}. This report is in {report}", file=sys.stderr)
    return passed


def _notebooks_pass() -> bool:
    """nbval runs several at once, a core each, since their fits are all in the store by now."""
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-q"]
    command += ["-p", "no:cacheprovider", "--dist", "loadscope"]
    command += ["-n", str(min(cpu_count(), MOST_KERNELS))]
    command += [str(notebook_path(notebook)) for notebook in notebooks()]
    one_core = {"DEBIAS_CLR_CORES": "1", "OMP_NUM_THREADS": "1"}
    return subprocess.run(command, env=os.environ | one_core).returncode == 0
