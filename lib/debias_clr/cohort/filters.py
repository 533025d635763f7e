"""The study's own rules on which stays enter."""

import re

import pandas as pd

from debias_clr.sources.faults import fault
from debias_clr.study import Filter


def columns_for(rules: Filter) -> list[str]:
    """Those of the stays that the rules read."""
    if rules.min_age is None and rules.max_age is None:
        return list(rules.where)
    return [*rules.where, "age"]


def filtered_out(stays: pd.DataFrame, codes: pd.DataFrame, rules: Filter) -> dict[str, pd.Series]:
    """By reason, the stays that a rule leaves out. One whose value is unknown is left out too."""
    reasons = {}
    for column in columns_for(rules):
        if column not in stays:
            fault(f"cohort: the extract has no column `{column}` to filter by")
            return {}
    if rules.min_age is not None or rules.max_age is not None:
        oldest = float("inf") if rules.max_age is None else rules.max_age
        reasons["Age outside the study's range, or unknown"] = ~(stays["age"] // 1).between(
            rules.min_age or 0, oldest
        )
    if rules.heart_failure:
        reasons["No heart failure"] = ~stays["heart_failure"]
    if rules.diagnosis_codes:
        starts = "|".join(re.escape(code.replace(".", "")) for code in rules.diagnosis_codes)
        plain = codes["code"].str.replace(".", "")
        has = codes["stay_id"][plain.str.contains(rf"(?:^|[\s,;|])(?:{starts})", case=False)]
        reasons["None of the study's diagnosis codes"] = ~stays["stay_id"].isin(has)
    for column, allowed in rules.where.items():
        written = stays[column].astype("str").str.lower().str.replace(r"\s+", " ", regex=True)
        reasons[f"Another {column}, or unknown"] = ~written.isin(allowed)
    return reasons
