"""The paper's five classes of length of stay, and its binary label."""

import pandas as pd

# Each class with its last whole day.
CLASSES = {
    "0-1 days": 1,
    "2-7 days": 7,
    "8-14 days": 14,
    "15-21 days": 21,
    "22+ days": float("inf"),
}
LONG_FROM_DAYS = 8


def label_stays(stays: pd.DataFrame) -> pd.DataFrame:
    """The stays with `los_class` and `long_stay`, from `los_days`. An open stay gets neither."""
    days = stays["los_days"].astype("Int64" if stays["los_days"].hasnans else int)
    classes = pd.cut(days, [-1, *CLASSES.values()], labels=list(CLASSES))
    return stays.assign(los_days=days, los_class=classes, long_stay=days >= LONG_FROM_DAYS)
