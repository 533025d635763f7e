"""The interface that all mitigations share."""

from typing import ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score
from sklearn.utils.validation import _num_samples, check_is_fitted, validate_data

from debias_clr.debiasers.inputs import aligned, checking, labels_of, numbers
from debias_clr.errors import InputError, TooFewError
from debias_clr.fairness.inputs import Groups, patient_codes
from debias_clr.fairness.mitigations.rows import Rows, as_given, is_plain, split_steps, take


class Mitigation(ClassifierMixin, BaseEstimator):
    """A binary classifier that is fitted with `sensitive_features`.

    `needs_attribute` says whether it also needs them to predict, and `stage` whether it acts
    `before`, `in` or `after` training. A row is flagged if its risk exceeds `threshold`.
    """

    needs_attribute: ClassVar[bool] = False
    stage: ClassVar[str] = "in"
    threshold: float
    # Asked for by default, where a pipeline or a search routes metadata.
    __metadata_request__fit: ClassVar = {"sensitive_features": True, "patients": True}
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
        rows = self._rows(X, fitting=True)
        (labels, classes), groups = labels_of(y, y, "y"), Groups.of(sensitive_features)
        if len(classes) > 2 or (labels < 0).any():
            raise InputError("y: expected two classes, and no missing value")
        known = groups.codes >= 0
        if len(set(labels[known])) < 2:
            raise TooFewError("too few stays: y holds one class")
        self.classes_, self.groups_ = np.array(classes), groups.names
        who = patient_codes(patients, len(labels))
        self._fit(take(rows, known), labels[known], groups.codes[known], who[known])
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
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike
        | None = None,  # A Pipeline always routes it here, if only as None.
        *,
        sensitive_features: ArrayLike | None = None,
    ) -> float:
        predicted = self.predict(X, sensitive_features=sensitive_features)
        return accuracy_score(y, predicted, sample_weight=sample_weight)

    def _rows(self, X: ArrayLike, fitting: bool) -> Rows:
        rows = numbers(X, "X")
        with checking("X"):
            validate_data(self, X, reset=fitting, skip_check_array=True)
        return rows

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray, patients: np.ndarray) -> None:
        raise NotImplementedError

    def _risks(self, X: np.ndarray, groups: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _flags(self, X: np.ndarray, groups: np.ndarray) -> np.ndarray:
        return self._risks(X, groups) > self.threshold

    def _checked(self, X: ArrayLike, given: ArrayLike | None) -> tuple[Rows, np.ndarray]:
        check_is_fitted(self)
        aligned(X=X)
        rows = self._rows(X, fitting=False)
        if not self.needs_attribute:
            return rows, np.full(_num_samples(rows), -1)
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
    """Works around any classifier with `predict_proba`; by default, logistic regression.

    `X` reaches the user's `estimator` as it was given, which alone decides what it can take.
    """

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

    def _rows(self, X: ArrayLike, fitting: bool) -> Rows:
        if self.estimator is None:
            return super()._rows(X, fitting)
        if fitting:
            with checking("X"):
                validate_data(self, X, skip_check_array=True)  # Only notes the columns.
        return as_given(X)

    def _fit(self, X: Rows, y: np.ndarray, groups: np.ndarray, patients: np.ndarray) -> None:
        self.estimator_ = fitted(self._fresh(), X, y)

    def _risks(self, X: Rows, groups: np.ndarray) -> np.ndarray:
        return risks_by(self.estimator_, X)


class Rewriter(Wrapper):
    """Changes the features by group before the classifier sees them.

    A plain array of numbers is changed at once. Anything else first passes, as it was given,
    through the steps of a Pipeline: they are kept as `preparation_`, and its last as `estimator_`.
    """

    def _fit(self, X: Rows, y: np.ndarray, groups: np.ndarray, patients: np.ndarray) -> None:
        self.preparation_, model = None, self._fresh()
        if not is_plain(X) or drops_columns(model):
            self.preparation_, model = split_steps(model)
        if self.preparation_ is not None:
            with checking("estimator"):
                X = self.preparation_.fit_transform(X, y)
        self._learn(X, groups, model)
        self.estimator_ = fitted(model, self._rewritten(X, groups), y)

    def _risks(self, X: Rows, groups: np.ndarray) -> np.ndarray:
        if self.preparation_ is not None:
            with checking("estimator"):
                X = self.preparation_.transform(X)
        return risks_by(self.estimator_, self._rewritten(X, groups))

    def _learn(self, X: Rows, groups: np.ndarray, model: BaseEstimator) -> None:
        raise NotImplementedError

    def _rewritten(self, X: Rows, groups: np.ndarray) -> Rows:
        raise NotImplementedError


def fitted(model: BaseEstimator, X: Rows, y: np.ndarray, **more: np.ndarray) -> BaseEstimator:
    with checking("estimator"):
        return model.fit(X, y, **more)


def risks_by(model: BaseEstimator, X: Rows) -> np.ndarray:
    with checking("estimator"):
        return model.predict_proba(X)[:, 1]


def drops_columns(model: BaseEstimator) -> bool:
    """Whether it holds a `ColumnTransformer` that leaves out whatever it was not told of."""
    settings = model.get_params()
    return any(settings[key] == "drop" for key in settings if key.endswith("__remainder"))


def cell_sizes(y: np.ndarray, groups: np.ndarray, at_least: int = 1) -> np.ndarray:
    """By group and class."""
    sizes = np.bincount(2 * groups + y, minlength=2 * groups.max() + 2).reshape(-1, 2)
    if sizes.min() < at_least:
        raise TooFewError(f"too few stays: each group needs {at_least} or more of each class")
    return sizes


def with_intercept(X: np.ndarray) -> np.ndarray:
    return np.c_[X, np.ones(len(X))]
