"""Adversarial learning (Zhang, Lemoine and Mitchell, 2018), through Fairlearn."""

from functools import partial
from typing import Any

import numpy as np
from scipy.special import expit, logit
from sklearn.preprocessing import StandardScaler

from debias_clr.fairness.mitigations.base import Mitigation, with_intercept


class AdversarialLearning(Mitigation):
    """A logistic model, pushed by `alpha` against an adversary that reads the group from its risk.

    Under `constraints="equalized_odds"` the adversary also sees the outcome. Both players are
    linear and take plain steps on all rows, since the game is unstable with more freedom. The
    adversary sees the groups as they come, so a small group pulls little.
    """

    def __init__(
        self,
        alpha: float = 5.0,
        *,
        constraints: str = "demographic_parity",
        steps: int = 150,
        standardise: bool = True,
        threshold: float = 0.5,
    ) -> None:
        self.alpha = alpha
        self.constraints = constraints
        self.steps = steps
        self.standardise = standardise
        self.threshold = threshold

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray, patients: np.ndarray) -> None:
        import torch
        from fairlearn.adversarial import AdversarialFairnessClassifier

        def logistic(start: np.ndarray, bias: bool) -> torch.nn.Module:
            layer = torch.nn.Linear(start.shape[1], len(start), bias)
            layer.weight.data[:] = torch.tensor(start)
            if bias:
                torch.nn.init.zeros_(layer.bias)
            return torch.nn.Sequential(layer, torch.nn.Sigmoid()) if len(start) == 1 else layer

        def descent(rate: float, model: Any) -> torch.optim.Optimizer:
            return torch.optim.SGD(model.parameters(), rate)

        # Fairlearn projects each tensor's gradient on its own, which would freeze a bias of one
        # number. So the intercept is a weight like the others.
        self.scaler_ = StandardScaler(with_std=self.standardise).fit(X)
        rows, count = with_intercept(self.scaler_.transform(X)), len(self.groups_)
        predictor = logistic(np.append(np.zeros(X.shape[1]), logit(y.mean()))[None], bias=False)
        # It also divides by the adversary's gradient, so that must not start at zero.
        sees = np.ones(1 + (self.constraints == "equalized_odds"))
        adversary = logistic(
            0.1 * np.outer(np.arange(1 if count == 2 else count) + 1, sees), bias=True
        )
        AdversarialFairnessClassifier(
            backend="torch",
            predictor_model=predictor,
            adversary_model=adversary,
            predictor_optimizer=partial(
                descent, 1 / np.linalg.eigvalsh(rows.T @ rows / len(rows))[-1]
            ),
            adversary_optimizer=partial(descent, 2.0),
            constraints=self.constraints,
            alpha=self.alpha,
            epochs=self.steps,
            batch_size=-1,
        ).fit(rows, y, sensitive_features=groups)
        self.weights_ = next(predictor.parameters()).detach().numpy()[0]

    def _risks(self, X: np.ndarray, groups: np.ndarray) -> np.ndarray:
        return expit(with_intercept(self.scaler_.transform(X)) @ self.weights_)
