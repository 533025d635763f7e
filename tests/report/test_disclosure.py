"""A small count must not follow from what is shown."""

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from debias_clr.fairness.inputs import Groups
from debias_clr.report.release import released
from debias_clr.stages import cohort_tables, length_of_stay
from debias_clr.stages.gap_rows import prediction_rows
from debias_clr.stages.rows import counts_of
from debias_clr.study import load_study
from extracts import cohort_of, ward
from noise import noise, run_in


def shown(rows):
    return released(pd.DataFrame(rows), public_data=False)


@given(st.lists(st.integers(0, 40), min_size=2, max_size=6))
def test_the_whole_less_the_shown_parts_is_never_a_small_count(sizes):
    parts = {place: pd.DataFrame({"patient_id": range(size)}) for place, size in enumerate(sizes)}
    hidden = np.array(sizes)[shown(counts_of(parts, "part"))["value"].isna()]
    assert all(size in hidden for size in sizes if 1 <= size <= 10)
    if len(hidden):
        assert hidden.min() <= 10
        assert hidden.sum() == sum(sizes) or (len(hidden) > 1 and hidden.sum() > 10)


def test_one_patients_complement_is_hidden_in_every_table_of_counts(tmp_path):
    cohort, study = cohort_of(tmp_path, ward(150, "s")), load_study(tmp_path / "study.yaml")
    for rows, column in (
        (cohort_tables.characteristics(study, cohort), "level"),
        (cohort_tables.missing_inputs(study, cohort), "group"),
        (cohort_tables.mapping(study, cohort, 11), "group"),
    ):
        table = shown(rows).set_index(column)
        assert table.loc[["non-hispanic"], ["value", "n"]].isna().all(axis=None)
        assert table.loc[["female"], "value"].notna().all()


def test_a_rate_is_hidden_if_few_patients_lie_on_either_side_of_it(tmp_path):
    y, codes = np.tile(np.repeat([0, 1], 50), 2), np.repeat([0, 1], 100)
    flags = np.arange(200) % 2
    flags[50:100] = np.arange(50) >= 3  # Three cases of the first group are missed.
    stays = np.arange(200)
    rows = prediction_rows(
        run_in(tmp_path),
        stays,
        y,
        Groups(codes, ["a", "b"]),
        stays,
        {("m",): flags, ("even",): stays % 2},
        ("model",),
    )
    even = shown(rows).query("model == 'even'").set_index("metric")["value"]
    assert even["equalized_odds_difference"] == 0  # Less its change, it would give the hidden gap.
    assert np.isnan(even["equalized_odds_difference_change"])
    values = shown(rows).query("model == 'm'").set_index(["group", "metric"])["value"]
    assert values["b", "true_positive_rate"] == values["a", "false_positive_rate"] == 0.5
    assert np.isnan(values["a", "true_positive_rate"])
    assert values["all"].filter(regex="opportunity|odds|impact").isna().all()


def test_accuracy_is_hidden_with_a_small_confusion_cell_and_the_auc_is_not(tmp_path):
    run = run_in(tmp_path)
    data = noise(run, 500, 4)
    data.X[:, 0] += 4 * data.stays["long_stay"]  # Leaves a handful of errors.
    table = shown(length_of_stay.table(run, data, ("held_out",))).query(
        "model == 'lr' and embedding == 'raw'"
    )
    assert list(table.dropna(subset="value")["metric"]) == ["auc"]
