"""The audit's measures, and its rule for drift."""

from dataclasses import replace

import numpy as np
import pytest

from cells import defined
from debias_clr.fairness.risk_model import RiskModel
from debias_clr.pipeline import monitor
from debias_clr.pipeline.drift import Comparison, flagged
from noise import noise, run_in

divide = defined("17_audit")["divide"]


@pytest.fixture(scope="module")
def drifted(tmp_path_factory):
    run = run_in(tmp_path_factory.mktemp("run"))

    def stays(seed, count=600):
        data = noise(run, count, 6, seed)
        data.X[:, 0] += 1.5 * data.stays["long_stay"]
        return data

    model = RiskModel().fit(stays(0).X, stays(0).stays["long_stay"].to_numpy(int))

    def flags(seed, change=lambda X, first: X):
        reference = monitor.measure(stays(seed), "ethnicity", model, 100, 0)
        new = stays(1000 + seed, 800)
        new = replace(new, X=change(new.X, new.groups("ethnicity")[:, None] == 0))
        rows = monitor.measure(new, "ethnicity", model, 100, 0, monitor.probe_rows_of(reference))
        compared = [Comparison({"by": "all"}, *pair) for pair in zip(rows, reference, strict=True)]
        return set(flagged(compared, 0.05).query("drift == 'yes'")["metric"])

    return flags


def test_stays_like_the_old_ones_seldom_raise_a_flag(drifted):
    assert sum(bool(drifted(seed)) for seed in range(1, 13)) <= 2


@pytest.mark.parametrize(
    ("change", "metric"),
    [
        (lambda X, first: X + 2 * first * np.eye(6)[5], "leakage_auc"),
        (lambda X, first: X - 2 * first * np.eye(6)[0], "true_positive_gap"),
        (lambda X, first: X[:, ::-1], "long_stay_auc"),
        (lambda X, first: 1.3 * X, "input_distance"),
    ],
)
def test_a_planted_change_is_flagged(drifted, change, metric):
    assert metric in drifted(1, change)


@pytest.mark.parametrize("column", ["site", "period"])
def test_no_patient_or_site_is_on_both_sides(tmp_path, random, column):
    data = noise(run_in(tmp_path), 400, 2)
    data.stays[column] = random.choice(list("abcd"), 400)
    fitting, audited = divide(data, column, 0)
    assert fitting.sum() > 50 and audited.sum() > 50
    for labels in (data.patients, data.stays[column]):
        assert not set(labels[fitting]) & set(labels[audited])


@pytest.mark.parametrize("column", ["site", "period"])
@pytest.mark.parametrize("seed", range(4))
def test_a_few_stray_stays_never_make_a_side_of_their_own(tmp_path, column, seed):
    data = noise(run_in(tmp_path), 400, 2)
    data.stays[column] = np.repeat(["2017", "2019", "2020", "2021", "2024"], [1, 3, 196, 198, 2])
    fitting, audited = divide(data, column, seed)
    assert fitting.sum() > 190 and audited.sum() > 190
    if column == "period":
        assert set(data.stays[column][audited]) == {"2021", "2024"}
