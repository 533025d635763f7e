"""Treating the groups as separate populations."""

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.covariance import ledoit_wolf
from sklearn.preprocessing import StandardScaler

from debias_clr.debiasers.inputs import checking
from debias_clr.errors import TooFewError
from debias_clr.fairness.mitigations.base import Rewriter, Wrapper, cell_sizes, fitted, risks_by
from debias_clr.fairness.mitigations.rows import Rows, dense_numbers, is_plain, take


class PerGroupModels(Wrapper):
    """One model per group, each on that group's rows alone."""

    needs_attribute = True

    def _fit(self, X: Rows, y: np.ndarray, groups: np.ndarray, patients: np.ndarray) -> None:
        codes = range(len(cell_sizes(y, groups)))
        self.estimators_ = [
            fitted(self._fresh(), take(X, groups == code), y[groups == code]) for code in codes
        ]

    def _risks(self, X: Rows, groups: np.ndarray) -> np.ndarray:
        risks = np.empty(len(groups))
        for code in np.unique(groups):
            model, own = self.estimators_[code], groups == code
            if is_plain(X):
                # BLAS rounds a row's last digit by its place, so the places are kept.
                risks[own] = risks_by(model, X)[own]
            else:
                # A group's model may refuse another group's rows, for a category that it never saw.
                risks[own] = risks_by(model, take(X, own))
        return risks


class TransferLearning(Rewriter):
    """Gives each group the mean and covariance of the largest, and trains one model on them all.

    The map is the linear one that moves the rows least. Covariances are shrunk (Ledoit and Wolf).
    """

    needs_attribute = True

    def _learn(self, X: Rows, groups: np.ndarray, model: BaseEstimator) -> None:
        X, sizes = dense_numbers(X), np.bincount(groups)
        if sizes.min() < 3:
            raise TooFewError("too few stays: each group needs three")
        self.scaler_, self.target_ = StandardScaler().fit(X), sizes.argmax()
        own = [self.scaler_.transform(X[groups == code]) for code in range(len(sizes))]
        self.means_ = np.array([rows.mean(axis=0) for rows in own])
        spreads = [ledoit_wolf(rows)[0] + 1e-6 * np.eye(X.shape[1]) for rows in own]
        self.maps_ = []
        for spread in spreads:
            root, inverse = _power(spread, 0.5), _power(spread, -0.5)
            self.maps_.append(inverse @ _power(root @ spreads[self.target_] @ root, 0.5) @ inverse)

    def _rewritten(self, X: Rows, groups: np.ndarray) -> Rows:
        rows = dense_numbers(X)
        with checking("X"):
            rows = self.scaler_.transform(rows) - self.means_[groups]
        for code, own in enumerate(self.maps_):
            rows[groups == code] = rows[groups == code] @ own
        rows = self.scaler_.inverse_transform(rows + self.means_[self.target_])
        return pd.DataFrame(rows, X.index, X.columns) if isinstance(X, pd.DataFrame) else rows


def _power(symmetric: np.ndarray, power: float) -> np.ndarray:
    values, vectors = np.linalg.eigh(symmetric)
    return vectors * values.clip(1e-15) ** power @ vectors.T
