"""The chapters' use of the fairness tools."""

from dataclasses import replace

import numpy as np
import pytest

from debias_clr import fairness_report
from debias_clr.fairness.comparison import flags_of_each
from debias_clr.fairness.reliance import block_shap
from debias_clr.stages.gap_rows import groups_of, prediction_rows
from debias_clr.stages.risk_models import chains, long_stay
from noise import noise, run_in


def test_no_fit_sees_a_held_out_label_or_group(tmp_path):
    run = run_in(tmp_path, leakage={"methods": ["leace"]})
    data = noise(run, 400, 6)
    train, y, groups = data.training(0, 0.5), long_stay(data), data.groups("ethnicity")
    other = data.stays.assign(
        long_stay=y == train, ethnicity=data.stays["ethnicity"].where(train, "hispanic")
    )
    risks = [
        chains(run, each, "ethnicity", (0,))["leace", 0].risks(data.X)
        for each in (data, replace(data, stays=other))
    ]
    np.testing.assert_array_equal(*risks)
    rest = groups, data.patients, train, ~train, run.study.fairness.model_dump()
    first, second = (
        flags_of_each(data.X, data.X, labels, *rest) for labels in (y, (y == train).astype(int))
    )
    assert all(
        np.array_equal(first[name], second[name]) and first[name].any()
        for name in first.keys() - {"interpretable_model"}
    )


def test_the_tables_hold_the_public_functions_gaps_and_pair_their_changes(tmp_path, random):
    run = run_in(tmp_path, public_data=True)  # A private study rounds the counts first.
    data, (first, second) = noise(run, 400, 2), random.integers(2, size=(2, 400))
    flags = {("first",): first, ("second",): second, ("again",): first}
    given = data.patients, long_stay(data), groups_of(data, "ethnicity"), np.arange(400)
    rows = (
        prediction_rows(run, *given, flags, ("model",))
        .query("group == 'all'")
        .set_index(["model", "metric"])
    )
    expected = fairness_report(
        long_stay(data), second, sensitive_features=data.stays["ethnicity"], patients=data.patients
    )
    ends = ["value", "low", "high"]
    np.testing.assert_allclose(
        rows.loc["second"].loc[expected.gaps.index, ends], expected.summary[ends]
    )
    assert list(rows.loc[("again", "equalized_odds_difference_change"), ends]) == [0, 0, 0]


def test_shap_gives_a_block_its_own_terms_and_half_of_an_interaction(random):
    X, baseline = random.normal(size=(20, 4)), np.array([1.0, 0, 0, 0])
    values = block_shap(
        lambda x: 2 * x[:, 0] + x[:, 1] + x[:, 2] * x[:, 3], X, np.array([0, 0, 1, 2]), baseline
    )
    half = X[:, 2] * X[:, 3] / 2
    assert values == pytest.approx(np.c_[2 * (X[:, 0] - 1) + X[:, 1], half, half])
