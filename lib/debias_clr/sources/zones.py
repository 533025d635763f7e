"""A time zone as written, to its hours ahead of UTC."""

import re
from functools import cache
from zoneinfo import available_timezones

import numpy as np
import pandas as pd

UNIVERSAL = ("Z", "UT", "UTC", "GMT")
# IST is missing because it is Indian, Irish and Israeli. CST is the American one.
ABBREVIATIONS = {
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
    **{"AKST": -9, "AKDT": -8, "HST": -10, "AST": -4, "ADT": -3, "NST": -3.5, "NDT": -2.5},
    **{"BST": 1, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3},
    **{"MEZ": 1, "MESZ": 2, "JST": 9, "KST": 9, "SGT": 8, "HKT": 8, "NZST": 12, "NZDT": 13},
    **{"AWST": 8, "ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11},
}
ALL_YEAR = {
    "ET": "America/New_York",
    "CT": "America/Chicago",
    "MT": "America/Denver",
    "PT": "America/Los_Angeles",
}
OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?(?: [A-Z]{3,4})?")


def hours_ahead(zones: pd.Series, times: pd.Series) -> pd.Series:
    """NaN where there is no zone, or none that is known. `times` are local."""
    hours = pd.Series(np.nan, zones.index)
    for zone, own in times.groupby(zones):
        hours[own.index] = _hours_ahead(str(zone), own)
    return hours


def names_a_place(zones: pd.Series) -> pd.Series:
    """Such a zone shows that the export is on the hospital's clock, as an offset does not."""
    return zones.str.fullmatch(r"[A-Z_/]+") & ~zones.isin(UNIVERSAL)


def _hours_ahead(zone: str, times: pd.Series) -> float | pd.Series:
    if zone in UNIVERSAL:
        return 0
    if zone in ABBREVIATIONS:
        return ABBREVIATIONS[zone]
    if offset := OFFSET.fullmatch(zone):
        hours = int(offset[2]) + int(offset[3] or 0) / 60
        return hours if offset[1] == "+" else -hours
    if zone not in _regions():
        return np.nan
    # The hour that autumn repeats is taken as standard time.
    local = times.dt.tz_localize(_regions()[zone], ambiguous=False, nonexistent="shift_forward")
    return (local.dt.tz_localize(None) - local.dt.tz_convert(None)) / pd.Timedelta(hours=1)


@cache
def _regions() -> dict[str, str]:
    return {name.upper(): name for name in available_timezones() if "/" in name} | ALL_YEAR
