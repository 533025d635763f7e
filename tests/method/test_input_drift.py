"""The audit of inputs, simulated on the demo's real stays with 400 on each side."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact, ttest_ind

from benchmarks.audit import CHANGES, halves
from debias_clr import load_cohort
from debias_clr.evaluation.dataset import Dataset
from debias_clr.pipeline import comparisons, inputs, words
from debias_clr.pipeline.drift import Comparison, flagged
from debias_clr.pipeline.presence import with_gone
from debias_clr.pipeline.slices import COLUMNS
from debias_clr.project import DEFAULT_STUDY
from debias_clr.report.release import released
from debias_clr.study import load_study

LEVEL = 0.01
# Beside the inputs stand the embedding's 8 measures for each of 3 attributes, here unchanged.
SAME = {"metric": "input_distance", "value": 1.0, "error": 0.1, "patients": 400}
OTHERS = [Comparison({"by": "all", "slice": "all"}, SAME, SAME)] * 24


@cache
def real_stays():
    cohort = load_cohort(DEFAULT_STUDY)
    data = Dataset.without_features(cohort.stays, load_study(DEFAULT_STUDY).attributes)
    return inputs.with_levels(data, cohort)


@cache
def past(seed):
    """The reference, and the stays to audit."""
    old, new = halves(real_stays(), seed)
    return comparisons.input_reference(
        replace(old, stays=old.stays.drop(columns=list(COLUMNS)))
    ), new


def audit(seed, change=lambda stays: stays, level=LEVEL):
    reference, new = past(seed)
    new, attributes = replace(new, stays=change(new.stays)), [a.column for a in new.attributes]
    return flagged(comparisons.of_inputs(new, reference, attributes, ["period"]) + OTHERS, level)


@pytest.mark.parametrize("name", CHANGES)
def test_a_large_change_is_flagged_nine_times_in_ten(name):
    change, metric = CHANGES[name]
    tables = [audit(seed, change) for seed in range(10)]
    assert sum(metric in set(table.query("drift == 'yes'")["metric"]) for table in tables) >= 9


def test_unchanged_stays_are_flagged_no_more_often_than_the_level():
    """At a level of 0.1, so that few repeats can tell. `make bench PARTS=audit` has the default."""
    flags = [(audit(seed, level=0.1)["drift"] == "yes").any() for seed in range(30)]
    assert np.mean(flags) <= 0.1


def test_it_says_what_changed_by_how_much_and_what_it_could_have_seen():
    table = released(audit(0, CHANGES["Black patients' SpO2 −5"][0]), public_data=False)
    value = table.set_index(["by", "slice", "metric"])["value"].sort_index()
    change = value["group", "black", "spo2_level_change"].item()
    assert -6.5 < change < -3.5
    start = f"Black patients: Mean SpO₂ has fallen by {-change:.1f} points, to 9"
    assert any(sentence.startswith(start) for sentence in words.changes(table))
    smallest = value["all", "all", "pulse_level_detectable"].item()
    assert f"Mean pulse, {smallest:.1f} beats a minute" in words.smallest_changes(table)


def test_the_smallest_change_is_flagged_about_nine_times_in_ten():
    def tested(seed, shift):
        old, new = (inputs.measure(side.stays) for side in halves(real_stays(), seed))
        then, now = (next(r for r in rows if r["metric"] == "pulse_level") for rows in (old, new))
        return Comparison({}, now | {"value": now["value"] + shift}, then).test(1e-4)

    smallest = tested(0, 0)[1]
    assert 0.8 <= np.mean([tested(seed, smallest)[0] for seed in range(60)]) < 1


@pytest.mark.parametrize("count", [0, 20, 33, 36, 45, 50])
def test_presence_is_judged_by_fishers_exact_test(count):
    now = {"metric": "pulse_present", "value": count / 50, "units": 50}
    then = {"value": 170 / 200, "units": 200}
    tails = [
        fisher_exact([[count, 50 - count], [170, 30]], side)[1] for side in ("less", "greater")
    ]
    assert Comparison({}, now, then).test(0.01)[0] == (min(tails) < 0.005)


def test_a_level_is_a_trimmed_mean_with_yuens_error(random):
    samples = [np.r_[random.normal(97, 2, 38), 70, 75], random.normal(95, 2, 40)]
    levels = [dict.fromkeys((f"{name}_level" for name in inputs.INPUTS), own) for own in samples]
    first, second = (
        inputs.measure(pd.DataFrame(own).assign(patient_id=range(40)))[1] for own in levels
    )
    ours = (first["value"] - second["value"]) / np.hypot(first["error"], second["error"])
    assert ours == pytest.approx(ttest_ind(*samples, equal_var=False, trim=0.1).statistic, rel=0.01)


def test_many_slices_do_not_blunt_the_overall_tests():
    def smallest(slices):
        sites = [Comparison({"by": "site"}, SAME, SAME)] * slices
        table = flagged([*OTHERS, *sites], LEVEL).query("metric == 'input_distance_detectable'")
        return table.groupby("by")["value"].max()

    assert smallest(1)["all"] == smallest(500)["all"] < smallest(500)["site"]


def test_a_site_is_compared_with_its_own_past():
    def with_a_site_apart(data):
        stays = data.stays.assign(site=np.where(np.arange(len(data.stays)) % 4, "a", "b"))
        stays["pulse_level"] += 30 * (stays["site"] == "b")
        return Dataset.without_features(stays, data.attributes)

    old, new = map(with_a_site_apart, halves(real_stays(), 0))
    past = comparisons.input_reference(old)
    assert "yes" not in set(flagged(comparisons.of_inputs(new, past, [], ["site"]), LEVEL)["drift"])
    new.stays["site"] = new.stays["site"].replace("b", "new")
    table = flagged(comparisons.of_inputs(new, past, [], ["site"]), LEVEL)
    assert list(table.query("drift == 'yes'")["slice"]) == ["new"]


def test_an_audit_in_which_everything_could_be_tested_has_no_status():
    table = with_gone(flagged(OTHERS, LEVEL), ["pulse"])
    assert table["status"].isna().all() and words.not_tested(table) == []
