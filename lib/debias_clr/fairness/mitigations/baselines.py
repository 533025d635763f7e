"""One model without the attribute, one with it, and one that is fitted with it and then blinded."""

import numpy as np

from debias_clr.fairness.mitigations.base import Wrapper


class Unaware(Wrapper):
    """No mitigation, beyond leaving the attribute out."""

    stage = "none"


class Aware(Wrapper):
    """No mitigation: the group is one more feature."""

    stage, needs_attribute = "none", True

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray, patients: np.ndarray) -> None:
        self.shares_ = np.bincount(groups) / len(groups)
        super()._fit(self._with(X, groups), y, groups, patients)

    def _risks(self, X: np.ndarray, groups: np.ndarray) -> np.ndarray:
        return super()._risks(self._with(X, groups), groups)

    def _with(self, X: np.ndarray, groups: np.ndarray) -> np.ndarray:
        return np.c_[X, np.eye(len(self.groups_))[groups]]


class DirectEffectRemoval(Aware):
    """ŷ(x) = Σ_g P(g) f(x, g): keeps the mediated part of a gap, and takes out the direct one.

    A model that is never shown the group rebuilds its direct effect from proxies. This one is shown
    it, so that the proxies keep only their own effect, and then averages it out. The assumptions
    are those of `decompose_gap`.
    """

    stage, needs_attribute = "after", False

    def _risks(self, X: np.ndarray, groups: np.ndarray) -> np.ndarray:
        as_each = [
            Aware._risks(self, X, np.full(len(X), code)) for code in range(len(self.groups_))
        ]
        return self.shares_ @ np.array(as_each)
