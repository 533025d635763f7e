"""Fitting classifiers in the two orders of balancing and splitting."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import joblib
import numpy as np
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

from debias_clr.cores import threads
from debias_clr.debiasers.smote import balance
from debias_clr.errors import TooFewError
from debias_clr.splits import first_patients


@dataclass(frozen=True)
class Predictions:
    """By classifier: each test row's predicted label, and its score.

    `y` has the test rows' true labels, where some of those rows are synthetic.
    """

    labels: dict[str, np.ndarray]
    scores: dict[str, np.ndarray]
    y: np.ndarray | None = None


def split_then_smote(
    classifiers: Mapping[str, Any],
    X: np.ndarray,
    y: np.ndarray,
    X_test: np.ndarray,
    *,
    neighbors: int = 5,
    random_state: int = 0,
) -> Predictions:
    """The protocol `held_out`: balance the training stays `X`, fit, and predict for `X_test`."""
    if not len(X_test):
        raise TooFewError("too few stays: none is held out")
    return Predictions(
        *fit_and_predict(classifiers, *balance(X, y, neighbors, random_state), X_test)
    )


def smote_then_split(
    classifiers: Mapping[str, Any],
    X: np.ndarray,
    y: np.ndarray,
    share: float,
    split: int,
    *,
    neighbors: int = 5,
    random_state: int = 0,
) -> Predictions:
    """The protocol `as_published`: balance all stays, fit on `share` of the rows, test on the rest.

    `split` seeds that draw. Test rows include synthetic ones made from training rows.
    """
    X, y = balance(X, y, neighbors, random_state)
    train = first_patients(np.arange(len(y)), share, split)
    if train.all() or len(set(y[train])) < 2:
        raise TooFewError("too few stays to split")
    return Predictions(*fit_and_predict(classifiers, X[train], y[train], X[~train]), y[~train])


def fit_and_predict(
    classifiers: Mapping[str, Any], X: np.ndarray, y: np.ndarray, X_test: np.ndarray
) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    """Fit a copy of each classifier on `X` and `y`. Returns labels and scores for `X_test`."""
    X, X_test = X.astype(np.float32, copy=False), X_test.astype(np.float32, copy=False)
    labels, scores = {}, {}
    for name, classifier in classifiers.items():
        # The limits on iterations are part of the authors' method.
        with (
            warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
            joblib.parallel_config("threading", n_jobs=threads()),
        ):
            model = clone(classifier).fit(X, y)
        if hasattr(model, "decision_function"):
            scores[name], threshold = model.decision_function(X_test), 0.0
        else:  # Equal votes of a forest must tie, in whichever order they were added up.
            scores[name], threshold = model.predict_proba(X_test)[:, 1].round(12), 0.5
        labels[name] = (scores[name] > threshold).astype(int)
    return labels, scores
