"""Individual fairness: do near neighbours get near predictions?"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.neighbors import NearestNeighbors

from debias_clr.debiasers.inputs import aligned, numbers
from debias_clr.errors import InputError, TooFewError
from debias_clr.fairness.inputs import Groups, patient_codes, probabilities
from debias_clr.fairness.means import group_means

SEARCH_AMONG = 5000  # The search is quadratic, so above this it is among a random sample.


def individual_fairness(
    X: ArrayLike,
    y_score: ArrayLike,
    *,
    sensitive_features: ArrayLike,
    patients: ArrayLike | None = None,
    neighbors: int = 5,
    draws: int = 1000,
    random_state: int | None = 0,
) -> pd.DataFrame:
    """A table, by metric and group, of how far similar rows' risks differ.

    The mean of |ŷᵢ − ŷⱼ|, where j runs over rows of other patients than i's.

    `neighbour_difference` takes the nearest, by Euclidean distance in `X`;
    `other_group_difference` the nearest in another group; and `random_difference` any
    other row, as a model that ignored similarity would. Intervals hold the neighbours fixed.
    """
    aligned(X=X, y_score=y_score, sensitive_features=sensitive_features, patients=patients)
    if not isinstance(neighbors, int) or neighbors < 1:
        raise InputError("neighbors: expected a whole number, 1 or more")
    rows, risks = numbers(X, "X"), probabilities(y_score, "y_score")
    groups, who = Groups.of(sensitive_features), patient_codes(patients, len(rows))
    random = np.random.default_rng(random_state)

    def difference(mine: np.ndarray, among: np.ndarray) -> np.ndarray:
        pool = random.permutation(np.flatnonzero(among))[:SEARCH_AMONG]
        reach = min(len(pool), neighbors + np.bincount(who[pool]).max())
        search = NearestNeighbors(n_neighbors=reach).fit(rows[pool])
        near = pool[search.kneighbors(rows[mine], return_distance=False)]
        others = who[near] != who[mine, None]
        others &= others.cumsum(axis=1) <= neighbors
        if not others.any(axis=1).all():
            raise TooFewError("too few stays: a patient has no other to be compared with")
        return (np.abs(risks[near] - risks[mine, None]) * others).sum(axis=1) / others.sum(axis=1)

    everyone, across = np.ones(len(rows), bool), np.full(len(rows), np.nan)
    for code in range(len(groups.names)):
        mine = groups.codes == code
        across[mine] = difference(mine, ~mine & (groups.codes >= 0))
    ordered = np.sort(risks)
    below = np.searchsorted(ordered, risks)
    distances = (
        risks * (2 * below - len(risks)) + ordered.sum() - 2 * np.r_[0, ordered.cumsum()][below]
    )
    measures = {
        "neighbour_difference": difference(everyone, everyone),
        "other_group_difference": across,
        "random_difference": distances / (len(risks) - 1),
    }
    return group_means(measures, groups, patients, draws, random_state)
