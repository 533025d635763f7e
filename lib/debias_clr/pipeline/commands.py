"""`debias-clr apply` and `debias-clr audit`."""

import os
import sys
from pathlib import Path

from debias_clr.check.text import summary
from debias_clr.cohort.cohort import Cohort
from debias_clr.errors import InputError, TooFewError
from debias_clr.pipeline.pipeline import Pipeline, load_pipeline
from debias_clr.report.escaping import spreadsheet_text
from debias_clr.report.release import csv_text
from debias_clr.stages.cohort_tables import lacking

DRIFT = 3  # The exit code. 1 is an error, and 2 a wrong command.


def apply(
    pipeline: Path, stays: Path, out: Path, attribute: str | None, method: str | None
) -> None:
    if out.suffix not in (".parquet", ".csv"):
        raise InputError("--out: name a .parquet or .csv file")
    if out.exists() or not out.parent.is_dir():
        raise InputError(f"--out: {out} {'exists already' if out.exists() else 'is in no folder'}")
    loaded = load_pipeline(pipeline)
    chosen = loaded.choice(attribute, method)
    embeddings = loaded.apply(_read(loaded, stays, groups=False), attribute, method)
    os.umask(0o077)
    unfinished = out.with_name(f".{out.name}.part")
    if out.suffix == ".csv":
        embeddings.rename(index=spreadsheet_text).to_csv(unfinished)
    else:
        embeddings.to_parquet(unfinished)
    unfinished.replace(out)
    _say(
        f"Written: {out}, by {chosen['method']} for {chosen['attribute']}. It is patient-level "
        "data."
    )


def audit(pipeline: Path, stays: Path, attribute: str | None, method: str | None) -> int:
    """Prints the table as CSV, and returns the exit code."""
    loaded = load_pipeline(pipeline)
    cohort = _read(loaded, stays, groups=True)
    table = loaded.audit(cohort, attribute, method)
    sys.stdout.write(csv_text(table))
    drifted, tested = table[table["drift"] == "yes"], table[table["drift"].isin(["yes", "no"])]
    _say(
        f"Drift in {len(drifted)} of {len(tested)} measures; "
        f"{(table['drift'] == 'untested').sum()} could not be tested."
    )
    for line in drifted.itertuples():
        _say(
            f"  {line.attribute}: {line.metric}, {line.by} "
            f"{line.slice if line.by != 'all' else 'stays'}"
        )
    if drifted.empty and not (tested["metric"] == "leakage_auc").any():
        raise TooFewError("Leakage could not be tested: too few new patients have a known group")
    return DRIFT if len(drifted) else 0


def _read(pipeline: Pipeline, stays: Path, groups: bool) -> Cohort:
    cohort = pipeline.read(stays, groups)
    absent = [name for name, lacks in lacking(cohort).items() if lacks.all()]
    _say(summary(pipeline.study, cohort, {"Inputs that no stay has": "\n".join(absent)}) + "\n")
    return cohort


def _say(text: str) -> None:
    print(text, file=sys.stderr)
