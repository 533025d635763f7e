"""An LSTM autoencoder for one vital sign."""

from typing import Self

import numpy as np
from sklearn.base import TransformerMixin

from debias_clr.errors import InputError
from debias_clr.saving import Saveable

Z_LIMIT = 5  # A ReLU LSTM's state is unbounded, and one wild reading can make it explode.


class VitalAutoencoder(TransformerMixin, Saveable):
    """Two LSTM layers with ReLU. The first one's last state is the embedding.

    Series are z-scored with the fitted mean and deviation. A stay with no reading, a row of NaN,
    is left out of the fit and embedded as a flat series at that mean. In float64, training gives
    the same weights on any processor: see `grid.py`.
    """

    def __init__(
        self,
        units: int = 100,
        epochs: int = 15,
        batch_size: int = 64,
        learning_rate: float = 0.003,
        clip_norm: float = 1.0,
        precision: str = "float64",
        random_state: int | None = None,
    ) -> None:
        self.units = units
        self.epochs = epochs
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.clip_norm = clip_norm
        self.precision = precision
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: None = None) -> Self:
        """Train on `X`, which has one stay's resampled series in each row."""
        from debias_clr.features import lstm  # Keras is slow to import.

        X = X[~np.isnan(X).any(axis=1)]
        self.mean_, self.scale_, self.points_ = X.mean(), X.std() or 1.0, X.shape[1]
        self.weights_ = lstm.train(self._standardised(X), self.get_params())
        if not np.isfinite(self.weights_).all():
            raise InputError("autoencoder.learning_rate: training diverged; choose a lower rate")
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        """Each series as `units` features."""
        return self._predict(X, "encoder").astype(np.float32)

    def reconstruct(self, X: np.ndarray) -> np.ndarray:
        """The series as the decoder restores them, in the vital's own unit."""
        return self._predict(X, "readout")[..., 0] * self.scale_ + self.mean_

    def _standardised(self, X: np.ndarray) -> np.ndarray:
        z = np.nan_to_num((X - self.mean_) / self.scale_).clip(-Z_LIMIT, Z_LIMIT)
        return z[..., None].astype(self.precision)

    def _predict(self, X: np.ndarray, layer: str) -> np.ndarray:
        from debias_clr.features import lstm

        return lstm.output_of(self.weights_, self.units, layer, self._standardised(X))
