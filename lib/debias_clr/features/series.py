"""Irregular readings as series of one length."""

import numpy as np
import pandas as pd


def resample(vitals: pd.DataFrame, vital: str, stay_ids: pd.Series, points: int) -> np.ndarray:
    """Each stay's readings, interpolated at even steps from its first to its last.

    A single reading gives a flat series, and none a row of NaN.
    """
    readings = vitals[vitals["vital"] == vital].sort_values("hours")
    hours, values = readings["hours"].to_numpy(), readings["value"].to_numpy()
    rows_of = readings.groupby("stay_id").indices
    series = np.full((len(stay_ids), points), np.nan)
    for place, stay_id in enumerate(stay_ids.tolist()):
        if (rows := rows_of.get(stay_id)) is not None:
            steps = np.linspace(hours[rows[0]], hours[rows[-1]], points)
            series[place] = np.interp(steps, hours[rows], values[rows])
    return series
