"""The interface that all mitigations share."""

from typing import ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score
from sklearn.utils.validation import check_is_fitted, validate_data

from debias_clr.debiasers.inputs import checking, labels_of
from debias_clr.errors import InputError, TooFewError
from debias_clr.fairness.inputs import Groups, aligned, patient_codes


class Mitigation(ClassifierMixin, BaseEstimator):
    """A binary classifier that is fitted with `sensitive_features`.

    `needs_attribute` says whether it also needs them to predict, and `stage` whether it acts
    `before`, `in` or `after` training. A row is flagged if its risk exceeds `threshold`.
    """

    needs_attribute: ClassVar[bool] = False
    stage: ClassVar[str] = "in"
    threshold: float
    # Asked for by default, where a pipeline or a search routes metadata.
    __metadata_request__fit: ClassVar = {"sensitive_features": True}
    __metadata_request__predict: ClassVar = {"sensitive_features": True}
    __metadata_request__predict_proba: ClassVar = {"sensitive_features": True}
    __metadata_request__score: ClassVar = {"sensitive_features": True}

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        *,
        sensitive_features: ArrayLike,
        patients: ArrayLike | None = None,
    ) -> Self:
        """Rows with no group are left out. The later class in sorted order is the positive one."""
        aligned(X=X, y=y, sensitive_features=sensitive_features, patients=patients)
        if not 0 < self.threshold < 1:
            raise InputError("threshold: expected a risk between 0 and 1")
        with checking("X"):
            rows = validate_data(self, X, dtype=np.float64)
        (labels, classes), groups = labels_of(y, y, "y"), Groups.of(sensitive_features)
        if len(classes) > 2 or (labels < 0).any():
            raise InputError("y: expected two classes, and no missing value")
        known = groups.codes >= 0
        if len(set(labels[known])) < 2:
            raise TooFewError("too few stays: y holds one class")
        self.classes_, self.groups_ = np.array(classes), groups.names
        who = patient_codes(patients, len(rows))
        self._fit(rows[known], labels[known], groups.codes[known], who[known])
        return self

    def predict_proba(
        self, X: ArrayLike, *, sensitive_features: ArrayLike | None = None
    ) -> np.ndarray:
        risks = self._risks(*self._checked(X, sensitive_features))
        return np.c_[1 - risks, risks]

    def predict(self, X: ArrayLike, *, sensitive_features: ArrayLike | None = None) -> np.ndarray:
        flags = self._flags(*self._checked(X, sensitive_features))
        return self.classes_[flags.astype(int)]

    def score(
        self, X: ArrayLike, y: ArrayLike, *, sensitive_features: ArrayLike | None = None
    ) -> float:
        return accuracy_score(y, self.predict(X, sensitive_features=sensitive_features))

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray, patients: np.ndarray) -> None:
        raise NotImplementedError

    def _risks(self, X: np.ndarray, groups: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _flags(self, X: np.ndarray, groups: np.ndarray) -> np.ndarray:
        return self._risks(X, groups) > self.threshold

    def _checked(self, X: ArrayLike, given: ArrayLike | None) -> tuple[np.ndarray, np.ndarray]:
        check_is_fitted(self)
        with checking("X"):
            rows = validate_data(self, X, dtype=np.float64, reset=False)
        if not self.needs_attribute:
            return rows, np.full(len(rows), -1)
        if given is None:
            raise InputError(f"{type(self).__name__} needs sensitive_features to predict")
        aligned(X=X, sensitive_features=given)
        groups = Groups.of(given, at_least=0)
        places = pd.Index(self.groups_, tupleize_cols=False).get_indexer(
            pd.Index(groups.names, tupleize_cols=False)
        )
        codes = np.append(places, -1)[groups.codes]
        if (codes < 0).any():
            raise TooFewError(
                "too few stays: sensitive_features has a missing group, or one that fit did not see"
            )
        return rows, codes


class Wrapper(Mitigation):
    """Works around any classifier with `predict_proba`; by default, logistic regression."""

    def __init__(
        self,
        estimator: BaseEstimator | None = None,
        *,
        threshold: float = 0.5,
        random_state: int | None = 0,
    ) -> None:
        self.estimator = estimator
        self.threshold = threshold
        self.random_state = random_state

    def _fresh(self) -> BaseEstimator:
        default = LogisticRegression(solver="newton-cholesky")
        return clone(default if self.estimator is None else self.estimator)

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray, patients: np.ndarray) -> None:
        self.estimator_ = self._fresh().fit(X, y)

    def _risks(self, X: np.ndarray, groups: np.ndarray) -> np.ndarray:
        return self.estimator_.predict_proba(X)[:, 1]


def cell_sizes(y: np.ndarray, groups: np.ndarray, at_least: int = 1) -> np.ndarray:
    """By group and class."""
    sizes = np.bincount(2 * groups + y, minlength=2 * groups.max() + 2).reshape(-1, 2)
    if sizes.min() < at_least:
        raise TooFewError(f"too few stays: each group needs {at_least} or more of each class")
    return sizes


def with_intercept(X: np.ndarray) -> np.ndarray:
    return np.c_[X, np.ones(len(X))]
