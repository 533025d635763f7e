"""One job of the workflow: run a notebook through papermill.

    python -m debias_clr.workflow.notebook NOTEBOOK STATE CORES LOG [KEY=VALUE ...]

With keys, it is one of a cluster's jobs that only fill the store: for one `attribute` and `split`,
or with one `share` of so many `shares`.

Only progress and our own messages reach the terminal or a scheduler's log. A library's warning or
traceback may quote a patient's data, so those go to a file under `private/`.
"""

import json
import logging
import os
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat
import papermill
from traitlets.config import Config

from debias_clr.disk import disk_fault
from debias_clr.folders import Folders
from debias_clr.locks import as_job
from debias_clr.progress import MARK
from debias_clr.study import load_study
from debias_clr.workflow.cells import PRESENTING, tags_of
from debias_clr.workflow.order import notebook_path
from debias_clr.workflow.state import JOB, STATE_FILE, notebook_state, saved_state, study_state


class _Progress:
    def write(self, text: str) -> None:
        sys.stderr.writelines(line for line in text.splitlines(True) if line.startswith(MARK))

    def flush(self) -> None:
        sys.stderr.flush()


def run_job(notebook: str, state: str, log: Path, part: dict) -> str | None:
    """In the study's results folder. Returns the reason if it fails."""
    print("Running", notebook, *part.values(), file=sys.stderr, flush=True)
    folders, cells = Folders(Path.cwd()), nbformat.read(notebook_path(notebook), as_version=4)
    if part:
        cells.cells = [cell for cell in cells.cells if not tags_of(cell) & PRESENTING]
    else:
        folders.saved(notebook).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folders.private) as scratch:
        os.environ[JOB] = json.dumps({"notebook": notebook, "part": part, "scratch": scratch})
        if fault := _execute(notebook, cells, log):
            return fault
    of_study = study_state(load_study(os.environ["DEBIAS_CLR_STUDY"]))
    if f"{of_study}-{notebook_state(notebook)}" != state:
        return f"Error: the code, study or data changed while {notebook} ran. Start the run again"
    if not part:
        (folders.saved(notebook) / STATE_FILE).write_text(saved_state(of_study, notebook))
        shutil.copyfile(log, folders.executed(notebook))
    return None


def _execute(notebook: str, cells: nbformat.NotebookNode, log: Path) -> str | None:
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    logging.disable(logging.CRITICAL)
    try:
        # Sockets in a folder of our own, where TCP would be open to the machine's other users.
        with tempfile.TemporaryDirectory() as sockets:
            transport = Config(KernelManager={"transport": "ipc", "ip": f"{sockets}/kernel"})
            papermill.execute_notebook(
                cells,
                log,
                kernel_name="python3",
                language="python",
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
    return None


def _redirect_streams(log: Path) -> None:
    """From here on `sys.stderr` is the terminal, and both inherited streams are `log`."""
    sys.stderr = os.fdopen(os.dup(2), "w", encoding=sys.stderr.encoding, errors="backslashreplace")
    with log.open("wb") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)


if __name__ == "__main__":
    notebook, state, cores, log, *keys = sys.argv[1:]
    pairs = (key.split("=") for key in keys)
    part = {key: value if key == "attribute" else int(value) for key, value in pairs}
    os.environ.update(DEBIAS_CLR_CORES=cores, OMP_NUM_THREADS=cores)
    with as_job():
        _redirect_streams(Path(log).with_suffix(".log"))
        sys.exit(run_job(notebook, state, Path(log), part))
