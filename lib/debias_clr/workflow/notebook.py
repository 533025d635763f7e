"""One job of the workflow: run a notebook through papermill.

python -m debias_clr.workflow.notebook STAMP LOG OUTPUT CORES
"""

import json
import logging
import os
import shutil
import sys
import tempfile
from pathlib import Path

import papermill
from traitlets.config import Config

from debias_clr.disk import disk_fault
from debias_clr.progress import MARK
from debias_clr.study import Study
from debias_clr.workflow.job import as_job, begin
from debias_clr.workflow.outputs import notebook_path
from debias_clr.workflow.stamps import notebook_stamp


class _Progress:
    def write(self, text: str) -> None:
        sys.stderr.writelines(line for line in text.splitlines(True) if line.startswith(MARK))

    def flush(self) -> None:
        sys.stderr.flush()


def execute(stamp_file: Path, log: Path, output: Path) -> str | None:
    """Returns the reason if it fails."""
    notebook, stamp = stamp_file.stem, json.loads(stamp_file.read_bytes())
    print(f"Running {notebook}", file=sys.stderr, flush=True)
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    logging.disable(logging.CRITICAL)
    try:
        # Sockets in a folder of our own, where TCP would be open to the machine's other users.
        with tempfile.TemporaryDirectory() as sockets:
            transport = Config(KernelManager={"transport": "ipc", "ip": f"{sockets}/kernel"})
            papermill.execute_notebook(
                notebook_path(notebook),
                log,
                kernel_name="python3",
                progress_bar=False,
                log_output=True,
                stderr_file=_Progress(),
                config=transport,
            )
    except papermill.PapermillExecutionError as error:
        if error.ename in ("InputError", "TooFewError"):
            return f"Error: {error.evalue}"
        if fault := disk_fault(error.evalue):
            return f"Error: {notebook}: {fault}"
        return f"Error: {notebook} stopped with {error.ename}. The traceback is in {log.resolve()}"
    study, results = Study.model_validate(stamp["settings"]), stamp_file.resolve().parents[2]
    if notebook_stamp(notebook, study, stamp["settings"], results) != stamp:
        return f"Error: the code or data changed while {notebook} ran. Start the run again"
    shutil.copyfile(log, output)
    return None


if __name__ == "__main__":
    stamp_file, log, output = map(Path, sys.argv[1:4])
    with as_job():
        begin(stamp_file, log.with_suffix(".log"), sys.argv[4])
        sys.exit(execute(stamp_file, log, output))
