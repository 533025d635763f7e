"""The paper's "sensitive features": those that say most about the attribute."""

from typing import Self

import numpy as np
from sklearn.base import TransformerMixin

from debias_clr.debiasers.mutual_information import mutual_information
from debias_clr.debiasers.smote import balance
from debias_clr.debiasers.ties import restore_ties
from debias_clr.saving import Saveable


class SensitiveFeatures(TransformerMixin, Saveable):
    """Balance the groups with SMOTE, and keep the share of features with most mutual information.

    The estimate is exactly 0 for many features. Ties go to the larger standardised difference
    between the groups' means, and then to the earlier column.
    """

    def __init__(
        self,
        sensitive_share: float = 0.5,
        mi_neighbors: int = 3,
        smote_neighbors: int = 5,
        random_state: int | None = None,
    ) -> None:
        self.sensitive_share = sensitive_share
        self.mi_neighbors = mi_neighbors
        self.smote_neighbors = smote_neighbors
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        """Sets `scores_` and the mask `support_`. `y` is each row's group, 0 or 1."""
        X, y = balance(X, y, self.smote_neighbors, self.random_state)
        restore_ties(X)
        self.scores_ = mutual_information(X, y, self.mi_neighbors, self.random_state)
        gap = np.abs(X[y == 0].mean(axis=0) - X[y == 1].mean(axis=0)) / (X.std(axis=0) + 1e-12)
        ranked = np.lexsort((-gap, -self.scores_.round(12)))
        kept = ranked[: max(1, round(self.sensitive_share * len(ranked)))]
        self.support_ = np.isin(np.arange(len(ranked)), kept)
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        """The sensitive columns of `X`."""
        return X[:, self.support_]
