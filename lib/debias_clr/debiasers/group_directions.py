"""The directions in which one group differs from the rest, among whitened components.

A contrast has 1/n₁ on the group's rows, −1/n₀ on the others, and 0 where the group is unknown.
"""

import numpy as np

MIN_EVIDENCE = 2.7  # Twice the log likelihood ratio against no gap: about p = 0.05.
MIN_SPREAD_GAP = 0.25  # In units of the pooled variance. Smaller gaps are not worth a dimension.
MAX_SPREAD_SHARE = 0.25
# A group with fewer rows than components has no spread in most directions, and nor has any shuffle.
TIE = 1e-6


def mean_direction(white: np.ndarray, contrast: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """The posterior mean of the gap between the means, up to scale.

    The observed gap is the true one plus noise of variance 1/n₁ + 1/n₀. The true gap on a
    component has the prior variance  a · λᵖ, where λ is that component's variance, and a and p
    maximise the marginal likelihood. So minor components count only if the rows support it.
    Zero if the gap is no more than noise, whose removal would only cost a dimension.
    """
    gap = contrast @ white / np.linalg.norm(contrast)
    shapes = (variances / variances[0]) ** np.array([0, 0.5, 1])[:, None]
    priors = np.concatenate([size * shapes for size in np.logspace(-2, 6, 33)])
    shrinkage = priors / (1 + priors)
    evidence = (gap**2 * shrinkage - np.log1p(priors)).sum(axis=1)
    if evidence.max() < MIN_EVIDENCE:
        return np.zeros_like(gap)
    direction = gap * shrinkage[evidence.argmax()]
    return direction / np.linalg.norm(direction)


def spread_directions(
    white: np.ndarray, contrast: np.ndarray, permutations: int, random: np.random.Generator
) -> np.ndarray:
    """As columns, the eigenvectors of the gap between covariances that no shuffle matches.

    They hold differences of variance, and interactions of two directions.
    """
    white, contrast = white[contrast != 0], contrast[contrast != 0]
    width = white.shape[1]
    # Far rows are drawn in, so that a few of them cannot decide the test.
    white = white / np.maximum(1, np.linalg.norm(white, axis=1) / (1.5 * width**0.5))[:, None]
    total, size = white.T @ white, (contrast > 0).sum()

    def gap(members: np.ndarray) -> np.ndarray:
        own = white[members].T @ white[members]
        return own / size - (total - own) / (len(white) - size)

    shuffles = (random.permutation(contrast > 0) for _ in range(permutations))
    null = np.array([np.linalg.eigvalsh(gap(members))[[0, -1]] for members in shuffles])
    values, vectors = np.linalg.eigh(gap(contrast > 0))
    excess = np.maximum(
        values / max(null.max(), MIN_SPREAD_GAP), values / min(null.min(), -MIN_SPREAD_GAP)
    )
    strongest = np.argsort(-excess)[: max(2, int(MAX_SPREAD_SHARE * width))]
    return vectors[:, strongest[excess[strongest] > 1 + TIE]]
