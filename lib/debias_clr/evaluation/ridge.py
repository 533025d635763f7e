"""Ridge regression, where one eigendecomposition serves every penalty and every column of labels.

Both forms equal scikit-learn's `RidgeCV(PENALTIES, alpha_per_target=True)`: each column gets an
intercept, and the penalty that leave-one-out prefers among the training rows.
"""

import numpy as np
from scipy.linalg import eigh

PENALTIES = np.logspace(-2, 3, 11)


def ridge_on_kernel(K: np.ndarray, Y: np.ndarray, K_test: np.ndarray) -> np.ndarray:
    """Predictions by test row and column of `Y`.

    `K` holds the training rows' similarities, and `K_test` those of the test rows with them.
    """
    means = K.mean(axis=0)
    squares, U = eigh(K - means - means[:, None] + means.mean(), driver="evd")
    varies = squares > 1e-10 * max(1, squares[-1])
    squares, U = squares[varies], U[:, varies]
    weights = U @ _coefficients(squares, U, Y)
    return (K_test - means) @ (weights - weights.mean(axis=0)) + Y.mean(axis=0)


def ridge_on_features(X: np.ndarray, Y: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    """The same for `K = X @ X.T`, at less cost where there are more rows than features."""
    means = X.mean(axis=0)
    X = X - means
    squares, V = eigh(X.T @ X, driver="evd")
    varies = squares > 1e-10 * max(1, squares[-1])
    squares, V = squares[varies], V[:, varies]
    U = X @ (V / np.sqrt(squares))
    return (X_test - means) @ ((V * np.sqrt(squares)) @ _coefficients(squares, U, Y)) + Y.mean(0)


def _coefficients(squares: np.ndarray, U: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """Uᵀy / (s + λ) for each column y, where the centred kernel is U diag(s) Uᵀ."""
    Y = Y - Y.mean(axis=0)
    projected = U.T @ Y
    shrinkage = squares[:, None] / (squares[:, None] + PENALTIES)
    leverages = 1 / len(Y) + U**2 @ shrinkage
    errors = []
    for kept, leverage in zip(shrinkage.T, leverages.T, strict=True):
        residuals = Y - U @ (kept[:, None] * projected)
        errors.append(((residuals / (1 - leverage[:, None])) ** 2).mean(axis=0))
    return projected / (squares[:, None] + PENALTIES[np.argmin(errors, axis=0)])
