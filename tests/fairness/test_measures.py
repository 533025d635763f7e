"""The measures that need risks, features or the model."""

import numpy as np
import pytest
from scipy.special import expit

from debias_clr import InputError
from debias_clr.fairness import (
    calibration_by_group,
    counterfactual_fairness,
    decompose_gap,
    individual_fairness,
    unawareness,
)

ROWS = 4000
GROUPS = np.where(np.arange(ROWS) % 2, "b", "a")
IS_A = GROUPS == "a"
GIVEN = {"sensitive_features": GROUPS, "draws": 100}


def test_calibration_finds_the_group_whose_risk_is_understated(random):
    risks = random.uniform(0.1, 0.7, ROWS)
    table = calibration_by_group(random.random(ROWS) < risks + 0.2 * IS_A, risks, **GIVEN)
    excess = table.loc["excess_risk"]
    assert list(excess["value"][["a", "b"]]) == pytest.approx([0.2, 0], abs=0.03)
    assert excess["value"]["(gap)"] > excess["chance_high"]["(gap)"]
    assert table["value"]["predicted_1", "b"] == pytest.approx(0.175, abs=0.01)


def test_neighbours_differ_only_where_the_model_uses_the_group(random):
    X = random.random((ROWS, 1))
    smooth, split = (
        individual_fairness(X, X[:, 0] / 2 + bonus * IS_A, **GIVEN)["value"].xs("(all)", level=1)
        for bonus in (0, 0.3)
    )
    assert list(smooth) == pytest.approx([0, 0, 1 / 6], abs=0.005)
    assert list(split[:2]) == pytest.approx([0.15, 0.3], abs=0.01)


def test_a_patients_own_stays_are_no_neighbours():
    X, patients = np.array([[0.0], [0], [1], [1]]), list("ppqq")
    table = individual_fairness(
        X, X[:, 0], sensitive_features=patients, patients=patients, neighbors=1
    )
    assert table["value"]["neighbour_difference", "(all)"] == 1


def test_only_the_excess_over_the_own_group_swap_shows_the_group(random):
    X = random.normal(size=(ROWS, 2)) + 0.5
    X[:, 1] = X[:, 1] / 10 + np.where(IS_A, 2, -2)

    def flips(column):
        table = counterfactual_fairness(
            lambda rows: rows[:, column] > 0, X, selected=[True] * 2, **GIVEN
        )
        return list(table["value"].xs("(all)", level=1))

    assert flips(0) == pytest.approx([0.31, 0.31, 0], abs=0.02)  # Φ(−0.5): the group plays no part.
    assert flips(1) == [1, 0, 1]


@pytest.mark.parametrize("proxy", [0, 6])
def test_the_attribute_adds_nothing_once_a_proxy_gives_it_away(random, proxy):
    X = random.normal(size=(ROWS, 2)) + np.outer(IS_A, [0, proxy])
    y = random.random(ROWS) < expit(2 * X[:, 0] + np.where(IS_A, 1, -1))
    found = unawareness(X, y, **GIVEN)["value"]
    assert found["proxy_auc", "a"] == pytest.approx(1 if proxy else 0.5, abs=0.03)
    assert (found["changed_share", "(all)"] > 0.12) == (not proxy)
    if not proxy:
        assert found["flip_attribute", "(all)"] == pytest.approx(0.38, abs=0.04)  # 2 Φ(0.5) − 1


def test_a_gap_splits_into_its_planted_parts(random):
    X = random.normal(size=(ROWS, 2)) + np.outer(IS_A, [1, 0])
    parts = decompose_gap(X, 0.5 * X[:, 0] + 0.2 * IS_A + random.normal(0, 0.3, ROWS), **GIVEN)
    assert list(parts["value"]) == pytest.approx([0.7, 0.2, 0.5], abs=0.05)
    assert parts["low"]["direct"] < 0.2 < parts["high"]["direct"]
    with pytest.raises(InputError, match="determine the group"):
        decompose_gap(IS_A[:, None], X[:, 0], **GIVEN)


@pytest.mark.parametrize(("few", "stays_each"), [(3, 1), (10, 1), (3, 10)])
def test_a_group_of_a_few_patients_gets_no_interval(random, few, stays_each):
    rows = np.arange(400)
    small = rows < few * stays_each
    table = calibration_by_group(
        small | (random.random(400) < 0.3),
        random.uniform(0.2, 0.4, 400),
        sensitive_features=np.where(small, "few", "many"),
        patients=np.where(small, rows // stays_each, rows),
        draws=100,
    ).loc["excess_risk"]
    unsure, sure = table.loc[["few", "(gap)"]], table.loc[["many", "(all)"]]
    assert unsure[["low", "high"]].isna().all(axis=None) and unsure["status"].notna().all()
    assert sure[["low", "high"]].notna().all(axis=None)
    assert table["patients"]["(all)"] == few + (~small).sum()
