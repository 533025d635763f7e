"""Arguments of stored calls that are worked out only when the call runs.

So a list of calls can be long, and yet only the running ones hold their rows or embeddings.
"""

from functools import partial
from typing import Any

import numpy as np


class Lazy(partial):
    """A call that stands in for its result, among the positional arguments of a stored call."""


def evaluated(argument: Any) -> Any:
    """The result of a `Lazy`, and anything else as it is."""
    return argument() if isinstance(argument, Lazy) else argument


def rows_of(X: np.ndarray, rows: np.ndarray) -> Any:
    """Stands in for `X[rows]`."""
    return Lazy(_rows, X, rows)


def _rows(X: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return X[rows]
