"""A small count must not follow from what is shown."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cells import computed, table_of
from debias_clr import InputError, open_run
from debias_clr.evaluation.bootstrap import Bootstrap
from debias_clr.evaluation.rows import counts_of
from debias_clr.fairness.gap_rows import prediction_rows
from debias_clr.fairness.inputs import Groups
from debias_clr.report.release import released
from debias_clr.rounding import rounded_confusion
from extracts import ward, write_study
from noise import noise, on, run_in


def shown(rows):
    return released(pd.DataFrame(rows), public_data=False)


def rates(flags, y, groups):
    """The rows for these flags of all the stays, each of which is a patient."""
    stays = np.arange(len(y))
    return prediction_rows(flags, ("model",), y, groups, stays, stays, bootstrap=Bootstrap(1000, 0))


@given(st.lists(st.integers(0, 40), min_size=2, max_size=6))
def test_the_whole_less_the_shown_parts_is_never_a_small_count(sizes):
    parts = {place: pd.DataFrame({"patient_id": range(size)}) for place, size in enumerate(sizes)}
    hidden = np.array(sizes)[shown(counts_of(parts, "part"))["value"].isna()]
    assert all(size in hidden for size in sizes if 1 <= size <= 10)
    if len(hidden):
        assert hidden.min() <= 10
        assert hidden.sum() == sum(sizes) or (len(hidden) > 1 and hidden.sum() > 10)


def test_one_patients_complement_is_hidden_in_every_table_of_counts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = open_run(write_study(tmp_path, ward(150, "s")))
    computed("01_data_prep", run, until="missing_inputs")
    for name, column in (("cohort", "level"), ("missing_inputs", "group"), ("groups", "group")):
        table = run.report.tables[name].set_index(column)
        assert table.loc[["non-hispanic"], ["value", "n"]].isna().all(axis=None)
        assert table.loc[["female"], "value"].notna().all()


def test_a_rate_is_hidden_if_few_patients_lie_on_either_side_of_it():
    y, codes = np.tile(np.repeat([0, 1], 50), 2), np.repeat([0, 1], 100)
    flags = np.arange(200) % 2
    flags[50:100] = np.arange(50) >= 3  # Three cases of the first group are missed.
    rows = rates({("m",): flags, ("even",): np.arange(200) % 2}, y, Groups(codes, ["a", "b"]))
    even = shown(rows).query("model == 'even'").set_index("metric")["value"]
    assert even["equalized_odds_difference"] == 0  # Less its change, it would give the hidden gap.
    assert np.isnan(even["equalized_odds_difference_change"])
    values = shown(rows).query("model == 'm'").set_index(["group", "metric"])["value"]
    assert values["a", "false_positive_rate"] == values["b", "false_positive_rate"] == 0.5
    # The second group's rate would give the first's, by subtraction from a pooled one.
    assert values[:, "true_positive_rate"].isna().all()
    assert values["all"].filter(regex="opportunity|odds|impact").isna().all()


def test_accuracy_is_hidden_with_a_small_confusion_cell_and_the_auc_is_not(tmp_path):
    run = run_in(tmp_path, methods=["debias_clr"], fractions=[0.8])
    run, data = replace(run, protocols=("held_out",)), noise(run, 500, 4)
    data.X[:, 0] += 4 * data.stays["long_stay"]  # Leaves a handful of errors.
    table = table_of("07_length_of_stay", on(run, data), "length_of_stay").query(
        "model == 'lr' and embedding == 'raw'"
    )
    assert list(table.dropna(subset="value")["metric"]) == ["auc"]


def test_rates_and_gaps_are_those_of_the_rounded_counts():
    cells = [[41, 17, 12, 33], [58, 24, 21, 16]]  # By group: TN, FP, FN and TP.
    codes, cell = np.divmod(np.repeat(range(8), np.ravel(cells)), 4)
    y, flags = np.divmod(cell, 2)
    rows = rates({("m",): flags}, y, Groups(codes, ["a", "b"]))
    table = shown(rows).set_index(["group", "metric"])
    assert list(table.loc[("a", "true_positive_rate"), ["n", "events"]]) == [105, 45]
    expected = {
        ("a", "true_positive_rate"): 35 / 45,
        ("a", "false_positive_rate"): 15 / (105 - 45),
        ("a", "selection_rate"): (35 + 15) / 105,
        ("b", "true_positive_rate"): 15 / 35,
        ("all", "equal_opportunity_difference"): 35 / 45 - 15 / 35,
        ("all", "balanced_accuracy"): (50 / 80 + 1 - 40 / 140) / 2,
    }
    for key, value in expected.items():
        assert table["value"][key] == round(value, 3), key


def test_rounding_never_turns_one_changed_flag_into_a_clear_change():
    y, codes, stays = np.arange(400) % 2, np.arange(400) // 200, np.arange(400)
    before = np.isin(stays, np.flatnonzero(y)[:52]) | (stays % 4 == 0) | (stays % 8 == 7) * codes
    after = before | (stays == 199)  # Group a's 52 cases found, shown as 50, become 53, or 55.
    flags = {("before",): before, ("after",): after}
    rows = rates(flags, y, Groups(codes, ["a", "b"]))
    change = shown(rows).set_index("metric").loc["equalized_odds_difference_change"]
    assert change["value"] == 0.05 and change["low"] <= 0


@given(st.lists(st.integers(0, 60), min_size=4, max_size=4))
def test_a_rounded_confusion_table_has_no_negative_cell_and_keeps_its_empty_ones(cells):
    table = rounded_confusion(np.array(cells))
    assert (table >= 0).all() and not table[np.equal(cells, 0)].any()


def test_an_unknown_score_is_too_coarse_to_tell_its_counts_and_its_interval_is_not_narrowed():
    row = {"metric": "my_rate", "low": 0.149, "high": 0.301, "n": 97, "patients": 97}
    table = shown([row | {"value": count / 97} for count in range(17, 22)])
    assert table[["value", "low", "high"]].drop_duplicates().to_numpy().tolist() == [
        [0.2, 0.1, 0.4]
    ]
    assert table["n"].isna().all()


def test_a_table_that_does_not_say_whom_it_rests_on_is_refused():
    with pytest.raises(InputError, match="needs a column `patients`"):
        shown([{"metric": "share", "value": 1 / 3}])


@pytest.mark.parametrize(
    "row",
    [
        {"metric": "share", "value": 1 / 3},
        {"metric": "share", "value": 1 / 3, "n": 3, "patients": 50},
        {"metric": "auc", "value": 0.7, "n": 50, "events": 47, "patients": 50},
        {"metric": "stays", "value": 3, "patients": 0},
    ],
)
def test_a_row_that_is_silent_or_mistaken_about_its_patients_is_suppressed(row):
    table = shown([row, {"metric": "stays", "value": 50, "patients": 50}])
    assert table["value"].isna().tolist() == [True, False] and "suppressed" in table["status"][0]
