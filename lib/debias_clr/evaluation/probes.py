"""Probes: models that try to recover a label from an embedding."""

import numpy as np
from scipy.stats import rankdata
from sklearn.kernel_approximation import Nystroem
from sklearn.preprocessing import StandardScaler

from debias_clr.evaluation.ridge import ridge_on_features, ridge_on_kernel
from debias_clr.evaluation.trees import BoostedTrees

PROBES = ("linear", "kernel", "trees")
# With more training rows than this, the kernel is Nyström's approximation on so many landmarks.
EXACT_UP_TO, LANDMARKS = 1500, 1000


def probe_scores(
    Z: np.ndarray,
    Y: np.ndarray,
    folds: list[tuple[np.ndarray, np.ndarray]],
    probes: tuple[str, ...] = PROBES,
    trees: int = 100,
    seed: int = 0,
    rows: np.ndarray | slice = slice(None),
) -> np.ndarray:
    """Scores by probe, column of `Y` and row. Each fold is a mask to train on and one to score.

    Scores are ranks within their fold, so that folds can be pooled. A row that is not scored, or
    whose fold lacks a class to train on, gets one half. Scaling, bins and the kernel's landmarks
    see no label, and are shared by the folds. `rows` picks those of `Z` that `Y` is about.
    """
    seen = np.any([train for train, _ in folds], axis=0)
    Z = Z[rows].astype(np.float64)
    Z = StandardScaler().fit(Z[seen]).transform(Z, copy=False)
    Z /= np.sqrt(Z.shape[1])
    models = _models(probes, Z, seen, trees, seed)
    scores = np.full((len(probes), Y.shape[1], len(Z)), 0.5)
    for model, into in zip(models, scores, strict=True):
        for train, test in folds:
            usable = np.flatnonzero(np.ptp(Y[train], axis=0) if train.any() else [])
            if test.any() and len(usable):
                raw = model.predict(train, Y[train][:, usable], test).T
                into[np.ix_(usable, test)] = rankdata(raw.round(10), axis=1) / (test.sum() + 1)
    return scores


class _OnKernel:
    """`K` holds the similarities of all rows with the `seen` ones."""

    def __init__(self, K: np.ndarray, seen: np.ndarray) -> None:
        self.K, self.seen = K, seen

    def predict(self, train: np.ndarray, Y: np.ndarray, test: np.ndarray) -> np.ndarray:
        with_training = self.K[:, train[self.seen]]
        return ridge_on_kernel(with_training[train], Y, with_training[test])


class _OnFeatures:
    def __init__(self, X: np.ndarray) -> None:
        self.X = X

    def predict(self, train: np.ndarray, Y: np.ndarray, test: np.ndarray) -> np.ndarray:
        return ridge_on_features(self.X[train], Y, self.X[test])


def _models(
    probes: tuple[str, ...], Z: np.ndarray, seen: np.ndarray, trees: int, seed: int
) -> list:
    """One matrix of dot products serves both the linear and the kernel probe, in every fold."""
    linear_by_dots, kernel_by_dots = seen.sum() < Z.shape[1], seen.sum() <= EXACT_UP_TO
    if ("linear" in probes and linear_by_dots) or ("kernel" in probes and kernel_by_dots):
        dots = _dots(Z, seen)
    models: list = []
    for probe in probes:
        if probe == "trees":
            models.append(BoostedTrees(Z.astype(np.float32), seen, trees, seed))
        elif probe == "linear":
            models.append(_OnKernel(dots, seen) if linear_by_dots else _OnFeatures(Z))
        elif kernel_by_dots:
            squares = (Z**2).sum(axis=1)
            models.append(_OnKernel(np.exp(2 * dots - squares[:, None] - squares[seen]), seen))
        else:
            landmarks = Nystroem(gamma=1, n_components=LANDMARKS, random_state=seed).fit(Z[seen])
            models.append(_OnFeatures(landmarks.transform(Z)))
    return models


def _dots(Z: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """`Z @ Z[seen].T`. NumPy multiplies a matrix by its own transpose at half the cost."""
    own, dots = Z[seen], np.empty((len(Z), seen.sum()))
    dots[seen], dots[~seen] = own @ own.T, Z[~seen] @ own.T
    return dots
