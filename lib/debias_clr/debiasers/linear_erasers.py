"""Two published linear erasers, as peers."""

from typing import ClassVar, Self

import numpy as np
import torch
from concept_erasure import LeaceEraser
from numpy.typing import ArrayLike
from sklearn.linear_model import RidgeClassifier

from debias_clr.debiasers.base import Debiaser
from debias_clr.debiasers.inputs import matrix, rows_with_a_group


class _Eraser(Debiaser):
    """x − (x − mean) · read · write"""

    _parameter_constraints: ClassVar[dict] = {}
    mean_: np.ndarray
    read_: np.ndarray
    write_: np.ndarray

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Each row less its erased part, in the columns and units of `X`."""
        X = matrix(self, X, fitting=False)
        return (X - (X - self.mean_) @ self.read_ @ self.write_).astype(X.dtype)


class Leace(_Eraser):
    """Least-squares concept erasure (Belrose et al., 2023), with its package's defaults."""

    def fit(self, X: ArrayLike, y: object = None, *, sensitive_features: ArrayLike) -> Self:
        """Fit on the rows that are in one of two groups. `y` is unused."""
        X, groups, _ = rows_with_a_group(self, X, sensitive_features)
        eraser = LeaceEraser.fit(torch.tensor(X).double(), torch.tensor(groups).double())
        self.mean_ = eraser.bias.numpy()
        # A feature that hardly varies would get rounding error, which a probe would scale up.
        spread = X.std(axis=0, dtype=np.float64)
        varies = spread > 1e-6 * np.median(spread)
        self.read_ = (eraser.proj_right.numpy() * varies).T
        self.write_ = eraser.proj_left.numpy().T * varies
        return self


class NullSpaceProjection(_Eraser):
    """Iterated null-space projection (Ravfogel et al., 2020), on standardised features."""

    def __init__(self, rounds: int = 20) -> None:
        self.rounds = rounds

    def fit(self, X: ArrayLike, y: object = None, *, sensitive_features: ArrayLike) -> Self:
        """Fit on the rows that are in one of two groups. `y` is unused."""
        X, groups, _ = rows_with_a_group(self, X, sensitive_features)
        self.mean_, scale = X.mean(axis=0, dtype=np.float64), X.std(axis=0, dtype=np.float64)
        scale[scale == 0] = 1
        Z, directions = (X - self.mean_) / scale, []
        for _ in range(min(self.rounds, X.shape[1] - 1)):
            weights = RidgeClassifier(len(Z), class_weight="balanced").fit(Z, groups).coef_.ravel()
            if (length := np.linalg.norm(weights)) < 1e-8:  # The groups' means are equal.
                break
            directions.append(weights / length)
            Z = Z - np.outer(Z @ directions[-1], directions[-1])
        basis = np.reshape(directions, (-1, X.shape[1]))
        self.read_, self.write_ = (basis / scale).T, basis * scale
        return self
