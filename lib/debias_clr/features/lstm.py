"""The autoencoder's network in Keras, and its training.

Weights go in and out as one flat array, in the order in which Keras lists them.
"""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from debias_clr.grid import on_grid
from debias_clr.matmul import device

os.environ.setdefault("KERAS_BACKEND", "torch")
import keras

ROWS_AT_ONCE = 512


def network(points: int, units: int) -> keras.Sequential:
    """Its weights are put on a grid after each step, so that every machine finds the same ones."""
    dense = {"kernel_constraint": on_grid, "bias_constraint": on_grid}
    lstm = dense | {"recurrent_constraint": on_grid, "activation": "relu"}
    return keras.Sequential(
        [
            keras.Input((points, 1)),
            keras.layers.LSTM(units, name="encoder", **lstm),
            keras.layers.RepeatVector(points),
            keras.layers.LSTM(units, return_sequences=True, **lstm),
            keras.layers.Dense(1, name="readout", **dense),
        ]
    )


def train(series: np.ndarray, settings: dict) -> np.ndarray:
    """Adam on the squared error, with clipped gradients and a rate that falls linearly to zero."""
    epochs, batch_size = settings["epochs"], settings["batch_size"]
    random = np.random.default_rng(settings["random_state"])
    with _computing_in(series.dtype.name):
        model = network(series.shape[1], settings["units"])
        model.set_weights([on_grid(_initial(weight, random)) for weight in model.weights])
        steps = epochs * math.ceil(len(series) / batch_size)
        rate = keras.optimizers.schedules.PolynomialDecay(settings["learning_rate"], steps, 0)
        adam = keras.optimizers.Adam(rate, global_clipnorm=settings["clip_norm"])
        model.compile(adam, "mse", jit_compile=False)
        for _ in range(epochs):
            shuffled = random.permutation(series)
            model.fit(shuffled, shuffled, batch_size=batch_size, shuffle=False, verbose=0)
        return np.concatenate([weight.ravel() for weight in model.get_weights()])


def output_of(weights: np.ndarray, units: int, layer: str, series: np.ndarray) -> np.ndarray:
    """`layer` is `encoder` or `readout`."""
    with _computing_in(series.dtype.name):
        model = network(series.shape[1], units)
        shapes = [weight.shape for weight in model.weights]
        parts = np.split(weights, np.cumsum([math.prod(shape) for shape in shapes])[:-1])
        model.set_weights([part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)])
        up_to_layer = keras.Model(model.inputs[0], model.get_layer(layer).output)
        return up_to_layer.predict(series, batch_size=ROWS_AT_ONCE, verbose=0)


def _initial(weight: keras.Variable, random: np.random.Generator) -> np.ndarray:
    """Keras's default laws, drawn by NumPy, whose draws are the same on any machine."""
    shape = tuple(weight.shape)
    if weight.name == "kernel":
        return random.uniform(-1, 1, shape) * np.sqrt(6 / sum(shape))
    if weight.name == "recurrent_kernel":
        q, r = np.linalg.qr(random.standard_normal(shape[::-1]))
        return (q * np.sign(np.diag(r))).T
    return weight.numpy()  # A bias starts from constants.


@contextmanager
def _computing_in(dtype: str) -> Iterator[None]:
    """These settings of Keras are global, so the caller's own are put back."""
    config = keras.config
    mode, floatx, policy = config.x64_mode(), config.floatx(), config.dtype_policy()
    config.set_x64_mode("explicit_x64")
    config.set_floatx(dtype)
    config.set_dtype_policy(dtype)
    try:
        with keras.device("gpu:0" if device().type == "cuda" else "cpu"):  # MPS has no float64.
            yield
    finally:
        config.set_x64_mode(mode)
        config.set_floatx(floatx)
        config.set_dtype_policy(policy)
