import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from debias_clr.evaluation.bootstrap import patient_weights, summarise, weighted_mean
from debias_clr.evaluation.metrics import classification_metrics
from debias_clr.evaluation.protocols import fit_and_predict
from debias_clr.splits import first_patients
from noise import classifiers_of


@given(st.integers(0, 999))
def test_each_draw_equals_scikit_learn_on_the_resampled_rows(seed):
    random = np.random.default_rng(seed)
    y = np.arange(60) % 2
    score = (random.normal(size=60) + y).round(1)
    predicted, weights = (score > 0.5).astype(int), patient_weights(np.arange(60) // 3, 2, seed)
    ours = classification_metrics(y, predicted, score, weights)
    for draw, line in enumerate(weights):
        rows = np.repeat(np.arange(60), line.astype(int))
        expected = {
            "accuracy": metrics.accuracy_score(y[rows], predicted[rows]),
            "balanced_accuracy": metrics.balanced_accuracy_score(y[rows], predicted[rows]),
            "mcc": metrics.matthews_corrcoef(y[rows], predicted[rows]),
            "kappa": metrics.cohen_kappa_score(y[rows], predicted[rows]),
            "auc": metrics.roc_auc_score(y[rows], score[rows]),
        }
        assert {name: values[draw] for name, values in ours.items()} == pytest.approx(expected)


def test_one_true_class_has_no_score():
    scores = classification_metrics(
        np.zeros(4, int), np.zeros(4, int), np.arange(4.0), np.ones((1, 4))
    )
    assert np.isnan(list(scores.values())).all()


def test_the_interval_counts_patients_and_not_stays(random):
    # 100 patients with ten identical stays each: the standard error is that of 100 values.
    values = random.normal(size=100)
    weights = patient_weights(np.repeat(np.arange(100), 10), 4000, 0)
    interval = summarise(weighted_mean(np.repeat(values, 10), weights))
    assert interval["value"] == pytest.approx(values.mean())
    assert interval["high"] - interval["low"] == pytest.approx(
        2 * 1.96 * values.std() / 10, rel=0.06
    )


def test_splits_keep_patients_whole_nest_and_ignore_row_order(random):
    patients = random.permutation(np.repeat(np.arange(50), 3))
    small, large = (set(patients[first_patients(patients, share, 1)]) for share in (0.2, 0.8))
    assert (len(small), len(large), small < large) == (10, 40, True)
    assert first_patients(patients, 0.8, 1).sum() == 120
    assert set(np.sort(patients)[first_patients(np.sort(patients), 0.2, 1)]) == small


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("notebook", ["03_feature_selection", "07_length_of_stay"])
def test_the_classifiers_are_the_stock_ones(random, tmp_path, notebook):
    X = random.normal(size=(300, 6)) * [1, 10, 1, 1, 5, 0]
    y = (X[:, 0] + random.normal(size=300) > 0).astype(int)
    ours, _ = fit_and_predict(classifiers_of(notebook, tmp_path), X[:200], y[:200], X[200:])
    stock = {
        "knn": KNeighborsClassifier(),
        "lr": make_pipeline(StandardScaler(), LogisticRegression(max_iter=500)),
        "svm": make_pipeline(StandardScaler(), SVC()),
        "mlp": make_pipeline(StandardScaler(), MLPClassifier((64,), random_state=0)),
        "rf": RandomForestClassifier(random_state=0),
    }
    for name, model in stock.items():
        assert (ours[name] == model.fit(X[:200], y[:200]).predict(X[200:])).all(), name
