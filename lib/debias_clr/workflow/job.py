"""What every job of the workflow does first.

Only progress and our own messages reach the terminal or a scheduler's log. A library's warning or
traceback may quote a patient's data, so those go to a file under `private/`.
"""

import os
import sys
from pathlib import Path


def begin(stamp: Path, log: Path, cores: str) -> None:
    """From here on `sys.stderr` is the terminal, and both inherited streams are `log`."""
    os.environ.update(
        DEBIAS_CLR_JOB=str(stamp.resolve()), DEBIAS_CLR_CORES=cores, OMP_NUM_THREADS=cores
    )
    sys.stderr = os.fdopen(os.dup(2), "w")
    with log.open("w") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
