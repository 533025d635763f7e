"""The tables of the audit and of the model card."""

import pandas as pd

from debias_clr.lookup import where
from debias_clr.report.layout import Column, wide

TITLES = {
    "leakage_auc": "Leakage AUC",
    "sc_weat_diagnosis": "SC-WEAT, diagnosis",
    "sc_weat_procedure": "SC-WEAT, procedure",
    "parity_gap": "Gap in share flagged",
    "true_positive_gap": "Gap in TPR",
    "false_positive_gap": "Gap in FPR",
    "long_stay_auc": "Long-stay AUC",
    "input_distance": "Input distance",
}
# Too many for one page's width, so each table has two parts.
EMBEDDING = ["leakage_auc", "sc_weat_diagnosis", "sc_weat_procedure", "input_distance"]
PREDICTIONS = [metric for metric in TITLES if metric not in EMBEDDING]


def _columns(metrics: list[str]) -> dict[str, Column]:
    return {
        TITLES[m] + " in this study" * (m == metrics[0]): Column({"metric": m}) for m in metrics
    }


def references(table: pd.DataFrame, metrics: list[str]) -> pd.DataFrame:
    return wide(table, ["attribute", "embedding"], _columns(metrics))


def with_stays(table: pd.DataFrame) -> pd.DataFrame:
    """Adds `stays`, each slice's label."""
    labels = table["slice"].mask(table["slice"] == "all", "all audited")
    return table.assign(stays=labels.mask(table["by"] == "reference", "reference"))


def audit(table: pd.DataFrame, metrics: list[str]) -> pd.DataFrame:
    table, index = with_stays(where(table, metric=metrics)), ["design", "attribute", "stays"]
    view = wide(table, index, _columns(metrics))
    view["Drift"] = [
        ", ".join(TITLES[metric] for metric in where(own, drift="yes")["metric"]) or "None flagged"
        if (own["by"] != "reference").all()
        else ""
        for _, own in table.groupby(index, sort=False)
    ]
    return view
