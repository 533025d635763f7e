"""Start the workflow for a study."""

import os
import sys
from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path

from filelock import FileLock, Timeout

from debias_clr.errors import InputError
from debias_clr.folders import Folders, results_root
from debias_clr.project import project_file
from debias_clr.sources.locate import source_files
from debias_clr.study import load_study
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
    folders = Folders.create(root, study.folder)
    os.environ.update(DEBIAS_CLR_STUDY=str(study_file.resolve()), DEBIAS_CLR_RESULTS=str(root))

    from joblib import cpu_count
    from snakemake.cli import args_to_api, parse_args

    arguments = [*targets, "--snakefile", str(project_file("Snakefile"))]
    arguments += ["--scheduler", "greedy", "--quiet"]
    # On a cluster only Snakemake can say which job failed, and where its log is.
    arguments += ["rules", "--profile", str(chosen)] if chosen else ["all"]
    arguments += ["--cores", str(cores or cpu_count())] * bool(cores or not chosen)
    # Our own lock ends with the process, where Snakemake's would outlive a killed run.
    arguments += ["--nolock", "--rerun-incomplete", "--rerun-triggers", "mtime"]
    arguments += ["--force"] * bool(targets) + ["--forceall"] * everything
    try:
        with FileLock(folders.private / "lock", timeout=0), chdir(folders.top):
            parser, parsed = parse_args(arguments)
            succeeded = args_to_api(parsed, parser)
    except Timeout:
        raise InputError(f"{folders.top}: another run of this study is under way") from None
    if not succeeded:
        raise InputError("The run stopped: see above. Finished steps are kept for the next run")
    for made in targets or ["book/index.html"]:
        print(f"Up to date: {folders.top / made}", file=sys.stderr)
    return folders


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
