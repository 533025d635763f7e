"""One model without the attribute, one with it, and one that is fitted with it and then blinded."""

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator

from debias_clr.debiasers.inputs import checking
from debias_clr.errors import InputError
from debias_clr.fairness.mitigations.base import Rewriter, Wrapper, drops_columns
from debias_clr.fairness.mitigations.rows import Rows, is_plain


class Unaware(Wrapper):
    """No mitigation, beyond leaving the attribute out."""

    stage = "none"


class Aware(Rewriter):
    """No mitigation: the group is one more feature."""

    stage, needs_attribute = "none", True

    def _learn(self, X: Rows, groups: np.ndarray, model: BaseEstimator) -> None:
        if drops_columns(model) and not is_plain(X):
            raise InputError(
                "estimator: it would drop the group's columns. Give a scikit-learn Pipeline that "
                "picks its columns before its last step, or set remainder='passthrough'"
            )
        self.shares_ = np.bincount(groups) / len(groups)

    def _rewritten(self, X: Rows, groups: np.ndarray) -> Rows:
        members = np.eye(len(self.groups_))[groups]
        if sparse.issparse(X):
            return sparse.hstack([X, members], format="csr")
        if isinstance(X, pd.DataFrame):
            named = all(isinstance(column, str) for column in X.columns)
            columns = [
                f"sensitive_features_{code}" if named else X.shape[1] + code
                for code in range(len(self.groups_))
            ]
            return pd.concat([X, pd.DataFrame(members, X.index, columns)], axis="columns")
        with checking("X"):
            return np.c_[X, members]


class DirectEffectRemoval(Aware):
    """ŷ(x) = Σ_g P(g) f(x, g): keeps the mediated part of a gap, and takes out the direct one.

    A model that is never shown the group rebuilds its direct effect from proxies. This one is shown
    it, so that the proxies keep only their own effect, and then averages it out. The assumptions
    are those of `decompose_gap`.
    """

    stage, needs_attribute = "after", False

    def _risks(self, X: Rows, groups: np.ndarray) -> np.ndarray:
        as_each = [
            Aware._risks(self, X, np.full(len(groups), code)) for code in range(len(self.groups_))
        ]
        return self.shares_ @ np.array(as_each)
