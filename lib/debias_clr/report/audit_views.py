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


def _columns() -> dict[str, Column]:
    return {
        title + " in this study" * (metric == "leakage_auc"): Column({"metric": metric})
        for metric, title in TITLES.items()
    }


def references(table: pd.DataFrame) -> pd.DataFrame:
    return wide(table, ["attribute", "embedding"], _columns())


def with_stays(table: pd.DataFrame) -> pd.DataFrame:
    """Adds `stays`, each slice's label."""
    labels = table["slice"].mask(table["slice"] == "all", "all audited")
    return table.assign(stays=labels.mask(table["by"] == "reference", "reference"))


def audit(table: pd.DataFrame, design: str) -> pd.DataFrame:
    table = with_stays(where(table, design=design))
    view = wide(table, ["attribute", "stays"], _columns())
    drift = [
        ", ".join(TITLES[metric] for metric in where(own, drift="yes")["metric"])
        for _, own in table.groupby(["attribute", "stays"], sort=False)
    ]
    view.insert(2, "Drift", drift)
    return view
