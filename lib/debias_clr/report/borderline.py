"""Conclusions that a correct rerun on another machine could draw the other way."""

import pandas as pd

from debias_clr.report.tolerances import tolerance_of

WORD = "borderline"


def ends_near(line: pd.Series, level: float) -> bool:
    """Does the row's interval end within its tolerance of `level`?"""
    return any(abs(line[end] - level) < tolerance_of(line) for end in ("low", "high"))


def lies_near(line: pd.Series, level: float, slack: float = 0) -> bool:
    """The same for the row's estimate, where a conclusion rests on that alone.

    `slack` is the tolerance of the level, if that is an estimate too.
    """
    return abs(line["value"] - level) < tolerance_of(line) + slack
