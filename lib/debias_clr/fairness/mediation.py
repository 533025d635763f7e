"""A gap between two groups, split into the part that runs through the features and the rest."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from debias_clr.debiasers.inputs import aligned, numbers, two_groups
from debias_clr.errors import TooFewError
from debias_clr.evaluation.bootstrap import patient_weights, summarise
from debias_clr.fairness.inputs import check_draws, patient_codes


def decompose_gap(
    X: ArrayLike,
    y: ArrayLike,
    *,
    sensitive_features: ArrayLike,
    patients: ArrayLike | None = None,
    draws: int = 1000,
    random_state: int | None = 0,
) -> pd.DataFrame:
    """The `total` gap in mean `y`, first group minus second, as `direct` plus `mediated`.

    With y = δ·[first group] + β·x + c fitted by least squares, `direct` is δ and `mediated` is
    β·(x̄₁ − x̄₂). `y` is an outcome or a model's score.

    The parts are causal only if nothing unmeasured drives two of the group, `X` and `y`; `X` comes
    after the group and before `y`; the groups overlap in `X`; and `y` is linear in `X`, with the
    same slopes in both groups. Otherwise `direct` is just what `X` does not explain.
    """
    aligned(X=X, y=y, sensitive_features=sensitive_features, patients=patients)
    check_draws(draws)
    groups = two_groups(X, sensitive_features)[0]
    known = groups >= 0
    rows, outcome = numbers(X, "X")[known], numbers(np.reshape(y, (-1, 1)), "y")[known, 0]
    first, spread = groups[known] == 0, rows.std(axis=0)
    rows = (rows - rows.mean(axis=0))[:, spread > 0] / spread[spread > 0]
    design = np.c_[first, np.ones(len(rows)), rows]
    if np.linalg.matrix_rank(design) == np.linalg.matrix_rank(design[:, 1:]):
        raise TooFewError("too few stays, or no overlap: the features determine the group")

    parts = []
    for weights in patient_weights(
        patient_codes(patients, len(known))[known], draws, random_state or 0
    ):
        sizes = weights @ first, weights @ ~first
        if not all(sizes):
            parts.append([np.nan] * 3)
            continue
        total = outcome @ (weights * np.where(first, 1 / sizes[0], -1 / sizes[1]))
        weighted = design.T * weights
        direct = np.linalg.lstsq(weighted @ design, weighted @ outcome, rcond=1e-12)[0][0]
        parts.append([total, direct, total - direct])
    return pd.DataFrame(map(summarise, np.transpose(parts)), ["total", "direct", "mediated"])
