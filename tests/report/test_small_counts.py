"""No count of 1 to 10 can be worked out from all that a private study publishes."""

import numpy as np
import pandas as pd
import pytest

from cells import computed
from debias_clr.evaluation.dataset import Dataset
from debias_clr.fairness.gap_rows import groups_of, prediction_rows
from debias_clr.workflow.run import open_run
from extracts import write_study
from solver import Solver, stays_of

COHORTS = 20


def planted(seed):
    """A few hundred stays. Rare groups, missing inputs and exclusions each come in small counts."""
    random = np.random.default_rng(seed)
    size = random.integers(250, 600)
    ids = np.array([f"s{number}" for number in range(size)])

    def some(among=True):
        """None, a count at either end of those that are hidden, or plenty."""
        count = random.choice([0, 1, 1, 2, 3, 4, 9, 10, 40, 70, 70])
        return np.isin(ids, random.permutation(ids[among & np.ones(size, bool)])[:count])

    gender = np.where(some(), "Unknown", random.choice(["F", "M"], size))
    ethnicity = random.choice(["White", "Black", "Hispanic"], size, p=[0.5, 0.3, 0.2])
    ethnicity = np.select([some(), some()], ["Asian", "Declined"], ethnicity)
    admitted = pd.Timestamp("2021-03-01")
    days = pd.to_timedelta(np.where(random.random(size) < 0.4, 9, 3), "D")
    warm = ~(some(gender == "F") | some(gender == "M"))
    readings = [(ids, "pulse", 80), (ids[warm], "temperature", 98)]
    tables = {
        "stays": pd.DataFrame(
            {"stay_id": ids, "patient_id": ids, "gender": gender, "ethnicity": ethnicity}
        ).assign(admitted=admitted, discharged=pd.Series(admitted + days).mask(some())),
        "diagnoses": pd.DataFrame({"stay_id": ids[~some()], "code": "I10"}),
        "reports": pd.DataFrame({"stay_id": ids[~some()], "text": "IMPRESSION: Edema."}),
        "vitals": pd.concat(
            pd.DataFrame(
                {"stay_id": own, "vital": vital, "time": admitted + pd.Timedelta(hours=hour)}
            ).assign(value=usual + random.integers(3, size=len(own)))
            for own, vital, usual in readings
            for hour in (1, 3)
        ),
    }
    return {name: table.to_csv(index=False) for name, table in tables.items()}


def publish(folder, seed):
    """Writes each table that is made of counts. Returns the solver, which has read them."""
    settings = {"attributes": ["gender", "ethnicity", "race"], "bootstrap": {"draws": 100}}
    run = open_run(write_study(folder, planted(seed), **settings))
    cohort = computed("01_data_prep", run, until="missing_inputs")["cohort"]
    run.saved["01_data_prep", "cohort"] = cohort
    computed("15_bias_in_the_data", run)
    study, random = run.study, np.random.default_rng(seed)
    data = Dataset.without_features(cohort.stays, study.attributes)
    y, scored = cohort.stays["long_stay"].to_numpy(int), np.flatnonzero(data.training(0, 0.7))
    flags = y ^ (random.random(len(y)) < random.choice([0.03, 0.15, 0.4]))
    predictions = [
        prediction_rows(
            {("m",): flags[scored]},
            ("model",),
            y,
            groups_of(data, each.column),
            data.patients,
            scored,
            bootstrap=run.bootstrap,
        ).assign(attribute=each.column)
        for each in study.attributes
    ]
    run.report.table("predictions", pd.concat(predictions, ignore_index=True))
    flag = np.where(np.isin(range(len(y)), scored), np.where(flags, "yes", "no"), "not held out")
    solver = Solver(
        stays_of(cohort, flag=flag), {each.column: each.groups for each in study.attributes}
    )
    assert set(solver.read(run.folders.public)) == {"cleaning"}  # It counts rows, not stays.
    return solver


@pytest.fixture(autouse=True)
def results_in_the_tests_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("seed", range(COHORTS))
def test_no_small_count_is_pinned_to_one_value(tmp_path, seed):
    solver = publish(tmp_path, seed)
    assert solver.small
    assert solver.pinned() == []


def test_the_solver_finds_one_behind_rates_of_true_counts(tmp_path):
    """Three women have no report. Their row is hidden, and the men's and everyone's are not."""
    stays = pd.DataFrame({"gender": ["female"] * 103 + ["male"] * 114, "step": "In the cohort"})
    stays = stays.assign(ethnicity="?", race="?", text=np.isin(range(217), range(100, 126)))
    rows = pd.DataFrame(
        {"group": ["female", "male", "all"], "value": [None, 0.202, 0.12], "n": [None, 115, 215]}
    )
    (tmp_path / "tables").mkdir()
    rows.assign(attribute="gender", item="text", metric="share").to_csv(
        tmp_path / "tables/missing_by_group.csv"
    )
    solver = Solver(stays.astype(object), {"gender": ("female", "male")})
    solver.read(tmp_path)
    assert solver.pinned() == [("missing_by_group.csv, line 2", 3)]
