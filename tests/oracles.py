"""The algorithms in their plain form, straight from the paper. The fast forms must equal these."""

import math
import os

import numpy as np
import torch


def nt_xent(z, z_positive, temperature):
    both = torch.nn.functional.normalize(torch.cat([z, z_positive]))
    logits = (both @ both.T / temperature).fill_diagonal_(-torch.inf)
    return torch.nn.functional.cross_entropy(logits, torch.arange(len(both)).roll(len(z)))


def encoder(x, w1, b1, w2, b2):
    return x + torch.relu(x @ w1.T + b1) @ w2 + b2


def counterfactuals(X, groups, sensitive):
    result = X.copy()
    for row in range(len(X)):
        for feature in np.flatnonzero(sensitive):
            result[row, feature] = X[groups != groups[row], feature].mean()
    return result


def sc_weat(X, phenotypes, groups):
    def cosine(a, b):
        return a @ b / np.linalg.norm(a) / np.linalg.norm(b)

    targets = [X[phenotypes == label].mean(axis=0) for label in set(phenotypes)]
    first, second = (
        [cosine(w, x) for w in targets for x in X[groups == group]] for group in sorted(set(groups))
    )
    return (np.mean(first) - np.mean(second)) / np.std(first + second)


def keras_autoencoder(series, weights, settings, random, on_grid=None):
    """The paper's model, trained by Keras's own `fit` from the flat `weights`."""
    os.environ["KERAS_BACKEND"] = "torch"
    import keras

    keras.config.set_x64_mode("explicit_x64")
    keras.config.set_floatx(series.dtype.name)
    keras.config.set_dtype_policy(series.dtype.name)
    dense = {"kernel_constraint": on_grid, "bias_constraint": on_grid}
    lstm = {**dense, "recurrent_constraint": on_grid, "activation": "relu"}
    model = keras.Sequential(
        [
            keras.Input(series.shape[1:]),
            keras.layers.LSTM(settings["units"], name="encoder", **lstm),
            keras.layers.RepeatVector(series.shape[1]),
            keras.layers.LSTM(settings["units"], return_sequences=True, **lstm),
            keras.layers.Dense(1, **dense),
        ]
    )
    shapes = [weight.shape for weight in model.weights]
    parts = np.split(weights, np.cumsum([np.prod(shape) for shape in shapes])[:-1])
    model.set_weights([part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)])
    steps = settings["epochs"] * math.ceil(len(series) / settings["batch_size"])
    rate = keras.optimizers.schedules.PolynomialDecay(settings["learning_rate"], steps, 0)
    model.compile(
        keras.optimizers.Adam(rate, global_clipnorm=settings["clip_norm"]), "mse", jit_compile=False
    )
    for _ in range(settings["epochs"]):
        shuffled = random.permutation(series)
        model.fit(shuffled, shuffled, batch_size=settings["batch_size"], shuffle=False, verbose=0)
    return model
