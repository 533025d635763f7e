"""A debiaser and the long-stay model on its output, as one."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from debias_clr.debiasers.fitting import embed
from debias_clr.fairness.risk_model import RiskModel


@dataclass(frozen=True)
class DebiasedModel:
    """From raw features to a prediction. `debiaser` is already fitted, or `None` for raw."""

    debiaser: Any
    model: RiskModel

    def fit(self, X: np.ndarray, y: np.ndarray, rows: np.ndarray) -> Self:
        """Fit the model on these rows, which should be those that the debiaser was fitted on."""
        self.model.fit(self.embed(X), y, rows)
        return self

    def embed(self, X: np.ndarray) -> np.ndarray:
        """The debiased features."""
        return embed(self.debiaser, X)

    def log_odds(self, X: np.ndarray) -> np.ndarray:
        """Each row's log odds of a long stay."""
        return self.model.log_odds(self.embed(X))

    def risks(self, X: np.ndarray) -> np.ndarray:
        """Each row's probability of a long stay."""
        return self.model.risks(self.embed(X))

    def predict(self, X: np.ndarray) -> np.ndarray:
        """1 for each row that is flagged, and else 0."""
        return self.model.predict(self.embed(X))
