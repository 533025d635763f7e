"""How often a prediction flips when a row is made to look like the other group's.

Neither swap is causal: each changes recorded values, and nothing that would follow from them.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.utils import _safe_indexing

from debias_clr.debiasers.algorithm1_counterfactuals import Counterfactuals
from debias_clr.debiasers.inputs import aligned, checking, numbers, refuse_dates
from debias_clr.errors import InputError
from debias_clr.fairness.inputs import Groups
from debias_clr.fairness.means import group_means
from debias_clr.fairness.mitigations.rows import Rows, as_given, is_plain


def counterfactual_fairness(
    predict: Callable[[Rows], np.ndarray],
    X: ArrayLike,
    *,
    sensitive_features: ArrayLike,
    selected: ArrayLike,
    patients: ArrayLike | None = None,
    draws: int = 1000,
    random_state: int | None = 0,
) -> pd.DataFrame:
    """For any model: `flip_other_mean` under Algorithm 1, and its control, `flip_own_mean`.

    The `selected` features take another group's mean, or the row's own group's. Either swap also
    wipes out all that is particular to the row, so only `flip_excess`, their difference, is about
    the group. With more than two groups, the flips are averaged over the others. For a model that
    is given the attribute, see `unawareness`.

    `predict` gets `X` in the form in which it was given. Only the `selected` features must be
    numbers, and their means pass over missing values.
    """
    aligned(X=X, sensitive_features=sensitive_features, patients=patients)
    rows, groups, mask = as_given(X), Groups.of(sensitive_features), np.asarray(selected)
    if not hasattr(rows, "shape"):
        with checking("X"):
            rows = np.array(rows, dtype=object)
    if mask.dtype != bool or mask.ndim != 1 or mask.shape != rows.shape[1:]:
        raise InputError("selected: expected one True or False for each feature")
    measures = flips(predict, rows, groups.codes, _means(rows, mask, groups), mask)
    return group_means(measures, groups, patients, draws, random_state)


def flips(
    predict: Callable[[Rows], np.ndarray],
    X: Rows,
    codes: np.ndarray,
    means: np.ndarray,
    selected: np.ndarray,
) -> dict[str, np.ndarray]:
    """For each row: does `predict` flip when the `selected` features take a group's mean?

    `codes` is each row's group, and `means` has a line per group. Returns `flip_other_mean`,
    `flip_own_mean` and their difference, `flip_excess`.
    """
    before = np.asarray(predict(X))
    after = [np.asarray(predict(_swapped(X, selected, line))) for line in means]
    flipped = np.array([predicted != before for predicted in after], float)
    own = flipped[codes, np.arange(len(codes))]
    other = (flipped.sum(axis=0) - own) / (len(means) - 1)
    return {"flip_other_mean": other, "flip_own_mean": own, "flip_excess": other - own}


def _means(X: Rows, selected: np.ndarray, groups: Groups) -> np.ndarray:
    """Of the `selected` features, with a line per group."""
    members = [groups.codes == code for code in range(len(groups.names))]
    if is_plain(X):
        rows = numbers(X, "X")
        return np.array([rows[own].mean(axis=0) for own in members])[:, selected]
    if sparse.issparse(X):
        table = pd.DataFrame(X.tocsr()[:, selected].toarray())
    else:
        table = pd.DataFrame(_safe_indexing(X, selected, axis=1))
    with checking("X"):
        refuse_dates(table)
        table = table.astype(np.float64)
    means = np.array([table[own].mean() for own in members])
    return numbers(means, "X: a group's mean") if selected.any() else means


def _swapped(X: Rows, selected: np.ndarray, means: np.ndarray) -> Rows:
    """A copy of `X` with these means in every row."""
    if isinstance(X, pd.DataFrame):
        swapped = X.copy()
        for place, mean in zip(np.flatnonzero(selected), means, strict=True):
            swapped.isetitem(place, np.full(len(X), mean))
        return swapped
    if sparse.issparse(X):
        swapped = X.astype(np.float64).tolil()
        swapped[:, np.flatnonzero(selected)] = np.tile(means, (X.shape[0], 1))
        return swapped.asformat(X.format)
    if X.dtype.kind != "f":
        swapped = X.astype(object)
        swapped[:, selected] = means
        return swapped
    return Counterfactuals(selected, X[:, ~selected], means[None], np.zeros(len(X), int)).rows()
