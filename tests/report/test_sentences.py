"""Each rule that picks a sentence, in each of its branches. Untested never reads as all clear."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cells import committed, computed, defined, findings_of
from debias_clr.evaluation.leakage_rows import STRONGEST
from debias_clr.lookup import where
from debias_clr.pipeline.words import changes
from debias_clr.report.gap_views import ODDS
from debias_clr.report.phrases import counted, found_among, span, spelled
from debias_clr.workflow.agreement import conclusion
from noise import noise, on, run_in

NONE = np.nan, np.nan, np.nan
FALLS, RISES, UNCLEAR = (-0.1, -0.2, -0.05), (0.1, 0.05, 0.2), (0, -0.1, 0.1)


def on_leakage(table, name="leakage"):
    return findings_of("08_leakage", leakage=table)[name]


def on_planted(table):
    return findings_of("10_planted_bias", planted=table)["planted"]


def on_fairness(table, name="fairness"):
    return findings_of("13_fairness", fairness=table)[name]


def on_missing(table):
    return findings_of("15_bias_in_the_data", missing_by_group=table)["data_bias"]["missing"]


def setting(table, numbers, **keys):
    """The table with this value and interval in the rows with these keys."""
    table, rows = table.copy(), where(table, **keys).index
    assert len(rows), keys
    table.loc[rows, ["value", "low", "high"]] = numbers
    table.loc[rows, "status"] = "too few stays" if numbers is NONE else None
    return table


def blank(name):
    return setting(committed(name), NONE)


def of_race(name):
    return where(committed(name), attribute="race")


@pytest.mark.parametrize(
    ("raw", "after", "change", "found", "advice"),
    [
        (NONE, NONE, NONE, "too few patients to tell whether", "gather more stays"),
        ((0.7, 0.6, 0.8), (0.7, 0.6, 0.8), NONE, "too few patients", "gather more stays"),
        ((0.52, 0.45, 0.6), (0.5, 0.4, 0.6), UNCLEAR, "could not detect", "nothing to show"),
        ((0.7, 0.6, 0.8), (0.7, 0.6, 0.8), UNCLEAR, "does not clearly change", "Do not describe"),
        ((0.8, 0.7, 0.9), (0.7, 0.6, 0.8), FALLS, "does not stop it", "Do not describe"),
        ((0.7, 0.6, 0.8), (0.5, 0.4, 0.6), FALLS, "no longer detect", "worth a trial"),
    ],
)
def test_the_summary_of_leakage(raw, after, change, found, advice):
    table = setting(of_race("leakage"), raw, embedding="raw", metric="auc")
    table = setting(table, after, embedding="debias_clr", metric="auc")
    said = on_leakage(setting(table, change, metric="auc_change"), "plain_leakage")
    assert found in said["summary_found"] and advice in said["summary_advice"]
    assert ("No figure" in said["summary_sure"]) == (change is NONE)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ((0, -0.01, 0.01), "for gender, ethnicity and race costs little or none"),
        (FALLS, "for race clearly costs"),
        (UNCLEAR, "for race may or may not cost"),
        (NONE, "too few patients to test what debiasing for race costs"),
    ],
)
def test_the_summary_of_cost(change, words):
    table = setting(committed("leakage"), (0, -0.01, 0.01), metric="auc_change")
    said = on_leakage(setting(table, change, attribute="race"), "plain_leakage")
    assert words in said["summary_cost"]


def with_gap(gap):
    table = setting(of_race("fairness"), UNCLEAR, metric=f"{ODDS}_change")
    table = setting(table, (0.05, 0, 0.1), metric=f"{ODDS}_shuffled")
    return setting(table, gap, metric=ODDS)


@pytest.mark.parametrize(
    ("gap", "found", "advice"),
    [
        (NONE, "too few patients", "could not be compared by race"),
        ((0.08, 0, 0.2), "no more than chance", "no reason to adjust"),
        ((0.3, 0.2, 0.4), "more than chance would explain.", "Have clinicians review"),
    ],
)
def test_the_summary_of_fairness(gap, found, advice):
    said = on_fairness(with_gap(gap), "plain_fairness")
    assert found in said["summary_found"] and advice in said["summary_advice"]
    assert ("no reason" in said["summary_advice"]) == (advice == "no reason to adjust")


@pytest.mark.parametrize(
    ("accuracy", "change", "recommended"),
    [
        ((0.7, 0.65, 0.75), UNCLEAR, True),
        ((0.5, 0.5, 0.5), UNCLEAR, False),
        ((0.6, 0.55, 0.65), FALLS, False),
        (NONE, NONE, False),
    ],
)
def test_a_remedy_has_to_stay_accurate(accuracy, change, recommended):
    table, keys = with_gap((0.3, 0.2, 0.4)), {"mitigation": "reweighting"}
    table = setting(table, FALLS, metric=f"{ODDS}_change", **keys)
    table = setting(table, accuracy, metric="balanced_accuracy", **keys)
    table = setting(table, change, metric="balanced_accuracy_change", **keys)
    advice = on_fairness(table, "plain_fairness")["summary_advice"]
    assert ("no clear loss of accuracy: Reweighting." in advice) == recommended
    assert ("We do not recommend Reweighting" in advice) != recommended


def test_remedies_that_were_not_tested_are_not_said_to_have_failed():
    table = setting(with_gap((0.3, 0.2, 0.4)), NONE, metric=f"{ODDS}_change")
    assert (
        "too few patients to test any remedy"
        in on_fairness(table, "plain_fairness")["summary_advice"]
    )


def test_lists_of_mitigations():
    table = setting(committed("fairness"), UNCLEAR, metric=f"{ODDS}_change")
    table = setting(table, FALLS, metric=f"{ODDS}_change", mitigation="reweighting")
    table = setting(table, RISES, metric=f"{ODDS}_change", mitigation="reranking", attribute="race")
    expected = (
        "narrow the equalized-odds gap: Reweighting. That clearly widen it: Re-ranking (race)."
    )
    assert on_fairness(table)["odds_changes"].endswith(expected)
    said = on_fairness(setting(table, NONE, attribute="gender"))
    assert said["cost"].endswith("Of 48 comparisons, 16 could not be made, for gender.")
    assert "cannot be estimated for gender" in said["before"]
    assert "no intersections" in on_fairness(of_race("fairness"))["intersections"]


@pytest.mark.parametrize("splits", [1, 5])
@pytest.mark.parametrize(
    ("change", "words"),
    [
        (FALLS, "are: Principal components for race."),
        (UNCLEAR, "are: none."),
        (NONE, "are: none (1 of 8 comparisons could not be made)."),
    ],
)
def test_the_controls_are_judged_however_many_splits_they_ran_on(splits, change, words):
    table = setting(of_race("leakage").assign(splits=splits), UNCLEAR, metric="auc_change")
    table = setting(table, change, metric="auc_change", embedding="pca")
    assert conclusion(on_leakage(table)["others"]).endswith(words)


def test_leakage_that_is_absent_unclear_or_not_run():
    table = where(committed("leakage"), embedding=["raw", "debias_clr"])
    table = setting(table, NONE, attribute="gender")
    table = setting(table, (0.52, 0.4, 0.6), attribute="race", metric="auc", **STRONGEST)
    said = on_leakage(table)
    assert "For race it is not clearly above chance" in said["raw"]
    assert "For gender there are too few patients, and leakage was not tested" in said["raw"]
    assert "(not available for gender)" in said["debias_clr"]
    assert said["leace"] == "LEACE was not run in this study."
    assert said["others"] == "No control or peer was run in this study."


def test_a_target_is_met_only_if_all_of_it_was_scored():
    table = setting(committed("leakage"), (0, 0, 0), metric="auc_change")
    met = setting(table, (0.9, 0.8, 1), metric="leakage_removed")
    for own, words in (
        (table, "misses the floor"),
        (met, "meets the floor"),
        (setting(met, NONE, attribute="race"), "Not every part of the floor could be scored"),
    ):
        assert words in on_leakage(own)["targets"]


def test_the_planted_control():
    table = setting(committed("planted"), (0, 0, 0), metric="auc_change")
    for share, words in (((1, 1, 1), "meets"), ((0.5, 0, 1), "misses"), (NONE, "not be scored")):
        assert words in on_planted(setting(table, share, metric="leakage_removed"))["target"]
    assert "not run" in on_planted(where(table, embedding="raw"))["target"]
    for auc, words in (((0.9, 0.8, 1), "from 250 rows on"), ((0.5, 0.4, 0.6), "at no size")):
        assert on_planted(setting(table, auc, metric="auc"))["found"].count(words) == 3


@pytest.mark.parametrize(
    ("change", "words"),
    [(FALLS, "is lower"), (RISES, "is higher"), (UNCLEAR, "not clearly"), (NONE, "cannot be")],
)
def test_the_first_hours(change, words):
    table = setting(committed("first_hours"), change, metric="auc_change")
    assert words in findings_of("11_first_hours", first_hours=table)["early"]["auc"]


def test_gaps_in_the_data():
    table = setting(
        of_race("missing_by_group"), (0.01, 0, 0.1), metric=["share_gap", "share_gap_shuffled"]
    )
    assert on_missing(table).endswith("are: none.")
    table = setting(table, (0.5, 0.4, 0.6), metric="share_gap", item="pulse")
    said = on_missing(setting(table, NONE, item="spo2"))
    assert said.endswith("are: for race, “Pulse”. Another 1 could not be tested.")


def test_what_the_model_relies_on():
    table = setting(of_race("reliance"), (0.01, 0, 0.1), metric=["shap_gap", "shap_gap_shuffled"])
    table = setting(table, (0.5, 0.4, 0.6), metric="shap_gap", embedding="raw", block="vitals")
    table = setting(table, NONE, embedding="leace")
    said = findings_of("16_what_models_rely_on", reliance=table)["reliance"]["gaps"]
    assert "Raw: vitals (race); Debias-CLR: none; LEACE: unknown" in said


@pytest.mark.parametrize(
    ("numbers", "words"),
    [
        (FALLS, "Supported: “SC-WEAT falls”"),
        (RISES, "Not supported: “SC-WEAT falls”"),
        (UNCLEAR, "Inconclusive: “SC-WEAT falls”"),
        (NONE, "Not tested: “SC-WEAT falls”"),
    ],
)
def test_a_verdict(numbers, words):
    table = setting(where(committed("verdict"), claim="sc_weat_falls"), numbers)
    assert words in findings_of("12_verdict", verdict=table)["verdict"]["brief"]
    assert defined("12_verdict")["judged"](table.iloc[0]).startswith(words.split(":")[0])


def test_with_no_reports_the_verdicts_rest_on_diagnoses_and_any_other_gap_has_its_reason(tmp_path):
    run = run_in(tmp_path, methods=["debias_clr"], bootstrap={"draws": 100})
    stays = noise(run, 300, 4)
    stays.stays["procedure_phenotype"] = None
    run = replace(on(run, stays), protocols=("held_out",))
    table = computed("12_verdict", run, until="verdicts")["verdicts"].set_index("claim")
    assert table["value"][["sc_weat_falls", "more_data_helps"]].notna().all()
    assert "`methods` lack" in table["status"]["cutout_helps"]


@pytest.mark.parametrize(
    ("drift", "words"),
    [
        (["yes", "no"], "Leakage AUC"),
        (["no", "no"], "None of 2"),
        (["untested", "no"], "None of 1; 1 not tested"),
        (["untested", "untested"], "Not tested"),
        (["", ""], ""),
    ],
)
def test_the_audits_column_for_drift(drift, words):
    rows = pd.DataFrame({"metric": ["leakage_auc", "input_distance"], "drift": drift})
    assert defined("17_audit")["drift_in"](rows) == words


@pytest.mark.parametrize(
    ("value", "change", "words"),
    [
        (0.5, -0.4, "has fallen by 40.0 in 100, to 50.0 in 100."),
        (0.9, 0.4, "has risen by 40.0 in 100, to 90.0 in 100."),
        (0.5, None, "has changed, to 50.0 in 100."),
        (0, None, "is zero. The input has gone."),
        (None, None, "has changed. The figures would reveal a small count."),
    ],
)
def test_a_change_in_words(value, change, words):
    rows = {"metric": ["pulse_present", "pulse_present_change"], "value": [value, change]}
    table = pd.DataFrame(rows).assign(by="site", slice="north", drift=["yes", ""])
    assert changes(table) == [f"Site north: Share with pulse {words}"]


def test_phrases_for_what_is_absent():
    line, absent = pd.Series({"value": 1, "low": None, "metric": "m"}), pd.Series({"value": None})
    assert (counted(line), counted(absent)) == ("1", "a suppressed number of")
    assert spelled({"a": line, "b": absent}) == "1.00 for a (not available for b)"
    assert spelled({"b": absent}) == span(pd.Series([np.nan])) == "not available"
    assert (span(pd.Series([1.0])), span(pd.Series([2.0, 1]))) == ("1.00", "1.00 to 2.00")
    assert found_among([], 2, 0) == "none" and found_among([], 0, 2).startswith("unknown")


CHAPTERS = {
    "02_embedding": ["autoencoders"],
    "03_feature_selection": ["attribute_prediction", "selection"],
    "05_training": ["training"],
    "06_sc_weat": ["sc_weat"],
    "07_length_of_stay": ["length_of_stay"],
    "08_leakage": ["leakage"],
    "09_what_carries_it": ["explanations", "sc_weat_by_phenotype", "changed_predictions"],
    "11_first_hours": ["first_hours"],
    "12_verdict": ["verdict"],
    "13_fairness": ["fairness", "fairness_measures"],
    "14_sepsis_alert": ["sepsis_counts", "sepsis_alert"],
    "15_bias_in_the_data": [
        "exclusions_by_group",
        "vital_frequency",
        "missing_by_group",
        "unknown_attributes",
    ],
    "16_what_models_rely_on": ["reliance"],
    "17_audit": ["audit"],
}


@pytest.mark.parametrize("notebook", CHAPTERS)
def test_with_every_number_suppressed_no_chapter_says_that_nothing_was_found(notebook):
    tables = {name: blank(name) for name in CHAPTERS[notebook]}
    if "audit" in tables:
        tables["audit"]["drift"] = "untested"
    all_clear = ("none", "no reason", "no clear", "not clearly", "within chance", "inconclusive")
    found = findings_of(notebook, **tables)
    assert found
    for findings in found.values():
        said = " ".join(findings.values()).lower()
        assert said
        assert not [words for words in (*all_clear, "meets", " 0 ", "nan") if words in said]
