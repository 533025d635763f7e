"""How often a prediction flips when a row is made to look like the other group's.

Neither swap is causal: each changes recorded values, and nothing that would follow from them.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from debias_clr.debiasers.algorithm1_counterfactuals import Counterfactuals
from debias_clr.debiasers.inputs import numbers
from debias_clr.errors import InputError
from debias_clr.fairness.inputs import Groups, aligned
from debias_clr.fairness.means import group_means


def counterfactual_fairness(
    predict: Callable[[np.ndarray], np.ndarray],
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
    """
    aligned(X=X, sensitive_features=sensitive_features, patients=patients)
    rows, groups, mask = numbers(X, "X"), Groups.of(sensitive_features), np.asarray(selected)
    if mask.dtype != bool or mask.shape != rows.shape[1:]:
        raise InputError("selected: expected one True or False for each feature")
    means = np.array([rows[groups.codes == code].mean(axis=0) for code in range(len(groups.names))])
    measures = flips(predict, rows, groups.codes, means[:, mask], mask)
    return group_means(measures, groups, patients, draws, random_state)


def flips(
    predict: Callable[[np.ndarray], np.ndarray],
    X: np.ndarray,
    codes: np.ndarray,
    means: np.ndarray,
    selected: np.ndarray,
) -> dict[str, np.ndarray]:
    """For each row. `means` has a line per group, of the `selected` features."""
    swap, before = Counterfactuals(selected, X[:, ~selected], means, codes), np.asarray(predict(X))
    flipped = np.array(
        [
            np.asarray(predict(replace(swap, other=np.full(len(X), code)).rows())) != before
            for code in range(len(means))
        ],
        float,
    )
    own = flipped[codes, np.arange(len(X))]
    other = (flipped.sum(axis=0) - own) / (len(means) - 1)
    return {"flip_other_mean": other, "flip_own_mean": own, "flip_excess": other - own}
