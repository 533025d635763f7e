import numpy as np
import pandas as pd
import pytest
from fairlearn import metrics as fairlearn
from hypothesis import given
from hypothesis import strategies as st

from debias_clr import InputError, fairness_report
from debias_clr.fairness import resampling


def report(y, predicted, groups, **options):
    labels = ([int(digit) for digit in text] for text in (y, predicted))
    return fairness_report(*labels, sensitive_features=list(groups), **{"draws": 50} | options)


def test_the_example_of_fairlearns_guide():
    gaps = report("011110101000111111", "001011100111100110", "bbabbcccaacabccbcc").gaps
    assert list(gaps[:4]) == pytest.approx([0.25, 2 / 3, 0.2, 1.0])


def test_opposite_errors_do_not_cancel():
    assert report("1010", "1001", "aabb").gaps["average_odds_difference"] == 1


@given(st.integers(0, 10**6), st.integers(2, 4))
def test_intersections_equal_fairlearn_and_the_worst_pair(seed, count):
    random = np.random.default_rng(seed)
    y, predicted = random.integers(2, size=(2, 600))
    groups = pd.DataFrame(
        {"a": random.integers(count, size=600), "b": random.choice(["f", "m"], 600)}
    )
    found = fairness_report(y, predicted, sensitive_features=groups, draws=0)
    for name in found.gaps.index[:4]:
        expected = getattr(fairlearn, name)(y, predicted, sensitive_features=groups)
        assert found.gaps[name] == pytest.approx(expected)
    rates = found.by_group[["true_positive_rate", "false_positive_rate"]].to_numpy()
    pairs = [(a, b) for a in rates for b in rates]
    assert found.gaps["average_odds_difference"] == pytest.approx(
        max(np.abs(a - b).mean() for a, b in pairs)
    )
    assert found.gaps["disparate_impact"] == pytest.approx(min(a[0] / b[0] for a, b in pairs))
    assert found.by_group.index[0] == (0, "f")


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA])
def test_a_missing_group_is_counted_and_in_no_gap(missing):
    found = report("101011", "101000", ["a", "a", "b", "b", missing, missing])
    assert found.by_group["n"].to_dict() == {"a": 2, "b": 2, "(missing)": 2}
    assert found.gaps["equal_opportunity_difference"] == 0


def test_a_group_with_no_case_has_a_reason_and_never_a_zero():
    found = report("101000", "101010", "aabbcc")
    assert found.gaps[2:].isna().all() and found.gaps[:2].notna().all()
    assert (found.summary["status"][2:] == "no positive case in group c").all()
    assert np.isnan(found.by_group["true_positive_rate"]["c"])
    assert "zero in every group" in report("1010", "0000", "aabb").summary["status"].iloc[1]


def test_draws_that_lack_a_group_are_left_out_and_counted():
    line = report("1" * 21, "1" * 20 + "0", "a" * 20 + "b", draws=1000).summary.iloc[0]
    assert line["low"] == line["high"] == 1
    assert line["draws_left_out"] == pytest.approx(1000 * (20 / 21) ** 21, rel=0.12)


@pytest.mark.parametrize(
    ("y", "predicted", "groups", "cause"),
    [
        ([0, 1], [0, 1], ["a", "a"], "one group"),
        ([0, 1], [0, 1], [None, None], "one group or none"),
        ([0, 1], [0.2, 0.9], ["a", "b"], "probabilities"),
        (["no", "yes"], ["no", "yes"], ["a", "b"], "pos_label"),
        ([0, 1], [1, 2], ["a", "b"], "more than two"),
        ([0, None], [0, 1], ["a", "b"], "missing"),
        ([0, 1], [0], ["a", "b"], "length"),
        ([], [], [], "sensitive_features"),
        (pd.Series([0, 1]), [0, 1], pd.Series(["a", "b"], [1, 0]), "index differs"),
    ],
)
def test_what_cannot_be_scored_is_refused(y, predicted, groups, cause):
    with pytest.raises(InputError, match=cause):
        fairness_report(y, predicted, sensitive_features=groups)


def test_a_named_positive_label():
    y, predicted = ["yes", "no", "yes", "no"], ["yes", "no", "no", "no"]
    found = fairness_report(y, predicted, sensitive_features=list("aabb"), pos_label="yes")
    assert list(found.by_group["true_positive_rate"]) == [1, 0]


@pytest.mark.parametrize("kinds_from", [0, 10**9])
def test_intervals_and_chance_follow_patients_and_not_rows(random, monkeypatch, kinds_from):
    monkeypatch.setattr(resampling, "KINDS_FROM", kinds_from)
    patient = np.repeat(np.arange(1000), 4)
    groups, predicted = (patient < 200), (random.random(1000) < 0.5 + 0.3 * (np.arange(1000) < 200))
    line = fairness_report(
        patient % 2, predicted[patient], sensitive_features=groups, patients=patient, draws=2000
    ).summary.iloc[0]
    error = np.sqrt(predicted[:200].var() / 200 + predicted[200:].var() / 800)
    assert line["high"] - line["low"] == pytest.approx(2 * 1.96 * error, rel=0.08)
    null = np.sqrt(predicted.var() * (1 / 200 + 1 / 800))
    assert line["chance"] == pytest.approx(null * np.sqrt(2 / np.pi), rel=0.08)


@pytest.mark.parametrize("kinds_from", [0, 10**9])
def test_a_patient_in_two_groups_is_drawn_whole(random, monkeypatch, kinds_from):
    monkeypatch.setattr(resampling, "KINDS_FROM", kinds_from)
    predicted, patient = random.integers(2, size=50).repeat(2), np.arange(100) // 2
    found = fairness_report(predicted, predicted, sensitive_features=[0, 1] * 50, patients=patient)
    assert found.summary["high"].iloc[0] == 0
