"""Mitigations among scikit-learn's tools: in its searches, and around its Pipelines."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import config_context
from sklearn.base import BaseEstimator, clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import get_scorer
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from debias_clr import InputError
from debias_clr.fairness import counterfactual_fairness, unawareness
from debias_clr.fairness import mitigations as m
from debias_clr.fairness.mitigations.base import Wrapper

ROWS = 300
RANDOM = np.random.default_rng(0)
GROUPS = RANDOM.choice(["a", "b"], ROWS)
X = RANDOM.normal(size=(ROWS, 2))
Y = (4 * X[:, 0] + np.where(GROUPS == "a", 1.5, -1.5) + RANDOM.logistic(size=ROWS) > 0).astype(int)
HOLES = np.where(RANDOM.random(X.shape) < 0.05, np.nan, X)
TEXTS = [f"grade{int(np.clip(2 * value, -3, 3)) + 3} edema" for value in X[:, 0]]
TABLE = pd.DataFrame(
    {
        "admitted": pd.date_range("2021-01-01", periods=ROWS),
        "severity": HOLES[:, 0],
        "unit": np.where(GROUPS == "a", "north", "south"),
        "report": TEXTS,
        "codes": [["I10"]] * ROWS,
    }
).set_axis(np.arange(ROWS)[::-1] * 2)
GIVEN = {"sensitive_features": GROUPS}
WRAPPERS = [kind for kind in m.MITIGATIONS.values() if issubclass(kind, Wrapper)]
BY_NAME = make_column_transformer((SimpleImputer(), ["severity"]), (CountVectorizer(), "report"))
CASES = {
    "missing values": (HOLES, make_pipeline(SimpleImputer(), LogisticRegression())),
    "columns by name": (TABLE, make_pipeline(BY_NAME, LogisticRegression())),
    "nested": (TABLE, make_pipeline(make_pipeline(BY_NAME), make_pipeline(LogisticRegression()))),
    "sparse": (sparse.coo_matrix(X), LogisticRegression()),
    "a list of texts": (TEXTS, make_pipeline(CountVectorizer(), LogisticRegression())),
    "a column of texts": (pd.Series(TEXTS), make_pipeline(CountVectorizer(), LogisticRegression())),
    "a table of numbers": (pd.DataFrame(X, columns=["x", "z"]), LogisticRegression()),
}


class Watch(BaseEstimator):
    """A step that keeps nothing, and passes only a table like `TABLE`."""

    def fit(self, X, y=None):
        return self

    def transform(self, X):
        assert X.dtypes.equals(TABLE.dtypes) and X.index.isin(TABLE.index).all()
        return X[["severity"]].fillna(0)


@pytest.fixture
def routing():
    with config_context(enable_metadata_routing=True):
        yield


@pytest.mark.parametrize("kind", m.MITIGATIONS.values())
def test_cross_validation_gives_the_scores_of_a_loop_by_hand(kind, routing):
    pipeline, folds = make_pipeline(StandardScaler(), kind()), KFold(2)
    fits = [
        (clone(pipeline).fit(X[train], Y[train], sensitive_features=GROUPS[train]), test)
        for train, test in folds.split(X)
    ]
    options = {"cv": folds, "params": GIVEN, "error_score": "raise"}
    assert list(cross_val_score(pipeline, X, Y, **options)) == [
        (fit.predict(X[test], sensitive_features=GROUPS[test]) == Y[test]).mean()
        for fit, test in fits
    ]
    if not kind.needs_attribute:  # A named scorer passes nothing to `predict`.
        for name in ("roc_auc", "balanced_accuracy"):
            assert list(cross_val_score(pipeline, X, Y, scoring=name, **options)) == [
                get_scorer(name)(fit, X[test], Y[test]) for fit, test in fits
            ]


@pytest.mark.parametrize("kind", [m.Reweighting, m.RiskAdjustment])
def test_a_search_finds_the_better_setting(kind, routing):
    inner = make_pipeline(StandardScaler(), LogisticRegression())
    pipeline = make_pipeline(StandardScaler(), kind(inner))
    key = f"{kind.__name__.lower()}__threshold"
    search = GridSearchCV(pipeline, {key: [0.999, 0.5]}, cv=2, error_score="raise")
    search.fit(X, Y, patients=np.arange(ROWS) // 2, **GIVEN)
    assert search.best_params_ == {key: 0.5} and search.score(X, Y, **GIVEN) > 0.75


def test_the_score_takes_weights():
    model = m.Unaware().fit(X, Y, **GIVEN)
    assert model.score(X, Y, sample_weight=model.predict(X) == Y) == 1


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("kind", WRAPPERS)
def test_the_estimator_decides_what_x_may_hold(kind, case):
    rows, estimator = CASES[case]
    settings = {"alerts": 0.5} if kind is m.Reranking else {}
    groups = np.where(np.arange(ROWS) < 5, None, GROUPS)
    model = kind(estimator, **settings).fit(rows, Y, sensitive_features=groups)
    assert model.score(rows, Y, **GIVEN) > 0.72


@pytest.mark.parametrize("kind", WRAPPERS)
def test_the_first_step_sees_the_table_as_it_was_given(kind):
    model = kind(make_pipeline(Watch(), LogisticRegression())).fit(TABLE, Y, **GIVEN)
    assert model.predict(TABLE, **GIVEN).any()
    assert list(model.feature_names_in_) == list(TABLE)


@pytest.mark.parametrize(
    ("rows", "estimator"),
    [
        *CASES.values(),
        (HOLES, HistGradientBoostingClassifier(max_iter=20)),
        (X, make_pipeline(make_column_transformer(("passthrough", [0])), LogisticRegression())),
    ],
)
def test_the_aware_model_is_never_left_without_the_group(rows, estimator):
    model = m.Aware(estimator).fit(rows, Y, **GIVEN)
    as_a, as_b = (model.predict_proba(rows, sensitive_features=[g] * ROWS)[:, 1] for g in "ab")
    assert (as_a - as_b).mean() > 0.1


def test_an_estimator_that_would_drop_the_group_is_refused():
    search = GridSearchCV(CASES["columns by name"][1], {})
    with pytest.raises(InputError, match="drop the group"):
        m.Aware(search).fit(TABLE, Y, **GIVEN)


def test_a_groups_model_never_meets_another_groups_categories():
    columns = make_column_transformer((OneHotEncoder(), ["unit"]), (SimpleImputer(), ["severity"]))
    model = m.PerGroupModels(make_pipeline(columns, LogisticRegression())).fit(TABLE, Y, **GIVEN)
    assert model.score(TABLE, Y, **GIVEN) > 0.8


@pytest.mark.parametrize("case", ["columns by name", "sparse", "missing values"])
def test_a_rows_coin_is_the_same_when_it_comes_alone(case):
    rows, estimator = CASES[case]
    model = m.EqualizedOdds(estimator).fit(rows, Y, **GIVEN)
    rows = rows.tocsr() if case == "sparse" else rows
    chance = model.predict_proba(rows, **GIVEN)[:, 1]
    places = np.flatnonzero((chance > 0.01) & (chance < 0.99))[:12]
    singly = [model.predict(rows[at : at + 1], sensitive_features=GROUPS[[at]])[0] for at in places]
    assert len(places) > 5 and singly == list(model.predict(rows, **GIVEN)[places])


@pytest.mark.parametrize("case", CASES)
def test_unawareness_takes_what_its_estimator_takes(case):
    rows, estimator = CASES[case]
    found = unawareness(rows, Y, estimator=estimator, folds=2, draws=20, **GIVEN)["value"]
    assert found["flip_attribute", "(all)"] > 0.1
    assert found["proxy_auc", "a"] == pytest.approx(0.5, abs=0.12)


def test_the_probe_says_why_it_has_no_numbers():
    estimator = HistGradientBoostingClassifier(max_iter=5)
    proxy = unawareness(HOLES, Y, estimator=estimator, draws=0, **GIVEN).loc["proxy_auc"]
    assert proxy["value"].isna().all() and proxy["status"].str.contains("not all numbers").all()


def test_counterfactuals_reach_predict_in_the_form_that_was_given():
    severity = np.where(GROUPS == "a", 2, -2) + HOLES[:, 0] / 10
    table = TABLE.assign(severity=severity)
    for rows, selected, predict in (
        (
            table,
            table.columns == "severity",
            lambda t: t["severity"].fillna(0) + len(t.unit) > ROWS,
        ),
        (table.to_numpy(), table.columns == "severity", lambda a: a[:, 1].astype(float) > 0),
        (np.c_[severity, HOLES], [True, False, False], lambda a: a[:, 0] > 0),
        (
            sparse.csr_array(np.nan_to_num(severity)[:, None]),
            [True],
            lambda s: s.toarray()[:, 0] > 0,
        ),
    ):
        found = counterfactual_fairness(predict, rows, selected=selected, draws=0, **GIVEN)["value"]
        assert found["flip_excess", "(all)"] > 0.85
    assert table["severity"].equals(pd.Series(severity, table.index))
