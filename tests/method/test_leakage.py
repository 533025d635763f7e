from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cells import computed, defined, table_of
from debias_clr import Leace
from debias_clr.errors import TooFewError
from debias_clr.evaluation.leakage_rows import share_removed
from debias_clr.lookup import row
from debias_clr.splits import fold_numbers, permuted_groups
from debias_clr.study import METHODS
from noise import noise, on, run_in

STRONGEST = {"model": "strongest", "trained": "either"}
FEW_PROBES = {"splits": [0], "folds": 2, "trees": 1, "permutations": 1}


def test_shuffles_keep_patients_whole_and_strata_intact():
    patients, sites = np.arange(120) // 2, np.arange(120) // 40
    groups = np.where(patients == 0, -1, (patients % 20 < 5 * sites).astype(int))
    shuffled = permuted_groups(groups, patients, 20, 0, sites)
    assert (shuffled[::2] == shuffled[1::2]).all() and (shuffled[:2] == -1).all()
    for site in range(3):
        assert (shuffled[sites == site].sum(axis=0) == groups[sites == site].sum()).all()
    assert len(np.unique(shuffled, axis=1).T) == 20


def test_folds_keep_clusters_whole():
    folds = fold_numbers(np.arange(100) // 2, 5, 0)
    assert (folds[::2] == folds[1::2]).all() and list(np.bincount(folds)) == [20] * 5


def test_the_share_removed_by_hand():
    before = np.full(101, 0.72)
    assert share_removed(before, before - 0.05, 0.52)[0] == pytest.approx(0.25)
    assert share_removed(before, before - 0.3, 0.52)[0] == 1
    with pytest.raises(TooFewError):
        share_removed(np.linspace(0.5, 0.7, 101), before, 0.52)


def test_a_patients_repeated_stays_do_not_pass_for_leakage(tmp_path):
    run = run_in(
        tmp_path,
        public_data=True,
        leakage={"methods": ["leace"], "others": [], "splits": [0, 1], "trees": 5},
    )
    data = noise(run, 1000, 40)
    table = table_of(
        "08_leakage", on(run, replace(data, X=data.X[::2].repeat(2, axis=0))), "leakage"
    )
    assert row(table, embedding="raw", metric="auc", **STRONGEST)["value"] < 0.6
    assert "nothing to measure" in row(table, metric="leakage_removed", **STRONGEST)["status"]


def test_probes_find_each_planted_bias_and_leace_removes_only_the_shift(tmp_path):
    run = run_in(
        tmp_path,
        public_data=True,
        leakage={"trees": 5, "folds": 2},
        planted={"rows": [2000], "width": 6, "permutations": 1},
    )
    run.saved["08_leakage", "debiasers"] = {"leace": Leace()}
    table = table_of("10_planted_bias", run, "planted")
    for kind in ("shift", "variance", "interaction"):
        assert (
            0.75
            < row(table, attribute=kind, embedding="raw", metric="auc", **STRONGEST)["value"]
            < 0.87
        )
        share = row(table, attribute=kind, metric="leakage_removed", **STRONGEST)["value"]
        assert share > 0.8 if kind == "shift" else share < 0.8


def test_no_method_sees_a_held_out_patient(tmp_path):
    settings = {"methods": METHODS, "others": [], "adversary_steps": 3}
    run = run_in(tmp_path, leakage=settings | FEW_PROBES, bootstrap={"draws": 100})
    data = noise(run, 200, 10)
    held_out = ~data.training(0, 0.5)
    stays = data.stays.assign(ethnicity=data.stays["ethnicity"].mask(held_out, "hispanic"))
    changed = replace(data, stays=stays, X=data.X + held_out[:, None].astype(np.float32))
    before, after = (
        computed("08_leakage", on(run, each))["fitted"]["ethnicity"] for each in (data, changed)
    )
    for method in METHODS:
        np.testing.assert_array_equal(
            before[method, 0].transform(data.X)[~held_out],
            after[method, 0].transform(changed.X)[~held_out],
            method,
        )


def test_the_permutation_test_finds_a_planted_association_only(tmp_path):
    settings = {"methods": ["leace"], "others": []} | FEW_PROBES
    run = run_in(tmp_path, public_data=True, leakage=settings)
    data = noise(run, 600, 10)
    data.stays["procedure_text"] = "edema"
    keys = {
        "embedding": "raw",
        "phenotypes": "diagnosis",
        "phenotype": "all phenotypes",
        "metric": "p_value",
    }
    p_values = []
    for size in (0, 1):
        planted = on(run, replace(data, X=data.X + 1 + size * data.groups("ethnicity")[:, None]))
        computed("09_what_carries_it", planted, until="sc_weat_by_phenotype")
        p_values.append(row(planted.report.tables["sc_weat_by_phenotype"], **keys)["value"])
    assert p_values[1] < 0.01 < p_values[0]


@pytest.mark.parametrize(
    ("claim", "low", "high", "expected"),
    [
        ("sc_weat_falls", -0.3, -0.1, "supported"),
        ("sc_weat_falls", -0.3, 0.1, "inconclusive"),
        ("sc_weat_falls", 0.1, 0.3, "not supported"),
        ("no_accuracy_lost", -0.015, -0.005, "supported"),
        ("no_accuracy_lost", -0.05, -0.03, "not supported"),
        ("time_drops", 0.2, 0.9, "supported"),
        ("time_drops", np.nan, np.nan, "not tested"),
    ],
)
def test_the_verdict_rule(claim, low, high, expected):
    assert defined("12_verdict")["verdict"](claim, low, high) == expected


def test_the_published_contrasts_by_hand():
    published_value = defined("12_verdict")["published_value"]
    assert published_value("sc_weat_falls") == pytest.approx(
        (0.3 + 0.2 + 0.5 + 0.3 - 0.8 - 0.4 - 1 - 1) / 4
    )
    assert published_value("lr_overtakes_rf") == pytest.approx((0.765 - 0.737 + 0.842 - 0.811) / 2)


def test_the_best_setting_has_least_sc_weat_among_the_harmless():
    scores = {
        "setting": list("abc"),
        "sc_weat_size": [0.2, 0.1, 0.0],
        "long_stay_auc_change": [0, -0.01, -0.1],
    }
    best_setting = defined("extended")["best_setting"]
    assert best_setting(pd.DataFrame(scores).melt("setting", var_name="metric")) == "b"
