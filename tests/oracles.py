"""The algorithms in their plain form, straight from the paper. The fast forms must equal these."""

import numpy as np
import torch
from scipy.special import expit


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


def last_lstm_state(series, weights, units):
    """Of the first layer, whose kernel, recurrent kernel and bias lead the flat `weights`."""
    rows = weights[: 4 * units * (units + 2)].reshape(-1, 4 * units)
    kernel, recurrent, bias = rows[:1], rows[1:-1], rows[-1]
    state = cell = np.zeros((len(series), units))
    for step in series.transpose(1, 0, 2):
        enter, forget, new, leave = np.split(step @ kernel + state @ recurrent + bias, 4, axis=1)
        cell = expit(forget) * cell + expit(enter) * np.maximum(new, 0)
        state = expit(leave) * np.maximum(cell, 0)
    return state
