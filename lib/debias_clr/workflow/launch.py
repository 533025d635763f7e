"""Start the workflow for a study."""

import logging
import os
import sys
from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path

from debias_clr.disk import disk_fault
from debias_clr.errors import InputError
from debias_clr.folders import Folders, claim_folders, make_store, results_root, store_folder
from debias_clr.project import project_file
from debias_clr.sources.locate import source_files
from debias_clr.study import load_study
from debias_clr.workflow.locks import only_run
from debias_clr.workflow.outputs import notebooks, public_files


def run_study(
    study_file: Path,
    only: Sequence[str] = (),
    cores: int | None = None,
    everything: bool = False,
    profile: str | None = None,
) -> Folders:
    """Bring the book up to date; or make again just the tables and figures named in `only`."""
    study = load_study(study_file)
    source_files(study.source)
    targets = [file for name in only for file in _files_named(name)]
    chosen = _profile(profile) if profile else None
    root = results_root(Path.cwd())
    folders = claim_folders(root, study, study_file)
    make_store(store_folder(root))
    os.environ.update(DEBIAS_CLR_STUDY=str(study_file.resolve()), DEBIAS_CLR_RESULTS=str(root))

    from joblib import cpu_count

    arguments = [*targets, "--snakefile", str(project_file("Snakefile"))]
    arguments += ["--scheduler", "greedy", "--quiet"]
    # On a cluster only Snakemake can say which job failed, and where its log is.
    arguments += ["rules", "--profile", str(chosen)] if chosen else ["all"]
    if cores or not chosen:
        arguments += ["--cores", str(cores or cpu_count())]
    # Our own lock ends with the process, where Snakemake's would outlive a killed run.
    arguments += ["--nolock", "--rerun-incomplete", "--rerun-triggers", "mtime"]
    if targets:
        arguments.append("--force")
    if everything:
        arguments.append("--forceall")
    with only_run(folders.private), chdir(folders.top):
        _snakemake(arguments)
    for made in targets or ["book/index.html"]:
        print(f"Up to date: {folders.top / made}", file=sys.stderr)
    return folders


def _snakemake(arguments: list[str]) -> None:
    from snakemake.cli import args_to_api, parse_args
    from snakemake.logging import logger

    faults = []

    def note_disk_faults(record: logging.LogRecord) -> bool:
        """Snakemake would print a traceback for each of its own files that it cannot write."""
        if record.levelno >= logging.ERROR and (fault := disk_fault(record.getMessage())):
            faults.append(fault)
            return False
        return True

    logger.addFilter(note_disk_faults)
    logging.raiseExceptions = False  # And one for each line that its log cannot take.
    try:
        parser, parsed = parse_args(arguments)
        succeeded = args_to_api(parsed, parser)
    finally:
        logger.removeFilter(note_disk_faults)
    if not succeeded and faults:
        raise InputError(f"{Path.cwd()}: {faults[0]}")
    if not succeeded:
        raise InputError("The run stopped: see above. Finished steps are kept for the next run")


def _profile(name: str) -> Path:
    for folder in (Path(name).resolve(), project_file("profiles", name)):
        if (folder / "config.yaml").exists():
            return folder
    raise InputError(f"--profile: `{name}` is neither `slurm` nor a folder with a config.yaml")


def _files_named(name: str) -> list[str]:
    files = [Path(file) for notebook in notebooks() for file in public_files(notebook)]
    files = [file for file in files if file.parent.name in ("tables", "figures")]
    if found := [str(file) for file in files if name in (file.name, file.stem)]:
        return found
    known = ", ".join(sorted(file.name for file in files if file.suffix != ".png"))
    raise InputError(f"`{name}` is no table or figure. There are: {known}")
