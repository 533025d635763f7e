"""The tables of `make extended`: where they are kept, and whether they are still current."""

import json
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from debias_clr.errors import InputError
from debias_clr.extended_files import extended_folders
from debias_clr.fingerprint import code_digest, text_digest
from debias_clr.sources.locate import data_digests
from debias_clr.stages.run import Run
from debias_clr.study import Study
from debias_clr.workflow.replay import is_replaying

NAMES = ("ablations", "other_verdicts", "equal_steps")
NOT_READ = {"name", "source", "ccsr", "public_data", "plus", "planted", "fairness", "audit"}


def provenance(study: Study) -> dict:
    return {
        "data": data_digests(study),
        "small_counts": "shown" if study.public_data else "protected",
        "settings": text_digest([study.model_dump_json(exclude=NOT_READ)]),
        "code": code_digest(
            "debias_clr.stages.extended", "debias_clr.stages.features", dependencies=False
        ),
    }


def table_digests(folder: Path) -> dict[str, str]:
    """Of the text, so that a checkout's line endings do not count."""
    files = [folder / f"{name}.csv" for name in NAMES]
    return {file.name: text_digest([file.read_text(encoding="utf-8")]) for file in files}


@dataclass(frozen=True)
class Extended:
    """`tables` is empty if `make extended` was never run on these data, as privately as now."""

    tables: dict[str, pd.DataFrame]
    note: str


def load(run: Run) -> Extended:
    now = provenance(run.study)
    made, committed = extended_folders(run.results)
    for folder in [committed] if is_replaying() else [made, committed]:
        if not (file := folder / "provenance.json").exists():
            continue
        then = json.loads(file.read_bytes())
        shareable = run.study.public_data or then.get("small_counts") == "protected"
        if then["data"] == now["data"] and shareable:
            _refuse_edited(folder, then.get("tables", {}))
            changed = " and ".join(key for key in ("settings", "code") if then[key] != now[key])
            state = (
                f"OUT OF DATE: the {changed} changed since"
                if changed
                else "Their code and settings are current"
            )
            tables = {name: pd.read_csv(folder / f"{name}.csv") for name in NAMES}
            return Extended(
                tables, f"† Kept from a run of “make extended”, not made by this run. {state}."
            )
    return Extended({}, "† Not run for this study: “make extended” adds these results.")


def _refuse_edited(folder: Path, written: dict[str, str]) -> None:
    """Tables that were kept without digests can be shown, but not verified."""
    for file, digest in table_digests(folder).items():
        if (written or is_replaying()) and written.get(file) != digest:
            raise InputError(
                f"{folder / file} is not as `make extended` wrote it. Restore it, or run that again"
            )
