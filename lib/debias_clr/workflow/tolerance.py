"""When two runs agree. `docs/verify.md` says how the tolerances were measured."""

import io
import re

import pandas as pd

from debias_clr.fairness.gaps import NEEDS, RATES
from debias_clr.pipeline.inputs import INPUTS
from debias_clr.pipeline.monitor import SIGNED_GAPS
from debias_clr.report.disclosure import ENDINGS
from debias_clr.workflow.compare import MEASURES, side_by_side

FLIPS = ("flip_attribute", "flip_other_mean", "flip_own_mean", "flip_excess", "observed")
SMOOTH = (
    *(
        "excess_risk",
        "brier",
        "predicted",
        "risk",
        "proxy_auc",
        "total",
        "direct",
        "mediated",
        "weight",
    ),
    *("neighbour_difference", "other_group_difference", "random_difference", "gap_in_log_odds"),
    *(
        "shap",
        "shap_size",
        "leakage_auc",
        "long_stay_auc",
        "sc_weat_diagnosis",
        "sc_weat_procedure",
    ),
    *("input_distance", "share", "per_hour"),
)
# Every other metric, which takes in all counts, must match exactly.
TOLERANCES = {
    "accuracy": 0.02,
    "balanced_accuracy": 0.02,
    "mcc": 0.04,
    "kappa": 0.04,
    "auc": 0.01,
    "effect_size": 1e-3,
    "size": 1e-3,
    "p_value": 2e-3,
    "chance": 2e-3,
    "best_possible_auc": 1e-5,
    "leakage_removed": 0.02,
    "changed_share": 2e-3,
    "flagged_share": 2e-3,
    "difference": 5e-3,
    "loss": 1e-3,
    "first_loss": 1e-3,
    "last_loss": 1e-3,
    "moved": 1e-3,
    "moved_by_training": 1e-3,
    "error_ratio": 1e-5,
    "variance_share": 1e-5,
    "cosine_with_counterfactual": 1e-5,
    "cosine_with_other_stays": 1e-5,
    "group_share_of_shift": 1e-5,
    # A linear model's rates and gaps move only if a prediction on the threshold flips.
    **dict.fromkeys([*NEEDS, *RATES, *SIGNED_GAPS], 0.02),
    **{f"{name}_{kind}": 1e-5 for name in INPUTS for kind in ("present", "level")},
    **dict.fromkeys(FLIPS, 2e-3),
    **dict.fromkeys(SMOOTH, 1e-3),
}
MLP_FACTOR = 3  # Its training is chaotic.
DECIMAL = r"[+−]?\d+\.\d+"


def family(metrics: pd.Series) -> pd.Series:
    """The names under which they stand in `TOLERANCES`."""
    audited = metrics.str.replace("_(change|detectable)$", "", regex=True)
    metrics = audited.where(audited.isin(SIGNED_GAPS), metrics)
    return metrics.where(metrics.isin(TOLERANCES), metrics.str.replace(ENDINGS, "", regex=True))


def gaps(committed: str, rerun: str) -> pd.DataFrame:
    """Two CSV texts row by row: the largest `gap` of a value and its bounds, and what is `allowed`.

    A row with an interval is never allowed more than half of its half-width.
    """
    rows = side_by_side(*(pd.read_csv(io.StringIO(text)) for text in (committed, rerun)))
    moved = [(rows[f"{name}_a"] - rows[f"{name}_b"]).abs() for name in ("value", "low", "high")]
    tolerance = family(rows["metric"]).map(TOLERANCES).fillna(0)
    if "model" in rows:
        tolerance = tolerance.mask(rows["model"] == "mlp", MLP_FACTOR * tolerance)
    cap = (rows["high_a"] - rows["low_a"]) / 4
    return rows.assign(
        gap=pd.concat(moved, axis="columns").max(axis="columns").fillna(0).round(9),
        allowed=tolerance.mask(cap < tolerance, cap),
    )


def differences(committed: dict, rerun: dict) -> list[str]:
    """How one checked output of a rerun departs from the committed one."""
    if committed.keys() != rerun.keys() or committed.get("table") != rerun.get("table"):
        return ["The cell writes something else than it did."]
    if "findings" in committed:
        before, after = committed["findings"], rerun["findings"]
        # Estimates are checked in their tables. All else in a sentence is a count or a conclusion.
        return [
            f"A conclusion changed.\n  committed: {before.get(key)}\n  rerun:     {after.get(key)}"
            for key in sorted(before | after)
            if re.sub(DECIMAL, "#", before.get(key, "")) != re.sub(DECIMAL, "#", after.get(key, ""))
        ]
    if "csv" not in committed:  # A view or a figure, which is drawn from a table that is checked.
        return []
    if committed["csv"].partition("\n")[0] != rerun["csv"].partition("\n")[0]:
        return [f"{committed['table']}.csv has other columns."]
    rows = gaps(committed["csv"], rerun["csv"])
    wrong = (rows["found"] != "both") | (rows["gap"] > rows["allowed"])
    for name in MEASURES:
        if f"{name}_a" in rows:
            a, b = rows[f"{name}_a"], rows[f"{name}_b"]
            wrong |= a.isna() != b.isna()
            if name not in ("value", "low", "high"):
                wrong |= a.notna() & (a != b)
    if not wrong.any():
        return []
    shown = rows[wrong].head(20).dropna(axis="columns", how="all").to_string(index=False)
    return [
        f"{committed['table']}.csv differs in {wrong.sum()} rows (a: committed, b: rerun)\n{shown}"
    ]
