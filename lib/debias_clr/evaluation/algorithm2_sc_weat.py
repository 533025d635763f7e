"""Algorithm 2: the SC-WEAT effect size of an embedding, with phenotypes as targets."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.preprocessing import normalize

from debias_clr.debiasers.inputs import labels_of, numbers, two_groups
from debias_clr.errors import TooFewError


def sc_weat(
    embeddings: ArrayLike, phenotypes: ArrayLike, *, sensitive_features: ArrayLike
) -> float:
    """(mean cos(w, a) − mean cos(w, b)) / sd cos(w, x).

    w runs over the phenotypes' centroids, a over the first group in sorted order, b over the
    second, and x over both. A row with no group is left out; one with no phenotype is in no
    centroid.
    """
    X = numbers(embeddings, "embeddings")
    groups, _ = two_groups(embeddings, sensitive_features)
    topics, _ = labels_of(embeddings, phenotypes, "phenotypes")
    known = groups >= 0
    effect = effect_sizes(X[known], topics[known], groups[known], np.ones((1, known.sum())))[0]
    if np.isnan(effect):
        raise TooFewError("SC-WEAT is undefined: no row has a phenotype, or all cosines are equal")
    return float(effect)


def effect_sizes(
    X: np.ndarray, topics: np.ndarray, groups: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The effect size for each line of `weights`, which says how often each row counts."""
    return standardised_gap(centroid_cosines(X, topics, weights), groups, weights)


@np.errstate(invalid="ignore", divide="ignore")
def centroid_cosines(X: np.ndarray, topics: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """By draw, phenotype and row. NaN where a draw has no row of that phenotype."""
    X = X.astype(np.float64)
    members = weights[:, None, :] * (topics == np.unique(topics[topics >= 0])[:, None])
    dots = np.linalg.multi_dot([members.reshape(-1, len(X)), X, X.T]).reshape(members.shape)
    lengths = np.sqrt((dots * members).sum(axis=2, keepdims=True))
    return dots / lengths / normalize(X, return_norm=True)[1]


@np.errstate(invalid="ignore", divide="ignore")
def standardised_gap(cosines: np.ndarray, groups: np.ndarray, weights: np.ndarray) -> np.ndarray:
    targets = np.isfinite(cosines[:, :, 0]).sum(axis=1)

    def mean(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return (np.nansum(values, axis=1) * rows).sum(axis=1) / (targets * rows.sum(axis=1))

    centred = cosines - mean(cosines, weights)[:, None, None]
    gap = mean(centred, weights * (groups == 0)) - mean(centred, weights * (groups == 1))
    deviation = np.sqrt(mean(centred**2, weights))
    return np.where(deviation > 1e-12, gap / deviation, np.nan)
