"""The model of a long stay on which mitigations are compared, and new stays audited."""

from typing import Self

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from debias_clr.debiasers.components import principal_components, standardise
from debias_clr.errors import TooFewError
from debias_clr.saving import Saveable


def logistic(c: float) -> LogisticRegression:
    """Logistic regression with the inverse penalty `c`, solved exactly so that machines agree."""
    return LogisticRegression(C=c, solver="newton-cholesky", tol=1e-10)


class RiskModel(Saveable):
    """Logistic regression on the leading principal components of the standardised features.

    It flags a risk above the training prevalence, which is best for balanced accuracy.
    """

    def __init__(self, components: int = 50, c: float = 0.1) -> None:
        self.components = components
        self.c = c

    def fit(self, X: np.ndarray, y: np.ndarray, rows: np.ndarray | slice = slice(None)) -> Self:
        """Fit on these rows of `X`, whose labels are `y`."""
        X, y = X[rows], y[rows]
        if len(set(y)) < 2:
            raise TooFewError("too few stays: a class is absent")
        self.mean_, self.scale_ = X.mean(axis=0, dtype=np.float64), X.std(axis=0, dtype=np.float64)
        variances, axes = principal_components(standardise(X, self.mean_, self.scale_))
        self.axes_ = axes[: self.components] / np.sqrt(variances[: self.components].mean())
        model = logistic(self.c).fit(self.transform(X), y)
        self.weights_, self.bias_, self.threshold_ = model.coef_[0], model.intercept_[0], y.mean()
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        """The components, scaled together to a mean variance of one."""
        return standardise(X, self.mean_, self.scale_) @ self.axes_.T

    def log_odds(self, X: np.ndarray) -> np.ndarray:
        """Each row's log odds of the outcome."""
        return self.transform(X) @ self.weights_ + self.bias_

    def risks(self, X: np.ndarray) -> np.ndarray:
        """Each row's probability of the outcome."""
        return expit(self.log_odds(X))

    def predict(self, X: np.ndarray) -> np.ndarray:
        """1 for each row that is flagged, and else 0."""
        return (self.risks(X) > self.threshold_).astype(int)
