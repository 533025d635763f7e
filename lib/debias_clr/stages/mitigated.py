"""Gathering the mitigations' predictions from several folds."""

import numpy as np
import pandas as pd

from debias_clr.absence import attempt
from debias_clr.fairness.mitigations import MITIGATIONS


def with_needs(rows: pd.DataFrame) -> pd.DataFrame:
    needs = {name: kind.needs_attribute for name, kind in MITIGATIONS.items()}
    return rows.assign(needs_attribute=rows["mitigation"].map(needs))


def stacked(parts: list) -> np.ndarray:
    """Several folds' predictions in a row, or the reason why one has none."""
    return attempt(lambda *each: np.concatenate(each), *parts)


def by_mitigation(results: list) -> dict:
    """From each fold's `flags_of_each`."""
    return {
        name: stacked([attempt(dict.get, result, name) for result in results])
        for name in MITIGATIONS
    }
