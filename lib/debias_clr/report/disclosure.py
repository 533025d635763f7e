"""What may be published about patients whose records are not open. See `docs/privacy.md`.

A row says what it rests on in three columns that are never published:

patients: the fewest distinct patients that it rests on, counts or gives away; 0 if it is about
    no patient. A row that does not say is suppressed.
denominator: the fewest stays that its value is a mean or a share of. By default, `patients`.
from_rounded: true if its value was made from rounded counts, by `rounding.py`.
"""

import numpy as np
import pandas as pd

from debias_clr.errors import InputError
from debias_clr.rounding import MIN_PATIENTS, ROUND_TO, is_small, rounded

RESTS_ON = ["patients", "denominator", "from_rounded"]
NUMBERS = ["value", "low", "high", "n", "events"]
COUNTS = ("stays", "patients", "rows")
STEPS = np.array([0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5])
# What a name gains when it is a change, a gap between groups, or a bin of a curve.
ENDINGS = r"(_\d+)?(_change)?(_gap)?(_shuffled|_detectable)?$"
AUCS = ("auc", "chance", "leakage_auc", "long_stay_auc", "probe_auc", "proxy_auc")
# Made from a model's real-valued outputs, so that no count can be worked out from them. Any metric
# that is not listed is taken to be a rate.
SMOOTH = (
    *("effect_size", "size", "sc_weat_size", "sc_weat_diagnosis", "sc_weat_procedure", "p_value"),
    *("leakage_removed", "difference", "input_distance", "error_ratio", "variance_share"),
    *("steps", "loss", "first_loss", "last_loss", "moved", "moved_by_training"),
    *("selected_share", "zero_information_share", "group_share_of_shift"),
    *("cosine_with_counterfactual", "cosine_with_other_stays"),
    *("brier", "predicted", "risk", "weight", "gap_in_log_odds"),
    *("neighbour_difference", "other_group_difference", "random_difference", "shap", "shap_size"),
)
SUPPRESSED = f"suppressed: it could reveal a count of fewer than {MIN_PATIENTS} patients"
UNDECLARED = "suppressed: the row does not say how many patients it rests on"


def protect(table: pd.DataFrame) -> pd.DataFrame:
    """Suppress what rests on few patients, round the counts, and coarsen all other numbers.

    Rows also hide what would give a small count away by subtraction: see `evaluation/rows.py`.
    """
    table, patients = table.copy(), table["patients"].astype(float)
    has_numbers = table[NUMBERS].notna().any(axis="columns")
    if patients.isna().all() and table["status"].isna().any():
        raise InputError(
            "A table of a private study needs a column `patients`: the fewest distinct patients "
            "that each row rests on, or 0 for a row that is about no patient"
        )
    is_count, from_rounded = table["metric"].isin(COUNTS), table["from_rounded"].eq(True)
    counted = table["value"].where(is_count)
    n, events = table["n"], table["events"]
    other_stays = (n - counted).where(table["metric"] == "stays")
    small = is_small([patients, counted, other_stays, n, events, n - events]).any(axis=0)

    step = _step(table).mask(from_rounded | (patients == 0), STEPS[0])
    table["value"] = ((table["value"] / step).round() * step).mask(is_count, rounded(counted))
    # A coarse interval is widened, never narrowed, so that it supports no new conclusion.
    reach = np.where(step > STEPS[0], 1 - 1e-6, 0.5)
    table["low"] = np.ceil(table["low"] / step - reach) * step
    table["high"] = np.floor(table["high"] / step + reach) * step
    table[["n", "events"]] = rounded(table[["n", "events"]])
    # Each further rounding of the same stays narrows down the true count, so a score has none.
    table.loc[~(is_count | from_rounded | (patients == 0)), ["n", "events"]] = np.nan

    undeclared = patients.isna() & has_numbers
    table.loc[small | undeclared, NUMBERS] = np.nan
    table.loc[undeclared, "status"] = UNDECLARED
    # A reason such as "no positive case" says more about a few patients than their count does.
    table.loc[small & ~table["status"].str.startswith("too few"), "status"] = SUPPRESSED
    return table


def _step(table: pd.DataFrame) -> pd.Series:
    """For a rate, a step of five stays or more. For an AUC, of one pair of stays or more."""
    metric = table["metric"].astype("str")
    family = metric.str.replace(ENDINGS, "", regex=True)
    stays = rounded(table["denominator"].astype(float).fillna(table["patients"])).clip(min=1)
    smooth = family.isin(SMOOTH) | metric.str.endswith("_draws_left_out")
    least = np.select([smooth, family.isin(AUCS)], [0, 1 / stays**2], ROUND_TO / stays)
    return pd.Series(STEPS[np.searchsorted(STEPS, least).clip(max=len(STEPS) - 1)], table.index)
