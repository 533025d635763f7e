"""The held-out protocol is blind to held-out patients. The published order is not."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cells import computed
from debias_clr.lookup import where
from noise import noise, on, run_in


def everything_fitted(folder, change):
    run = run_in(folder)
    data = noise(run, 200, 10)
    stays, held_out = data.stays.copy(), ~data.training(0, 0.8)
    if change:
        stays.loc[held_out, "long_stay"] ^= True
        stays.loc[held_out, "ethnicity"] = np.resize(
            ["hispanic", None, "non-hispanic"], held_out.sum()
        )
    run = on(run, replace(data, stays=stays))
    for notebook in ("03_feature_selection", "05_training", "06_sc_weat", "07_length_of_stay"):
        computed(notebook, run)
    return {key: vars(fit) for key, fit in run.store.seen.items()}


def test_held_out_labels_and_attributes_change_nothing_fitted(tmp_path):
    before, after = (
        everything_fitted(tmp_path / "a", False),
        everything_fitted(tmp_path / "b", True),
    )
    held_out = [key for key in before if "held_out" in str(key)]
    assert {label for label, _ in held_out} == {
        "Selecting features",
        "Training debiasers",
        "Fitting classifiers",
    }
    for key in before:
        if key in held_out:
            np.testing.assert_equal(before[key], after[key])
        else:  # The same change does reach every fit of the published order.
            with pytest.raises(AssertionError):
                np.testing.assert_equal(before[key], after[key])


@pytest.mark.parametrize(
    ("notebook", "version"),
    [
        ("03_feature_selection", {"features": "sensitive"}),
        ("07_length_of_stay", {"embedding": "debias_clr"}),
    ],
)
def test_pure_noise_scores_at_chance_only_when_held_out(tmp_path, notebook, version):
    run = run_in(tmp_path, methods=["debias_clr"], fractions=[0.8], bootstrap={"draws": 100})
    runs = [on(run, noise(run, 1200, 60, seed)) for seed in range(8)]
    tables = pd.concat(computed(notebook, each)["scores"] for each in runs)
    means = where(tables, **version).groupby(["protocol", "metric", "model"])["value"].mean()
    # An AUC on 8 × 240 held-out stays has a standard error of about 0.02.
    for metric in ("auc", "balanced_accuracy"):
        np.testing.assert_allclose(means["held_out", metric], 0.5, atol=0.06)
    assert means["as_published", "auc", "rf"] > 0.65
