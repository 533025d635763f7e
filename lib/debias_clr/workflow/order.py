"""The study's notebooks, as `notebooks/order.yaml` lists them. Any other file there is ignored."""

import io
from functools import cache
from pathlib import Path

import pandas as pd
import yaml

from debias_clr.errors import InputError
from debias_clr.project import project_file
from debias_clr.report.disclosure import NUMBERS
from debias_clr.report.outputs import outputs_in
from debias_clr.report.release import marked


@cache
def notebooks() -> dict[str, dict]:
    """In order, each with what it `needs`, and perhaps the rule that `spreads` its fits."""
    listed = yaml.safe_load(project_file("notebooks", "order.yaml").read_bytes())
    found: dict[str, dict] = {}
    for notebook, entry in listed.items():
        needs = (entry or {}).get("needs", [])
        if not notebook_path(notebook).exists():
            raise InputError(f"notebooks/order.yaml: there is no {notebook}.ipynb")
        if later := [each for each in needs if each not in found]:
            raise InputError(f"notebooks/order.yaml: {notebook} needs {later[0]}, not listed above")
        found[notebook] = {"needs": needs, "spreads": (entry or {}).get("spreads")}
    return found


def upstream_of(notebook: str) -> list[str]:
    """All that it needs, directly or not, in order."""
    needs = notebooks()[notebook]["needs"]
    found = {*needs, *(further for each in needs for further in upstream_of(each))}
    return [each for each in notebooks() if each in found]


def notebook_path(notebook: str) -> Path:
    return project_file("notebooks", f"{notebook}.ipynb")


def committed_outputs() -> list[dict]:
    """What the notebooks in the repository hold: the default study's results."""
    return [output for notebook in notebooks() for output in outputs_in(notebook_path(notebook))]


def committed_tables() -> dict[str, pd.DataFrame]:
    return {out["table"]: read_table(out["csv"]) for out in committed_outputs() if "table" in out}


def read_table(text: str) -> pd.DataFrame:
    """From a CSV that the writer wrote."""
    exact = dict.fromkeys([*NUMBERS, "published"], lambda cell: float(cell or "nan"))
    options: dict = {"keep_default_na": False, "na_values": "", "dtype": {"status": "str"}}
    return marked(pd.read_csv(io.StringIO(text), converters=exact, **options))
