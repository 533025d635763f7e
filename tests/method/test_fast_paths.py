"""Shortcuts against their plain forms, and approximations against what they stand in for."""

import numpy as np
import pytest
import torch
from sklearn.metrics import roc_auc_score

from debias_clr import DebiasCLR
from debias_clr.debiasers import debias_clr, encoder, smote
from debias_clr.evaluation import classifiers
from debias_clr.evaluation.protocols import fit_and_predict
from debias_clr.features.autoencoder import VitalAutoencoder
from debias_clr.features.featurize import TextEncoder
from debias_clr.features.text import _encoder
from noise import classifiers_of


@pytest.fixture
def trained(random):
    X, groups = random.normal(1, size=(150, 40)), np.arange(150) % 3 == 0

    def embedding(**settings):
        model = DebiasCLR(0.2, 5, 64, 0, hidden=8, **settings)
        return model.fit(X, sensitive_features=groups).transform(X) - X

    return embedding


@pytest.mark.parametrize(
    ("module", "name", "value"),
    [(debias_clr, "MAX_ROWS_WITH_GRAMS", 0), (encoder, "is_wide", lambda *sizes: False)],
)
def test_each_form_of_training_gives_the_same_encoder(trained, monkeypatch, module, name, value):
    expected = trained()
    monkeypatch.setattr(module, name, value)
    np.testing.assert_allclose(trained(), expected, atol=1e-5)


def test_training_in_bfloat16_stays_near(trained):
    assert 0 < np.abs(trained(precision="bfloat16") - trained()).max() < 0.01


def test_smote_in_blocks_still_balances_between_rows_of_the_rare_class(random, monkeypatch):
    y, position = (np.arange(1000) < 250).astype(int), random.random((1000, 1))
    X = np.hstack([position, position**2 + 10 * y[:, None]])  # The rare class lies on a curve.
    monkeypatch.setattr(smote, "EXACT_UP_TO", 100)
    rows, labels = smote.balance(X, y, 5, 0)
    assert list(np.bincount(labels)) == [750, 750] and (rows[:1000] == X).all()
    off_curve = rows[1000:, 1] - 10 - rows[1000:, 0] ** 2
    assert off_curve.min() >= -1e-12 and 0 < off_curve.max() < 0.01


def test_the_approximate_knn_and_svm_score_like_the_exact_ones(random, monkeypatch, tmp_path):
    X = random.normal(size=(2500, 4))
    y = (X[:, 0] * X[:, 1] + random.normal(0, 0.3, 2500) > 0).astype(int)
    five = classifiers_of("07_length_of_stay", tmp_path)
    models = {name: five[name] for name in ("knn", "svm")}

    def aucs():
        _, scores = fit_and_predict(models, X[:1500], y[:1500], X[1500:])
        return np.array([roc_auc_score(y[1500:], score) for score in scores.values()])

    exact = aucs()
    monkeypatch.setattr(classifiers, "EXACT_UP_TO", 1000)
    monkeypatch.setattr(classifiers, "LANDMARKS", 200)
    gaps = np.abs(aucs() - exact)
    assert gaps.min() > 0 and gaps.max() < 0.03


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")
def test_the_gpu_agrees_with_the_cpu(trained, random, monkeypatch):
    series = random.normal(size=(100, 8))

    def results():
        _encoder.cache_clear()
        autoencoder = VitalAutoencoder(8, 2, precision="float64", random_state=0).fit(series)
        texts = TextEncoder("sentence-transformers/all-MiniLM-L6-v2").embed(
            ["mild edema", "sepsis"]
        )
        return trained(), autoencoder.transform(series), texts

    on_gpu = results()
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    for found, expected in zip(on_gpu, results(), strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-4)
