"""How few patients a value gives away."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


def fewest_patients(patients: ArrayLike, *sides: ArrayLike) -> int:
    """The distinct patients of the smallest cell, among those of the cross-table that have any."""
    ids = pd.Series(np.asarray(patients))
    if ids.empty or not sides:
        return ids.nunique()
    return int(ids.groupby([np.asarray(side) for side in sides], dropna=False).nunique().min())
