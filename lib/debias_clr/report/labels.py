"""How keys and numbers read in tables, figures and prose."""

from numbers import Integral

import pandas as pd

from debias_clr.report.theme import STYLES

NAMES = {
    **{key: style.label for key, style in STYLES.items()},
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
    """A table's key as readers see it: `debias_clr` is Debias-CLR, and 0.8 is 80%."""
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
    """To so many decimals, with a dash if it is absent. With `sign`, a plus is written too."""
    if pd.isna(value):
        return ABSENT
    return f"{value:{'+' if sign else ''}z,.{digits}f}".replace("-", "−")


def with_interval(row: pd.Series, digits: int = 2) -> str:
    """A row's value and its interval, such as `0.71 (0.65 to 0.77)`."""
    value = number(row["value"], digits, sign=str(row["metric"]).endswith("_change"))
    if pd.isna(row["low"]):
        return value
    bounds = number(row["low"], digits), "to", number(row["high"], digits)
    return f"{value} ({NO_BREAK.join(bounds)})"
