"""The cohort that notebook 1 selects, and an exclusion that a user adds to it."""

from dataclasses import fields

import pandas as pd
import pytest

from cells import computed
from debias_clr import load_cohort, open_run
from debias_clr.cohort.build import select_cohort
from extracts import ward, write_study


@pytest.fixture
def notebook(tmp_path, monkeypatch):
    """Its variables, for an extract in which each kind of exclusion picks a stay."""
    monkeypatch.chdir(tmp_path)
    tables = ward(60, "s")
    for name, stay in (("diagnoses", "s1"), ("vitals", "s2")):
        lines = tables[name].splitlines(keepends=True)
        tables[name] = "".join(line for line in lines if not line.startswith(f"{stay},"))
    tables["stays"] += "s98,ps98,2019-07-13 06:00:00,,F,Hispanic,=1+1,@north\n"
    tables["stays"] += "s99,ps99,2019-07-13 06:00:00,2019-07-15 06:00:00,F,Hispanic,=1+1,west\n"
    sites = {"where": {"site": ["s clinic", "@north", "<i>south</i>"]}}
    run = open_run(write_study(tmp_path, tables, cohort=sites))
    return computed("01_data_prep", run, until="cohort")


def test_notebook_1_selects_the_cohort_of_load_cohort(notebook, tmp_path):
    found, expected = notebook["cohort"], load_cohort(tmp_path / "study.yaml")
    assert list(found.excluded["stay_id"]) == ["s1", "s2", "s98", "s99"]
    assert found.excluded["reason"].nunique() == 4
    for field in fields(expected):
        ours, theirs = getattr(found, field.name), getattr(expected, field.name)
        if isinstance(theirs, pd.DataFrame | pd.Series):
            assert ours.equals(theirs), field.name
        else:
            assert ours == theirs, field.name


def test_an_added_exclusion_also_drops_the_stays_vitals(notebook):
    records, before = notebook["records"], notebook["cohort"]
    chosen = records.stays["stay_id"].isin(["s3", "s4"])
    cohort = select_cohort(records, notebook["exclusions"] | {"Chosen": chosen})

    kept = set(before.stays["stay_id"]) - {"s3", "s4"}
    assert list(cohort.excluded.query("reason == 'Chosen'")["stay_id"]) == ["s3", "s4"]
    for table in (cohort.stays, cohort.vitals, cohort.diagnoses, cohort.reports):
        assert set(table["stay_id"]) == kept
    assert set(cohort.vitals["stay_id"].cat.categories) == kept
    assert len(cohort.vitals) == before.vitals["stay_id"].isin(kept).sum() < len(before.vitals)
