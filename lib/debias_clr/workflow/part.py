"""A job that only fills the store, so that a cluster can spread the fits ahead of the notebooks.

python -m debias_clr.workflow.part STAMP LOG CORES KIND [ARGUMENT ...]
"""

import logging
import sys
import traceback
from pathlib import Path

from debias_clr.disk import disk_fault
from debias_clr.errors import InputError
from debias_clr.workflow.job import as_job, begin


def main(stamp: Path, log: Path, cores: str, kind: str, *arguments: str) -> str | None:
    print(f"Running {' '.join([kind, *arguments])}", file=sys.stderr, flush=True)
    begin(stamp, log, cores)
    logging.basicConfig(stream=sys.stdout)
    logging.captureWarnings(True)
    try:
        from debias_clr.stages import parts
        from debias_clr.stages.run import open_run

        getattr(parts, kind)(open_run(), *arguments)
    except InputError as error:
        return f"Error: {error}"
    except Exception as error:
        if fault := disk_fault(error):
            return f"Error: {kind}: {fault}"
        traceback.print_exc(file=sys.stdout)
        return (
            f"Error: {kind} stopped with {type(error).__name__}. The traceback is in "
            f"{log.resolve()}"
        )
    return None


if __name__ == "__main__":
    with as_job():
        sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2]), *sys.argv[3:]))
