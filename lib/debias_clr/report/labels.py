"""How keys and numbers read in tables, figures and prose."""

from numbers import Integral

import pandas as pd

NAMES = {
    "raw": "Raw",
    "debias_clr": "Debias-CLR",
    "debias_clr_r": "Debias-CLR-R",
    "debias_clr_plus": "Debias-CLR+",
    "leace": "LEACE",
    "inlp": "Null-space projection",
    "adversarial": "Adversarial encoder",
    "centred": "Centring only",
    "untrained": "Untrained encoder",
    "shuffled": "Shuffled groups",
    "dropped": "Sensitive features dropped",
    "pca": "Principal components",
    "none": "No mitigation",
    "under_sampling": "Under-sampling",
    "over_sampling": "Over-sampling",
    "reranking": "Re-ranking",
    "equalized_odds": "Equalized-odds thresholds",
    "semi_synthetic": "Semi-synthetic outcome",
    "died": "Death",
    "aged_65": "Age 65 or more",
    "knn": "kNN",
    "lr": "LR",
    "svm": "SVM",
    "mlp": "MLP",
    "rf": "RF",
    "mcc": "MCC",
    "auc": "AUC",
    "spo2": "SpO₂",
    "systolic_bp": "Systolic BP",
    "diastolic_bp": "Diastolic BP",
    "non-hispanic": "Non-Hispanic",
    "sha256": "SHA-256",
}
ABSENT = "–"
NO_BREAK = "\N{NO-BREAK SPACE}"


def name(key: object) -> str:
    if isinstance(key, float):
        return f"{key:.0%}"
    if isinstance(key, Integral):
        return f"{key:,}"
    stem, _, statistic = str(key).rpartition("_")
    if stem in NAMES and statistic in ("mean", "min", "max"):
        return f"{NAMES[stem]} {statistic}"
    text = str(key).replace("_", " ")
    return NAMES.get(str(key), text[:1].upper() + text[1:])


def number(value: float, digits: int = 2, sign: bool = False) -> str:
    if pd.isna(value):
        return ABSENT
    return f"{value:{'+' if sign else ''}z,.{digits}f}".replace("-", "−")


def with_interval(row: pd.Series, digits: int = 2) -> str:
    value = number(row["value"], digits, sign=str(row["metric"]).endswith("_change"))
    if pd.isna(row["low"]):
        return value
    bounds = number(row["low"], digits), "to", number(row["high"], digits)
    return f"{value} ({NO_BREAK.join(bounds)})"
