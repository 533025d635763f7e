"""Cutout, the regulariser that makes Debias-CLR into Debias-CLR-R."""

import numpy as np

ROWS_AT_ONCE = 4096


def cut_out(
    X: np.ndarray, sensitive: np.ndarray, share: float, random: np.random.Generator
) -> np.ndarray:
    """The sensitive columns of `X`, with `share` of them zeroed, drawn anew for each row.

    Every feature draws a lot, so that selecting one feature more or less leaves the others' alone.
    """
    values, count = X[:, sensitive], round(share * sensitive.sum())
    for start in range(0, len(X) if count else 0, ROWS_AT_ONCE):
        rows = values[start : start + ROWS_AT_ONCE]
        lots = random.random((len(rows), len(sensitive)))[:, sensitive]
        np.put_along_axis(rows, np.argpartition(lots, count - 1, axis=1)[:, :count], 0, axis=1)
    return values
