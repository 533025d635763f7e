"""What may be published about patients whose records are not open."""

import numpy as np
import pandas as pd

from debias_clr.study import MIN_PATIENTS

ROUND_TO = 5
DECIMALS = 3  # With more, a rate would give its exact numerator and denominator away.
COUNTS = ("stays", "patients", "rows")
SUPPRESSED = f"suppressed: it could reveal a count of fewer than {MIN_PATIENTS} patients"


def protect(table: pd.DataFrame) -> pd.DataFrame:
    """Blank the rows whose `patients` is 1 to 10, and round all other counts and scores.

    The stages blank what would give a small count away within its own table: see `stages/rows.py`.
    Rounding keeps it from being found exactly by subtraction across tables.
    """
    table = table.round(dict.fromkeys(["value", "low", "high"], DECIMALS))
    counts = table["metric"].isin(COUNTS)
    table.loc[counts, "value"] = _rounded(table.loc[counts, "value"])
    table[["n", "events"]] = _rounded(table[["n", "events"]])
    small = table["patients"].between(1, MIN_PATIENTS - 1)
    table.loc[small, ["value", "low", "high", "n", "events"]] = np.nan
    # A reason such as "no positive case" says more about a few patients than their count does.
    table.loc[small & ~table["status"].str.startswith("too few"), "status"] = SUPPRESSED
    return table


def _rounded(counts: pd.DataFrame | pd.Series) -> pd.DataFrame | pd.Series:
    return ((counts / ROUND_TO).round() * ROUND_TO).clip(lower=MIN_PATIENTS).mask(counts == 0, 0)
