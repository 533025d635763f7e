"""Treating the groups as separate populations."""

import numpy as np
from sklearn.covariance import ledoit_wolf
from sklearn.preprocessing import StandardScaler

from debias_clr.errors import TooFewError
from debias_clr.fairness.mitigations.base import Wrapper, cell_sizes


class PerGroupModels(Wrapper):
    """One model per group, each on that group's rows alone."""

    needs_attribute = True

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray, patients: np.ndarray) -> None:
        codes = range(len(cell_sizes(y, groups)))
        self.estimators_ = [
            self._fresh().fit(X[groups == code], y[groups == code]) for code in codes
        ]

    def _risks(self, X: np.ndarray, groups: np.ndarray) -> np.ndarray:
        risks = np.array([model.predict_proba(X)[:, 1] for model in self.estimators_])
        return risks[groups, np.arange(len(X))]


class TransferLearning(Wrapper):
    """Gives each group the mean and covariance of the largest, and trains one model on them all.

    The map is the linear one that moves the rows least. Covariances are shrunk (Ledoit and Wolf).
    """

    needs_attribute = True

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray, patients: np.ndarray) -> None:
        sizes = np.bincount(groups)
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
        super()._fit(self._aligned(X, groups), y, groups, patients)

    def _risks(self, X: np.ndarray, groups: np.ndarray) -> np.ndarray:
        return super()._risks(self._aligned(X, groups), groups)

    def _aligned(self, X: np.ndarray, groups: np.ndarray) -> np.ndarray:
        rows = self.scaler_.transform(X) - self.means_[groups]
        for code, own in enumerate(self.maps_):
            rows[groups == code] = rows[groups == code] @ own
        return self.scaler_.inverse_transform(rows + self.means_[self.target_])


def _power(symmetric: np.ndarray, power: float) -> np.ndarray:
    values, vectors = np.linalg.eigh(symmetric)
    return vectors * values.clip(1e-15) ** power @ vectors.T
