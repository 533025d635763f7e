import numpy as np
import pandas as pd
import pytest

from debias_clr.features import lstm
from debias_clr.features.autoencoder import VitalAutoencoder
from debias_clr.features.series import resample
from oracles import last_lstm_state


@pytest.fixture(scope="module")
def ramps():
    random = np.random.default_rng(0)
    return (
        80 + random.normal(0, 5, (300, 1)) + random.normal(0, 10, (300, 1)) * np.linspace(-1, 1, 6)
    )


def fitted(X):
    settings = {"units": 16, "epochs": 12, "batch_size": 32, "learning_rate": 0.03}
    return VitalAutoencoder(**settings, precision="float64", random_state=0).fit(X)


@pytest.fixture(scope="module")
def model(ramps):
    return fitted(ramps[:250])


def test_series_are_interpolated_in_time():
    vitals = pd.DataFrame(
        {
            "stay_id": list("aaab"),
            "hours": [4, 0, 1, 9],
            "vital": "pulse",
            "value": [90, 60, 60, 70],
        }
    )
    expected = [[60, 70, 90], [70, 70, 70], [np.nan] * 3]
    np.testing.assert_array_equal(resample(vitals, "pulse", pd.Series(list("abc")), 3), expected)


def test_the_embedding_is_the_last_state_of_an_lstm_with_relu(model, ramps):
    series = ((ramps[:5] - model.mean_) / model.scale_)[..., None]
    expected = last_lstm_state(series, model.weights_, model.units)
    np.testing.assert_allclose(model.transform(ramps[:5]), expected, atol=1e-6)


def test_the_callers_keras_settings_are_left_alone(model):
    assert (lstm.keras.config.floatx(), lstm.keras.config.x64_mode()) == ("float32", "off")


def test_it_learns_more_than_each_stays_mean(model, ramps):
    unseen = ramps[250:]
    assert ((model.reconstruct(unseen) - unseen) ** 2).mean() < unseen.var(axis=1).mean() / 2


def test_rounding_in_the_input_leaves_no_trace_in_the_weights(model, ramps):
    np.testing.assert_array_equal(fitted(np.nextafter(ramps[:250], 0)).weights_, model.weights_)


def test_a_saved_model_embeds_each_row_on_its_own_and_never_as_nan(model, ramps, tmp_path):
    model.save(tmp_path)
    rows = np.vstack([ramps[:3], np.full(6, np.nan), np.full(6, 1e9)])
    embedded = VitalAutoencoder.load(tmp_path).transform(rows)
    assert np.isfinite(embedded).all()
    np.testing.assert_allclose(embedded[:1], model.transform(rows[:1]), atol=1e-6)
