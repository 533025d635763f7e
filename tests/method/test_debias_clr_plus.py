import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_matrix
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from debias_clr import DebiasCLRPlus, InputError
from debias_clr.evaluation.planted import KINDS, plant


def fitted(X, groups):
    return DebiasCLRPlus(0).fit(X, sensitive_features=groups)


def fresh_auc(model, X, y):
    half = len(X) // 2
    return roc_auc_score(y[half:], model.fit(X[:half], y[:half]).predict_proba(X[half:])[:, 1])


@pytest.mark.parametrize("kind", KINDS)
def test_a_planted_bias_is_removed_and_the_outcome_kept(kind):
    # The groups are Gaussian, so quadratic discriminant analysis is the best possible probe.
    planted = plant(kind, 25_000, 16, seed=1)
    X, groups, outcome = planted.X[5000:], planted.groups[5000:], planted.outcome[5000:]
    Z = fitted(planted.X[:5000], planted.groups[:5000]).transform(X)
    probe, model = QuadraticDiscriminantAnalysis(reg_param=0.01), LogisticRegression()
    assert 0.75 < fresh_auc(probe, X, groups) < 0.85
    assert fresh_auc(probe, Z, groups) < 0.53
    assert fresh_auc(model, Z, outcome) > fresh_auc(model, X, outcome) - 0.01


def test_several_attributes_and_more_than_two_groups(random):
    groups = pd.DataFrame(
        {"site": random.choice(list("abc"), 6000), "sex": random.integers(2, size=6000)}
    )
    X = (
        random.normal(size=(6000, 12))
        + pd.get_dummies(groups).to_numpy(float) @ random.normal(size=(4, 12)) / 2
    )
    model = fitted(X[:3000], groups[:3000])
    for column in groups:
        before, after = (
            pd.DataFrame(Z).groupby(groups[column][3000:].to_numpy()).mean().std().max()
            for Z in (X[3000:], model.transform(X[3000:]))
        )
        assert after < 0.15 < 0.5 < before


def test_it_narrows_only_when_rows_are_few(random):
    X = random.normal(size=(8000, 80)) / np.arange(1, 81) ** 0.7 @ random.normal(size=(80, 200))
    few, many = (fitted(X[:rows], np.arange(rows) % 2).n_components_ for rows in (100, 8000))
    assert few < 30 < 50 < many


def test_units_storage_and_rows_with_no_group_change_nothing(random):
    planted = plant("shift", 300, 6, seed=0)
    X, groups, units = planted.X.astype(float), planted.groups, 10.0 ** np.arange(-3, 3)
    Z = fitted(X, groups).transform(X)
    np.testing.assert_allclose(
        fitted(X * units + 7, groups).transform(X * units + 7), Z * units + 7
    )
    np.testing.assert_allclose(fitted(csr_matrix(X), groups).transform(csr_matrix(X)), Z)
    padded = fitted(np.vstack([X, X[:9] * 50]), [*groups, *[None] * 9])
    np.testing.assert_allclose(padded.transform(X[:1]), Z[:1])


def test_a_constant_column_stays_constant(random):
    X = np.c_[random.normal(size=(50, 4)), np.full(50, 0.1)]
    np.testing.assert_allclose(fitted(X, np.arange(50) % 2).transform(X + 1)[:, -1], 0.1)


@pytest.mark.parametrize(
    ("groups", "cause"),
    [
        (np.zeros(60), "more than one class"),
        (np.arange(60), "the limit is 50"),
        (np.arange(59) % 2, "each of 60 rows"),
        (pd.DataFrame({"a": np.arange(60) % 2}, index=range(1, 61)), "index differs"),
    ],
)
def test_bad_groups_are_an_input_error(random, groups, cause):
    with pytest.raises(InputError, match=cause):
        fitted(pd.DataFrame(random.normal(size=(60, 3))), groups)


def test_rounding_decides_nothing_for_a_group_smaller_than_the_bottleneck(random):
    X, groups = random.uniform(size=(120, 30)), np.arange(120) < 6
    model = DebiasCLRPlus(0, permutations=1)
    expected = model.fit_transform(X, sensitive_features=groups)
    for _ in range(10):
        nudged = X + 1e-14 * random.normal(size=X.shape)
        np.testing.assert_allclose(
            model.fit_transform(nudged, sensitive_features=groups), expected, atol=1e-8
        )
