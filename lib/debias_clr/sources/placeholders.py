"""Dates that stand for "none" or "not yet"."""

import pandas as pd

# MIMIC shifts its real dates as far as 2215.
FIRST_YEAR, LAST_YEAR = 1902, 2219
# Within those years: where a system's calendar begins, also as seen from the west, or ends.
DAYS = (19040101, 19591231, 19600101, 19691231, 19700101, 20380119, 20790606, 20991231)
# No stay is so long, so one of its two dates is a placeholder of some other system.
LONGEST_STAY = pd.Timedelta(days=5 * 365)


def is_placeholder(year: pd.Series, month: pd.Series, day: pd.Series) -> pd.Series:
    """Takes numbers, since `0000-00-00` and `99/99/9999` are in no calendar."""
    named = (10_000 * year + 100 * month + day).isin(DAYS)
    nines_or_zeros = (month == day) & (day == year % 100) & day.isin([0, 99])
    in_calendar = month.between(1, 12) & day.between(0, 31)  # Excel shows 0 as 1/0/1900.
    return named | nines_or_zeros | (in_calendar & ((year < FIRST_YEAR) | (year > LAST_YEAR)))


def too_far_apart(admitted: pd.Series, discharged: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Where only the length of the stay shows a placeholder: in admission, and in discharge."""
    far, now = (discharged - admitted).abs() > LONGEST_STAY, pd.Timestamp.now()
    in_discharge = far & ((discharged > now) | ((discharged < admitted) & (admitted <= now)))
    return far & ~in_discharge, in_discharge
