"""kNN and the SVM, equal to scikit-learn's but still usable on large cohorts."""

from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.kernel_approximation import Nystroem
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC

# Both are quadratic. With more training rows than this, kNN searches a random sample of that size,
# and the SVM's kernel is Nyström's approximation on so many landmarks.
EXACT_UP_TO, LANDMARKS = 5000, 1000


class ScalableKNN(ClassifierMixin, BaseEstimator):
    """`KNeighborsClassifier(n_neighbors)`, on a random 5,000 training rows if there are more."""

    def __init__(self, n_neighbors: int = 5, random_state: int | None = None) -> None:
        self.n_neighbors = n_neighbors
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        if len(X) > EXACT_UP_TO:
            rows = np.random.default_rng(self.random_state).permutation(len(X))[:EXACT_UP_TO]
            X, y = X[rows], y[rows]
        self.model_ = KNeighborsClassifier(min(self.n_neighbors, len(X))).fit(X, y)
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.model_.predict_proba(X)


class ScalableSVC(ClassifierMixin, BaseEstimator):
    """`SVC(C=C)` with its Gaussian kernel, which is approximated above 5,000 training rows."""

    def __init__(self, C: float = 1.0, random_state: int | None = None) -> None:
        self.C = C
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        gamma = 1 / (X.shape[1] * (X.var() or 1))
        # As one matrix product, the kernel is far faster than libsvm's loop over pairs.
        model: Any = SVC(C=self.C, kernel=partial(rbf_kernel, gamma=gamma))
        if len(X) > EXACT_UP_TO:
            model = make_pipeline(
                Nystroem(gamma=gamma, n_components=LANDMARKS, random_state=self.random_state),
                LinearSVC(C=self.C, loss="hinge", random_state=self.random_state),
            )
        self.model_ = model.fit(X, y)
        return self

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return self.model_.decision_function(X)
