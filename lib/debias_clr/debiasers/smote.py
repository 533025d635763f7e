"""Balancing two classes with SMOTE."""

import math

import numpy as np
from imblearn.over_sampling import SMOTE

from debias_clr.errors import TooFewError

EXACT_UP_TO = 2000  # Rows of the smaller class.
FLOAT64_UP_TO = 10**8  # Values.


def balance(
    X: np.ndarray, y: np.ndarray, neighbors: int, random_state: int | None
) -> tuple[np.ndarray, np.ndarray]:
    """`X` and its labels `y`, with SMOTE's synthetic rows added until both classes are as large.

    The search for neighbours is quadratic, so a class above `EXACT_UP_TO` rows is dealt at random
    into blocks of at most that size, and each row's neighbours are those within its block.
    """
    sizes = np.bincount(y, minlength=2)
    if sizes.min() < 2:
        raise TooFewError("too few stays: SMOTE needs two in each class")
    dtype = np.float64 if X.size <= FLOAT64_UP_TO else np.float32
    smote = SMOTE(k_neighbors=min(neighbors, sizes.min() - 1), random_state=random_state)
    if sizes.min() <= EXACT_UP_TO:
        return smote.fit_resample(X.astype(dtype), y)

    rare, random = sizes.argmin(), np.random.default_rng(random_state)
    balanced = np.empty((2 * sizes.max(), X.shape[1]), dtype)
    balanced[: len(X)], count = X, math.ceil(sizes.min() / EXACT_UP_TO)
    blocks = np.array_split(random.permutation(np.flatnonzero(y == rare)), count)
    for block, new in zip(blocks, np.array_split(balanced[len(X) :], count), strict=True):
        # SMOTE insists on a second class. One row of it, which it never reads, will do.
        rows = np.append(block, np.argmax(y != rare))
        smote.set_params(
            sampling_strategy={rare: len(block) + len(new)}, random_state=random.integers(2**32)
        )
        if len(new):
            new[:] = smote.fit_resample(balanced[rows], y[rows])[0][len(rows) :]
    return balanced, np.append(y, np.full(len(balanced) - len(X), rare))
