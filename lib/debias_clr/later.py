"""Arguments of stored calls that are worked out only when the call runs.

So a list of calls can be long, and yet only the running ones hold their rows or embeddings.
"""

from functools import partial
from typing import Any

import numpy as np


class Later(partial):
    """A call that stands in for its result. Where it is passed as an array, its type is `Any`."""


def worked_out(argument: Any) -> Any:
    return argument() if isinstance(argument, Later) else argument


def rows_of(X: np.ndarray, rows: np.ndarray) -> Later:
    return Later(_rows, X, rows)


def embedding_of(debiaser: Any, X: np.ndarray) -> Later:
    return Later(_embedding, debiaser, X)


def _rows(X: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return X[rows]


def _embedding(debiaser: Any, X: np.ndarray) -> np.ndarray:
    return debiaser.transform(X)
