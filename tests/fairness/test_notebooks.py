"""The notebooks' use of the fairness tools."""

from dataclasses import replace

import numpy as np
import pytest

from cells import computed
from debias_clr import fairness_report
from debias_clr.evaluation.dataset import Split
from debias_clr.fairness.comparison import flags_of_each
from debias_clr.fairness.gap_rows import groups_of, prediction_rows
from debias_clr.fairness.reliance import block_shap
from noise import noise, on, run_in


def test_no_fit_sees_a_held_out_label_or_group(tmp_path):
    few_probes = {"splits": [0], "folds": 2, "trees": 1, "permutations": 1}
    run = run_in(tmp_path, leakage={"methods": ["leace"], "others": []} | few_probes)
    data = noise(run, 400, 6)
    train, y, groups = data.training(0, 0.5), data.outcome("long_stay"), data.groups("ethnicity")
    other = data.stays.assign(
        long_stay=y == train, ethnicity=data.stays["ethnicity"].where(train, "hispanic")
    )
    key, risks = (Split("held_out", 0, "ethnicity", 0.5), "leace"), []
    for each in (data, replace(data, stays=other)):
        models = computed("13_fairness", on(run, each), until="models")["models"]
        risks.append(models[key].risks(data.X))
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
    run = run_in(tmp_path)
    data, (first, second) = noise(run, 400, 2), random.integers(2, size=(2, 400))
    flags = {("first",): first, ("second",): second, ("again",): first}
    given = data.outcome("long_stay"), groups_of(data, "ethnicity"), data.patients, np.arange(400)
    rows = (  # A private study rounds the counts first.
        prediction_rows(flags, ("model",), *given, bootstrap=run.bootstrap, round_counts=False)
        .query("group == 'all'")
        .set_index(["model", "metric"])
    )
    expected = fairness_report(
        data.outcome("long_stay"),
        second,
        sensitive_features=data.stays["ethnicity"],
        patients=data.patients,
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
