"""A model that can be read. It removes no gap, but shows which features make it."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from debias_clr.fairness.mitigations.base import Mitigation


class InterpretableModel(Mitigation):
    """Sparse logistic regression on standardised features.

    After `fit`, `explanation_` has a line per feature: its `weight`, in log odds per standard
    deviation, and for each group how far it moves that group's mean log odds from everyone's.
    """

    def __init__(self, C: float = 0.1, *, threshold: float = 0.5) -> None:
        self.C = C
        self.threshold = threshold

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray, patients: np.ndarray) -> None:
        self.scaler_ = StandardScaler().fit(X)
        rows = self.scaler_.transform(X)
        self.model_ = LogisticRegression(
            C=self.C, l1_ratio=1, solver="saga", tol=1e-6, max_iter=10_000, random_state=0
        ).fit(rows, y)
        weights = self.model_.coef_[0]
        shifts = [weights * rows[groups == code].mean(axis=0) for code in range(len(self.groups_))]
        self.explanation_ = pd.DataFrame(
            np.transpose([weights, *shifts]),
            getattr(self, "feature_names_in_", None),
            ["weight", *self.groups_],
        )

    def _risks(self, X: np.ndarray, groups: np.ndarray) -> np.ndarray:
        return self.model_.predict_proba(self.scaler_.transform(X))[:, 1]
