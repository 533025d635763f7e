"""Counts as a private study publishes them, and the rates that are made from those.

A rate of true counts would give them away, since few fractions share their first three decimals.
A rate of rounded counts tells nothing that the rounded counts do not. Bootstrap draws and shuffles
are rounded in the same way, so that intervals and tests allow for the rounding.
"""

import numpy as np
from numpy.typing import ArrayLike

MIN_PATIENTS = 11  # Nothing that rests on fewer is published, unless the data are open.
ROUND_TO = 5


def is_small(counts: ArrayLike) -> np.ndarray:
    """For each count: is it from 1 to 10, and so not to be published?"""
    values = np.asarray(counts, float)
    return (values > 0) & (values < MIN_PATIENTS)


def rounded(counts: ArrayLike) -> np.ndarray:
    """To the nearest 5, but not to below 11. All the counts from 1 to 10 become 5."""
    values = np.asarray(counts, float)
    nearest = np.maximum(np.round(values / ROUND_TO) * ROUND_TO, MIN_PATIENTS)
    return np.select([values == 0, is_small(values)], [0, ROUND_TO], nearest)


def rounded_confusion(cells: np.ndarray) -> np.ndarray:
    """The last axis has true negatives, false positives, false negatives and true positives.

    The stays, the cases and the flags in each class are rounded, and the other cells follow from
    them. So the table adds up to the `n` and `events` that are published beside it.
    """
    _, false_positives, false_negatives, true_positives = np.moveaxis(cells, -1, 0)
    cases = rounded(false_negatives + true_positives)
    others = np.maximum(rounded(cells.sum(axis=-1)) - cases, 0)
    others = np.where(cells[..., :2].any(axis=-1), np.maximum(others, 1), 0)
    found, alarms = rounded(true_positives), np.minimum(rounded(false_positives), others)
    alarms = np.where(cells[..., 0] == 0, others, alarms)
    return np.stack([others - alarms, alarms, cases - found, found], axis=-1)
