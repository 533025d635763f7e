"""Rounding passes the comparison of two runs, and anything more fails it."""

import pandas as pd
import pytest

from debias_clr.report.tolerances import kind_of, tolerance_of
from debias_clr.workflow.agreement import conclusion
from debias_clr.workflow.tolerance import compare_table

HEADER = "model,metric,value,low,high,n,events,status\n"
ROWS = [
    "linear,auc,0.700,0.600,0.800,400,100,\n",
    "linear,auc_change,0.002,-0.010,0.010,400,100,\n",
    "linear,stays,2014,,,,,\n",
    "linear,observed_2,0.250,0.100,0.500,12,,\n",
]
CSV = HEADER + "".join(ROWS)


def faults(committed, rerun):
    return compare_table("t", committed, rerun).faults


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("0.700", "0.703"),
        ("0.250,0.100,0.500,12", "0.231,0.090,0.480,13"),
        ("0.250,0.100,0.500,12", "0.300,,,10"),  # A bin of ten patients gets no interval.
    ],
)
def test_rounding_passes(old, new):
    assert not faults(CSV, CSV.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("0.700", "0.750"),
        ("0.800", "0.850"),
        ("0.002", "0.008"),  # A narrow interval leaves less room.
        ("2014", "2015"),
        ("0.800,400", "0.800,401"),
        ("0.500,12", "0.500,20"),
        ("0.700", ""),
        (ROWS[2], ""),
        (ROWS[2], 2 * ROWS[2]),
        (ROWS[0] + ROWS[1], ROWS[1] + ROWS[0]),
        ("linear,stays", "rf,stays"),
        ("status", "state"),
    ],
)
def test_any_other_change_fails(old, new):
    assert faults(CSV, CSV.replace(old, new))


def test_a_rerun_cannot_widen_its_own_tolerance():
    assert faults(CSV, CSV.replace("0.700,0.600,0.800", "0.700,0.100,1.000"))


def forests(moves):
    lines = (
        f"{split},rf,auc,{0.7 + move},{0.65 + move},{0.75 + move},400,100,\n"
        for split, move in enumerate(moves)
    )
    return f"split,{HEADER}" + "".join(lines)


def test_a_chaotic_learners_fits_may_scatter_but_not_all_move_one_way():
    assert not faults(forests([0] * 6), forests([0.07, -0.07] * 3))
    (fault,) = faults(forests([0] * 6), forests([-0.07] * 6))
    assert "a learner's mean" in fault


@pytest.mark.parametrize(
    ("keys", "kind"),
    [
        ({"metric": "share_gap"}, "exact"),
        ({"metric": "size_change"}, "smooth"),
        ({"metric": "auc", "model": "strongest", "splits": 5}, "strongest"),
        ({"metric": "auc", "model": "mean"}, "averaged"),
        ({"metric": "accuracy", "model": "lr"}, "jumpy"),
        ({"metric": "auc", "model": "linear", "embedding": "adversarial"}, "chaotic"),
        ({"metric": "loss", "low": None}, "fixed"),
        ({"metric": "a_new_metric", "low": None}, "exact"),
    ],
)
def test_the_kinds_of_row(keys, kind):
    assert kind_of(pd.Series({"low": 0.1, "high": 0.3} | keys)) == kind


def test_one_changed_prediction_in_a_small_class_is_within_tolerance():
    """With 15 cases in 400, flagging one of them takes MCC from 0 to √(385 / (15 · 399))."""
    line = {"model": "svm", "metric": "mcc", "low": 0.0, "high": 0.0, "n": 400, "events": 15}
    assert tolerance_of(pd.Series(line)) > (385 / (15 * 399)) ** 0.5


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("It falls by 0.13 in 5.", True),
        ("It falls by 0.13 in 5 (borderline).", True),
        ("It falls by 0.13 in 5 (borderline: race (diagnosis phenotypes) and gender).", True),
        ("It falls by 0.13 in 5 (12 comparisons are borderline).", True),
        ("It falls by 0.13 in 5. Borderline: Reweighting (race).", True),
        ("It falls by 0.13 in 5. For race this is borderline: a rerun could differ.", True),
        ("It rises by 0.12 in 5.", False),
        ("It falls by 0.12 in 4.", False),
    ],
)
def test_a_conclusion_is_a_sentences_words_and_counts(text, same):
    assert (conclusion(text) == conclusion("It falls by 0.12 in 5.")) == same
