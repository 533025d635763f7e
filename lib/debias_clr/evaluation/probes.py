"""Probes: models that try to recover a label from an embedding."""

import numpy as np
from scipy.stats import rankdata
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import RidgeCV
from sklearn.preprocessing import StandardScaler

PROBES = ("linear", "kernel", "trees")
LANDMARKS = 1000  # Up to this many rows the kernel is exact, and above it Nyström's approximation.
PENALTIES = np.logspace(-2, 3, 11)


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
    whose fold lacks a class to train on, gets one half. Scaling and the kernel's landmarks see no
    label, and are shared by the folds. `rows` picks those of `Z` that `Y` is about.
    """
    seen = np.any([train for train, _ in folds], axis=0)
    Z = Z[rows].astype(np.float64)
    Z = StandardScaler().fit(Z[seen]).transform(Z)
    scores = np.full((len(probes), Y.shape[1], len(Z)), 0.5)
    for probe, into in zip(probes, scores, strict=True):
        features = _features(probe, Z, seen, seed)
        for train, test in folds:
            usable = np.flatnonzero(np.ptp(Y[train], axis=0) if train.any() else [])
            if test.any() and len(usable):
                parts = features[train], Y[train][:, usable], features[test]
                raw = _trees(*parts, trees, seed) if probe == "trees" else _ridge(*parts)
                into[np.ix_(usable, test)] = rankdata(raw.round(10), axis=1) / (test.sum() + 1)
    return scores


def _features(probe: str, Z: np.ndarray, seen: np.ndarray, seed: int) -> np.ndarray:
    if probe == "kernel":
        return (
            Nystroem(n_components=min(LANDMARKS, seen.sum()), random_state=seed)
            .fit(Z[seen])
            .transform(Z)
        )
    return Z.astype(np.float32) if probe == "trees" else Z / np.sqrt(Z.shape[1])


def _ridge(X: np.ndarray, Y: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    """Least squares on the labels, each with the penalty that leave-one-out prefers."""
    return (
        RidgeCV(PENALTIES, alpha_per_target=True)
        .fit(X, Y)
        .predict(X_test)
        .reshape(len(X_test), -1)
        .T
    )


def _trees(X: np.ndarray, Y: np.ndarray, X_test: np.ndarray, trees: int, seed: int) -> np.ndarray:
    model = GradientBoostingClassifier(
        n_estimators=trees,
        learning_rate=5 / trees,
        subsample=0.6,
        max_features="sqrt",
        min_samples_leaf=10,
        random_state=seed,
    )
    return np.array([model.fit(X, y).decision_function(X_test) for y in Y.T])
