"""`make extended`: the ablations, and the verdicts under other settings."""

import json
from pathlib import Path

from debias_clr.errors import InputError
from debias_clr.extended_files import extended_folders
from debias_clr.folders import Folders
from debias_clr.perturbation import VARIABLE, perturbation_seed
from debias_clr.report.extended import provenance, table_digests
from debias_clr.report.writer import Report
from debias_clr.stages import extended, features
from debias_clr.stages.run import Run, open_run
from debias_clr.workflow.locks import only_run


def run_extended(study_file: Path) -> None:
    if perturbation_seed() is not None:
        raise InputError(f"These results are kept, so they may not be perturbed: unset {VARIABLE}")
    run = open_run(study_file)
    with only_run(Folders(run.results).private):
        _write_tables(run)


def _write_tables(run: Run) -> None:
    made_from, folder = provenance(run.study), extended_folders(run.results)[0]
    tables = extended.tables(run, features.dataset(run))
    folder.mkdir(exist_ok=True)
    (folder / "provenance.json").unlink(missing_ok=True)
    for name, rows in tables.items():
        Report(run).keep(folder / f"{name}.csv", rows)
    made_from["tables"] = table_digests(folder)
    (folder / "provenance.json").write_text(
        json.dumps(made_from, indent=1) + "\n", encoding="utf-8"
    )
