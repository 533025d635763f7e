"""Calibration by group: does a predicted risk mean the same for everyone?"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from debias_clr.debiasers.inputs import aligned
from debias_clr.errors import InputError
from debias_clr.fairness.inputs import Groups, binary, probabilities
from debias_clr.fairness.means import group_means


def calibration_by_group(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    sensitive_features: ArrayLike,
    patients: ArrayLike | None = None,
    pos_label: object = None,
    bins: int = 4,
    draws: int = 1000,
    random_state: int | None = 0,
) -> pd.DataFrame:
    """A table, by metric and group, of how well the risks `y_score` match the outcomes `y_true`.

    `excess_risk`, the mean of outcome minus risk; `brier`, its mean square; and the curve.

    The curve is `predicted_i` and `observed_i` in each of `bins` quantile bins of everyone's risks.
    """
    aligned(
        y_true=y_true, y_score=y_score, sensitive_features=sensitive_features, patients=patients
    )
    if not isinstance(bins, int) or not 0 <= bins <= 100:
        raise InputError("bins: expected a whole number from 0 to 100")
    (y,), risks = binary(pos_label, y_true=y_true), probabilities(y_score, "y_score")
    place = np.searchsorted(np.quantile(risks, np.arange(1, bins) / bins), risks) + 1
    measures = {"excess_risk": y - risks, "brier": (y - risks) ** 2}
    for number in range(1, bins + 1):
        for name, values in (("predicted", risks), ("observed", y)):
            measures[f"{name}_{number}"] = np.where(place == number, values, np.nan)
    return group_means(measures, Groups.of(sensitive_features), patients, draws, random_state)
