"""Standardised features and their principal components."""

from typing import Self

import numpy as np

from debias_clr.errors import TooFewError

Z_LIMIT = 5  # Or a feature that is almost always zero would become a component of its own.


def standardise(X: np.ndarray, mean: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """Clipped z-scores. A feature that was constant, up to rounding, becomes zero."""
    varies = scale > 1e-12 * np.abs(mean)
    return ((X - mean) / np.where(varies, scale, np.inf)).clip(-Z_LIMIT, Z_LIMIT)


def principal_components(Z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Variances in falling order, and axes as rows, from the smaller of the two Gram matrices."""
    Z = Z - Z.mean(axis=0)
    wide = Z.shape[1] > len(Z)
    squares, vectors = np.linalg.eigh(Z @ Z.T if wide else Z.T @ Z)
    if squares[-1] <= 0:
        raise TooFewError("too few stays: no feature varies")
    kept = np.flatnonzero(squares > 1e-9 * squares[-1])[::-1]
    squares, axes = squares[kept], vectors[:, kept].T
    axes = axes @ Z / np.sqrt(squares)[:, None] if wide else axes
    # An axis's sign is arbitrary, and would differ between machines.
    return squares / len(Z), axes * np.sign(axes @ np.cos(np.arange(Z.shape[1])))[:, None]


class Bottleneck:
    """Projects standardised features on `width` principal axes, or on as many random ones."""

    def __init__(self, width: int, principal: bool = True, random_state: int | None = None) -> None:
        self.width = width
        self.principal = principal
        self.random_state = random_state

    def fit(self, X: np.ndarray) -> Self:
        self.mean_, self.scale_ = X.mean(axis=0, dtype=np.float64), X.std(axis=0, dtype=np.float64)
        if self.principal:
            _, axes = principal_components(standardise(X, self.mean_, self.scale_))
            self.axes_ = axes[: self.width]
        else:
            drawn = np.random.default_rng(self.random_state).normal(size=(X.shape[1], self.width))
            self.axes_ = np.linalg.qr(drawn)[0].T
        return self

    def scores(self, X: np.ndarray) -> np.ndarray:
        return standardise(X, self.mean_, self.scale_) @ self.axes_.T

    def transform(self, X: np.ndarray) -> np.ndarray:
        return (self.scores(X) @ self.axes_ * self.scale_ + self.mean_).astype(X.dtype)
