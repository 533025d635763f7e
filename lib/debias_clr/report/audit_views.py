"""The tables of the audit and of the model card."""

import pandas as pd

from debias_clr.lookup import where
from debias_clr.pipeline.drift import REFERENCE
from debias_clr.pipeline.inputs import INPUTS
from debias_clr.pipeline.slices import ALL
from debias_clr.report.layout import Column, as_listed, wide

OF_THE_EMBEDDING = {
    "leakage_auc": "Leakage AUC",
    "sc_weat_diagnosis": "SC-WEAT, diagnosis",
    "sc_weat_procedure": "SC-WEAT, procedure",
    "parity_gap": "Gap in share flagged",
    "true_positive_gap": "Gap in TPR",
    "false_positive_gap": "Gap in FPR",
    "long_stay_auc": "Long-stay AUC",
    "input_distance": "Input distance",
}
# Each input in a sentence, and the unit of its level.
INPUT_WORDS = {
    "diagnoses": ("diagnosis text", "words"),
    "reports": ("report text", "words"),
    "systolic_bp": ("systolic BP", "mmHg"),
    "diastolic_bp": ("diastolic BP", "mmHg"),
    "spo2": ("SpO₂", "points"),
    "temperature": ("temperature", "°F"),
    "pulse": ("pulse", "beats a minute"),
    "respiratory_rate": ("respiratory rate", "breaths a minute"),
}
UNITS = {each: unit for each, (_, unit) in INPUT_WORDS.items()}
TITLES = OF_THE_EMBEDDING | {
    **{f"{each}_present": f"Share with {INPUT_WORDS[each][0]}" for each in INPUTS},
    **{f"{each}_level": f"Mean {INPUT_WORDS[each][0]}" for each in INPUTS},
}
# Too many for one page's width, so each table has two parts.
EMBEDDING = ["leakage_auc", "sc_weat_diagnosis", "sc_weat_procedure", "input_distance"]
PREDICTIONS = [metric for metric in OF_THE_EMBEDDING if metric not in EMBEDDING]


def _columns(metrics: list[str]) -> dict[str, Column]:
    return {
        TITLES[m] + " in this study" * (m == metrics[0]): Column({"metric": m}) for m in metrics
    }


def references(table: pd.DataFrame, metrics: list[str]) -> pd.DataFrame:
    return wide(table, ["attribute", "embedding"], _columns(metrics))


def with_stays(table: pd.DataFrame) -> pd.DataFrame:
    """Adds `stays`, each slice's label."""
    labels = table["slice"].mask(table["slice"] == ALL, "all audited")
    return table.assign(stays=labels.mask(table["by"] == REFERENCE, REFERENCE))


def audit(table: pd.DataFrame, metrics: list[str]) -> pd.DataFrame:
    table, index = with_stays(where(table, metric=metrics)), ["design", "attribute", "stays"]
    for column in ("attribute", "design"):
        table = table.sort_values(column, key=as_listed, kind="stable")
    view = wide(table, index, _columns(metrics))
    view["Drift"] = [drift_in(own) for _, own in table.groupby(index, sort=False)]
    return view


def drift_in(rows: pd.DataFrame) -> str:
    """The measures that have drifted. Those that were not tested are never counted as unchanged."""
    drifted, unchanged, untested = (where(rows, drift=each) for each in ("yes", "no", "untested"))
    parts = [TITLES[metric] for metric in drifted["metric"]]
    if drifted.empty and unchanged.empty:
        return "Not tested" if len(untested) else ""
    if drifted.empty:
        parts.append(f"None of {len(unchanged)}")
    if len(untested):
        parts.append(f"{len(untested)} not tested")
    return "; ".join(parts)


def inputs(table: pd.DataFrame) -> pd.DataFrame:
    """Each input in all the audited stays, and wherever else it has drifted."""
    measures = [metric for metric in TITLES if metric not in OF_THE_EMBEDDING]
    metric = table["metric"].str.replace("_(change|detectable)$", "", regex=True)
    table = table.assign(
        measure=metric.map(TITLES), part=table["metric"].str.extract("_(change|detectable)$")[0]
    )
    table = with_stays(table[metric.isin(measures) & (table["by"] != REFERENCE)])
    index = ["design", "stays", "measure"]
    table = table.assign(attribute=table["attribute"].fillna(""), part=table["part"].fillna("now"))
    table["stays"] = table["stays"].mask(
        table["attribute"] != "", table["attribute"] + ": " + table["stays"]
    )
    drifted = (table["drift"] == "yes").groupby([table[key] for key in index]).transform("any")
    table = table[drifted | (table["by"] == ALL)]
    columns = {
        "In this study's audited stays": Column({"part": "now"}),
        "Change from the reference": Column({"part": "change"}),
        "Smallest change it could see": Column({"part": "detectable"}),
    }
    view = wide(table, index, columns)
    words = {"yes": "Yes", "no": "No", "untested": "Not tested"}
    view["Drift"] = list(where(table, part="now")["drift"].map(words))
    return view
