"""Synthetic rows with a bias of known kind and size."""

from dataclasses import dataclass

import numpy as np

KINDS = ("shift", "variance", "interaction")
# Each gives an observer who knows the planted directions an AUC of about 0.83.
SHIFT, DEVIATION, CORRELATION = 1.35, 3.65, 0.64
GROUP_SHARE, OUTCOME_SLOPE = 0.4, 1.5


@dataclass(frozen=True)
class Planted:
    """The rows `X`, with each one's group and outcome as 0 or 1."""

    X: np.ndarray
    groups: np.ndarray
    outcome: np.ndarray
    best_score: np.ndarray  # Orders the rows as the true likelihood ratio of the groups does.


def plant(kind: str, rows: int, width: int, seed: int) -> Planted:
    """Independent normal rows, in which group 1 differs along one or two dense random directions.

    `kind` is how it differs: by a `shift`, in `variance`, or in the `interaction` of the two.
    The outcome follows a third direction, at right angles, so a perfect debiaser loses nothing.
    """
    random = np.random.default_rng(seed)
    rotation, triangle = np.linalg.qr(random.normal(size=(width, width)))
    groups, latent = random.random(rows) < GROUP_SHARE, random.normal(size=(rows, width))
    u, v, w = latent[:, 0], latent[:, 1], latent[:, 2]
    if kind == "shift":
        u += SHIFT * groups
    elif kind == "variance":
        u *= np.where(groups, DEVIATION, 1)
    else:
        v[:] = np.where(groups, CORRELATION, -CORRELATION) * u + (1 - CORRELATION**2) ** 0.5 * v
    outcome = OUTCOME_SLOPE * w + random.logistic(size=rows) > 1
    X = (latent @ (rotation * np.sign(np.diag(triangle))).T).astype(np.float32)
    best = {"shift": u, "variance": np.abs(u), "interaction": u * v}[kind]
    return Planted(X, groups.astype(int), outcome.astype(int), best)
