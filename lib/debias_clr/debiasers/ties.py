"""Values that differ only by rounding are made equal again."""

import numpy as np
from sklearn.utils import gen_batches

ROUNDING = 1e-5  # As a share of the value.
COLUMNS_AT_ONCE = 32


def restore_ties(X: np.ndarray) -> None:
    """In each column, give a run of almost equal values the least of them. `X` is overwritten.

    Stays with the same text, or with no readings, share their features. Nearest neighbours among
    them would otherwise be decided by their last bits, and with them a tenth of the selection.
    A gap must also be far below the column's usual one, so that a dense column is not flattened.
    """
    for part in gen_batches(X.shape[1], COLUMNS_AT_ONCE):
        columns = np.ascontiguousarray(X[:, part].T)
        order = np.argsort(columns, axis=1)
        values = np.take_along_axis(columns, order, axis=1)
        usual_gap = values.std(axis=1, keepdims=True) / len(X)
        limit = np.minimum(ROUNDING * np.abs(values), usual_gap / 10)
        starts_a_run = np.diff(values, axis=1, prepend=-np.inf) > limit
        least = np.maximum.accumulate(np.where(starts_a_run, values, -np.inf), axis=1)
        np.put_along_axis(columns, order, least, axis=1)
        X[:, part] = columns.T
