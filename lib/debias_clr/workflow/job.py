"""What every job of the workflow does first.

Only progress and our own messages reach the terminal or a scheduler's log. A library's warning or
traceback may quote a patient's data, so those go to a file under `private/`.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from debias_clr.disk import disk_fault
from debias_clr.workflow.locks import end_with_run


@contextmanager
def as_job() -> Iterator[None]:
    """End with the run, and with one line if the disk fails."""
    try:
        end_with_run()
        yield
    except Exception as error:
        if fault := disk_fault(error):
            sys.exit(f"Error: {fault}")
        raise


def begin(stamp: Path, log: Path, cores: str) -> None:
    """From here on `sys.stderr` is the terminal, and both inherited streams are `log`."""
    os.environ.update(
        DEBIAS_CLR_JOB=str(stamp.resolve()), DEBIAS_CLR_CORES=cores, OMP_NUM_THREADS=cores
    )
    sys.stderr = os.fdopen(os.dup(2), "w", encoding=sys.stderr.encoding, errors="backslashreplace")
    with log.open("wb") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
