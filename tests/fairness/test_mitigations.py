"""Each mitigation on a planted disparity, scored on rows that it has not seen."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from debias_clr import InputError, fairness_report
from debias_clr.fairness import mitigations as m

PARITY, ODDS = "demographic_parity_difference", "equalized_odds_difference"


def planted(kind, seed, rows=6000):
    """Group a is the smaller. Column 0 is severity, and column 1 a proxy of the group."""
    random = np.random.default_rng(seed)
    a, X = random.random(rows) < 0.3, random.normal(size=(rows, 3))
    X[:, 1] += 2 * a
    logits = {
        "direct": 2 * X[:, 0] + np.where(a, -1.5, 0.5),
        "reversed": np.where(a, -3, 3) * X[:, 0],
        "misread": 3 * X[:, 0],
    }[kind]
    if kind == "misread":  # The instrument reads low, and flat, in group a.
        X[a, 0], X[:, 1] = X[a, 0] / 2 - 1, random.normal(size=rows)
    return X, (random.random(rows) < expit(logits)).astype(int), np.where(a, "a", "b")


def scored(model, kind="direct"):
    (X, y, groups), (X_new, y_new, new) = planted(kind, 0), planted(kind, 1)
    predicted = model.fit(X, y, sensitive_features=groups).predict(X_new, sensitive_features=new)
    return fairness_report(y_new, predicted, sensitive_features=new, draws=0)


@pytest.mark.parametrize(
    ("model", "kind", "gap", "left"),
    [
        (m.UnderSampling(), "direct", PARITY, 0.6),
        (m.OverSampling(), "direct", PARITY, 0.6),
        (m.Reweighting(), "direct", PARITY, 0.6),
        (
            m.Reweighting(make_pipeline(StandardScaler(), LogisticRegression())),
            "direct",
            PARITY,
            0.6,
        ),
        (m.PrejudiceRemover(), "direct", PARITY, 0.3),
        (m.AdversarialLearning(), "direct", PARITY, 0.4),
        (m.DirectEffectRemoval(), "direct", PARITY, 0.2),
        (m.Reranking(alerts=0.3), "direct", PARITY, 0.01),
        (m.TransferLearning(), "misread", ODDS, 0.15),
        (m.EqualizedOdds(), "misread", ODDS, 0.15),
        (m.EqualizedOdds(RandomForestClassifier(20, random_state=0)), "misread", ODDS, 0.2),
        (m.RiskAdjustment(), "misread", "equal_opportunity_difference", 0.1),
    ],
    ids=lambda value: type(value).__name__,
)
def test_it_closes_its_gap_and_still_predicts(model, kind, gap, left):
    before, after = scored(m.Unaware(), kind), scored(model, kind)
    assert before.gaps[gap] > 0.15
    assert after.gaps[gap] < left * before.gaps[gap]
    rates = after.by_group
    assert (rates["true_positive_rate"] - rates["false_positive_rate"]).min() > 0.35


def test_one_model_per_group_serves_a_group_that_one_model_fails():
    accuracies = [
        scored(kind(), "reversed").by_group["accuracy"]["a"]
        for kind in (m.Unaware, m.PerGroupModels)
    ]
    assert accuracies[0] < 0.3 and accuracies[1] > 0.8


def test_the_interpretable_model_names_the_proxy():
    X, y, groups = planted("direct", 0)
    table = pd.DataFrame(X, columns=["severity", "proxy", "noise"])
    explanation = m.InterpretableModel(C=0.01).fit(table, y, sensitive_features=groups).explanation_
    assert explanation["a"].idxmin() == "proxy" and explanation["weight"]["noise"] == 0


def test_the_lectures_table():
    groups, y = (np.repeat(values, [80, 200, 20, 100]) for values in (list("wwbb"), [1, 0, 1, 0]))
    for kind, expected in (
        ("inverse_propensity", [1.25, 1.5, 5, 3]),
        ("kamiran_calders", [0.875, 1.05, 1.5, 0.9]),
    ):
        weights = m.group_weights(y, sensitive_features=groups, kind=kind)
        assert list(weights[[0, 80, 280, 300]]) == pytest.approx(expected)
    for kind, expected in ((m.UnderSampling, [100, 20]), (m.OverSampling, [200, 80])):
        rows = kind().fit(np.zeros((400, 1)), y, sensitive_features=groups).rows_
        assert pd.crosstab(groups[rows], y[rows]).to_numpy().tolist() == [expected] * 2


def test_without_its_penalty_the_prejudice_remover_is_logistic_regression():
    X, y, groups = planted("direct", 0, 500)
    ours = m.PrejudiceRemover(0, standardise=False).fit(X, y, sensitive_features=groups)
    stock = LogisticRegression(tol=1e-9).fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(X), stock.predict_proba(X), atol=1e-5)


def test_reranking_spends_exactly_its_alerts_on_each_groups_highest_risks():
    X, y, groups = planted("direct", 0, 500)
    model = m.Reranking(alerts=40).fit(X, y, sensitive_features=groups)
    flags, risks = (
        model.predict(X, sensitive_features=groups) == 1,
        model.estimator_.predict_proba(X)[:, 1],
    )
    assert flags.sum() == 40 and flags[model.rank(X, sensitive_features=groups)[:40]].all()
    for own in (groups == "a", groups == "b"):
        assert risks[own & flags].min() > risks[own & ~flags].max()


def test_the_random_post_processor_tosses_a_coin_per_row_even_one_row_at_a_time():
    X, y, groups = planted("direct", 0, 400)
    model = m.EqualizedOdds().fit(X, y, sensitive_features=groups)
    chance = model.predict_proba(X, sensitive_features=groups)[:, 1]
    rows = np.flatnonzero((chance > 0.01) & (chance < 0.99))[:30]
    singly = [model.predict(X[[row]], sensitive_features=groups[[row]])[0] for row in rows]
    assert len(rows) > 5 and singly == list(model.predict(X, sensitive_features=groups)[rows])


@pytest.mark.parametrize("kind", m.MITIGATIONS.values())
def test_the_interface(kind):
    X, y, groups = planted("direct", 0, 400)
    y, groups = np.array(["no", "yes"])[y], np.where(X[:, 2] > 1, "c", groups).astype(object)
    holes = np.where(np.arange(400) < 10, None, groups)
    model = kind().fit(X, y, sensitive_features=holes)
    again = clone(model).fit(X[10:], y[10:], sensitive_features=groups[10:])
    predicted = model.predict(X, sensitive_features=groups)
    assert set(predicted) == {"no", "yes"} and model.groups_ == ["a", "b", "c"]
    assert (predicted == model.predict(X, sensitive_features=groups)).all()
    assert (predicted == again.predict(X, sensitive_features=groups)).mean() > 0.85
    if kind.needs_attribute:
        for given in (None, holes, np.full(400, "z")):
            with pytest.raises(InputError, match="sensitive_features"):
                model.predict(X, sensitive_features=given)
    else:
        assert (predicted == model.predict(X)).all()


@pytest.mark.parametrize("kind", [m.UnderSampling, m.OverSampling, m.AdversarialLearning])
def test_risks_keep_the_level_of_a_rare_outcome(kind):
    X, y, groups = planted("direct", 0)
    y = y * (X[:, 2] > 0.5)
    risks = kind().fit(X, y, sensitive_features=groups).predict_proba(X)[:, 1]
    assert risks.mean() == pytest.approx(y.mean(), abs=0.03)
