"""The prejudice remover of Kamishima et al. (2012), with one set of weights for all groups."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit, rel_entr
from sklearn.preprocessing import StandardScaler

from debias_clr.fairness.mitigations.base import Mitigation, with_intercept


class PrejudiceRemover(Mitigation):
    """Logistic regression that minimises  log loss + eta · I(ŷ; group) + ‖w‖² / (2 C n).

    I is the mutual information between the group and a prediction drawn at the model's risk. The
    features are standardised, unless `standardise` is off.
    """

    def __init__(
        self, eta: float = 25.0, *, C: float = 1.0, standardise: bool = True, threshold: float = 0.5
    ) -> None:
        self.eta = eta
        self.C = C
        self.standardise = standardise
        self.threshold = threshold

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray, patients: np.ndarray) -> None:
        self.scaler_ = StandardScaler(with_std=self.standardise).fit(X)
        design, sizes, n = self._design(X), np.bincount(groups), len(y)
        ridge = np.append(np.full(X.shape[1], 1 / (self.C * n)), 0)

        def objective(w: np.ndarray) -> tuple[float, np.ndarray]:
            logits = design @ w
            risks = expit(logits).clip(1e-12, 1 - 1e-12)
            own, overall = np.bincount(groups, risks) / sizes, risks.mean()
            information = sizes @ (rel_entr(own, overall) + rel_entr(1 - own, 1 - overall)) / n
            loss = (np.logaddexp(0, logits) - y * logits).mean() + ridge @ w**2 / 2
            pull = self.eta * (logit(own) - logit(overall))[groups] * risks * (1 - risks)
            return loss + self.eta * information, (risks - y + pull) @ design / n + ridge * w

        precise = {"ftol": 0, "gtol": 1e-8}
        self.weights_ = minimize(
            objective, 0 * ridge, jac=True, method="L-BFGS-B", options=precise
        ).x

    def _risks(self, X: np.ndarray, groups: np.ndarray) -> np.ndarray:
        return expit(self._design(X) @ self.weights_)

    def _design(self, X: np.ndarray) -> np.ndarray:
        return with_intercept(self.scaler_.transform(X))
