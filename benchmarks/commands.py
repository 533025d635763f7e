"""The commands that users wait for. `apply` needs a finished run of the shipped study."""

import shutil
from pathlib import Path

import pandas as pd

from benchmarks.inputs import synthetic_study
from benchmarks.watch import COMMAND, watch
from debias_clr.project import DEFAULT_STUDY, project_file


def table(folder: Path) -> pd.DataFrame:
    new = shutil.copytree(project_file("data", "eicu-demo"), folder / "new")
    units = pd.read_csv(new / "patient.csv.gz", dtype=str)
    chosen = (
        units["patienthealthsystemstayid"].drop_duplicates().sample(108, random_state=0)
    )  # About 100 enter.
    units[units["patienthealthsystemstayid"].isin(chosen)].to_csv(
        new / "patient.csv.gz", index=False
    )
    commands: dict[str, list] = {
        "--help": ["--help"],
        "check, the demo": ["check"],
        "check, 20,000 synthetic stays": ["check", synthetic_study(folder, 20_000)],
        "apply": ["apply", DEFAULT_STUDY, new, "--out", folder / "new.parquet"],
    }
    steps = {name: watch(COMMAND, *arguments)["start"] for name, arguments in commands.items()}
    steps[f"apply, {len(pd.read_parquet(folder / 'new.parquet'))} stays"] = steps.pop("apply")
    return pd.DataFrame(
        {"command": k, "s": step.seconds, "GB": step.gigabytes} for k, step in steps.items()
    )
