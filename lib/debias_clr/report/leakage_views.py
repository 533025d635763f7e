"""The tables of the chapters on leakage."""

import pandas as pd

from debias_clr.evaluation.probes import PROBES
from debias_clr.lookup import distinct, where
from debias_clr.report.labels import name
from debias_clr.report.layout import Column, wide
from debias_clr.stages.dataset import POOLED

STRONGEST = {"target": "attribute", "model": "strongest", "trained": "either"}


def leakage(table: pd.DataFrame) -> pd.DataFrame:
    fresh = STRONGEST | {"trained": "fresh"}
    columns = {
        "Strongest probe's AUC in this study": Column(STRONGEST | {"metric": "auc"}),
        "Chance": Column(STRONGEST | {"metric": "chance"}),
        "Change from raw": Column(STRONGEST | {"metric": "auc_change"}),
        "Share removed": Column(STRONGEST | {"metric": "leakage_removed"}),
        "Share removed, fresh probes only": Column(fresh | {"metric": "leakage_removed"}),
    }
    return wide(table, ["attribute", "embedding", "splits"], columns)


def probes(table: pd.DataFrame) -> pd.DataFrame:
    table = where(table, splits=table["splits"].max())
    columns = {
        f"{name(way)} {probe}: AUC in this study": Column(
            {"trained": way, "model": probe, "target": "attribute"}
        )
        for way in ("fresh", "fitting")
        for probe in PROBES
    }
    return wide(table, ["attribute", "embedding"], columns)


def use(table: pd.DataFrame) -> pd.DataFrame:
    columns = {"Long stay: AUC in this study": Column({"target": "long_stay", "metric": "auc"})}
    for target in distinct(table, "target")[1:]:
        columns[f"{name(target)}: change"] = Column({"target": target, "metric": "auc_change"}, 3)
    return wide(table, ["attribute", "embedding", "splits"], columns)


def explanations(table: pd.DataFrame) -> pd.DataFrame:
    columns = {
        "AUC in this study": Column({"metric": "auc"}),
        "Chance": Column({"metric": "chance"}),
        "Change from all features": Column({"metric": "auc_change"}),
    }
    return wide(table, ["attribute", "check"], columns)


def by_phenotype(table: pd.DataFrame) -> pd.DataFrame:
    columns = {
        f"{name(each)}: AUC in this study": Column({"attribute": each})
        for each in distinct(table, "attribute")
    }
    return wide(table, ["phenotypes", "phenotype"], columns)


def pooled_weat(table: pd.DataFrame) -> pd.DataFrame:
    columns = {}
    for kind in distinct(table, "phenotypes"):
        columns[f"{name(kind)}: effect in this study"] = Column(
            {"phenotypes": kind, "metric": "effect_size"}
        )
        columns[f"{name(kind)}: p"] = Column({"phenotypes": kind, "metric": "p_value"}, 3)
    return wide(where(table, phenotype=POOLED), ["attribute", "embedding"], columns)


def weat_by_phenotype(table: pd.DataFrame) -> pd.DataFrame:
    columns = {}
    for embedding in distinct(table, "embedding")[:3]:
        columns[f"{name(embedding)}: effect in this study"] = Column(
            {"embedding": embedding, "metric": "effect_size"}
        )
        columns[f"{name(embedding)}: p"] = Column({"embedding": embedding, "metric": "p_value"}, 3)
    return wide(
        table[table["phenotype"] != POOLED], ["attribute", "phenotypes", "phenotype"], columns
    )


def changed_predictions(table: pd.DataFrame) -> pd.DataFrame:
    columns = {
        "Share whose flag changes, in this study": Column({"metric": "changed_share"}, 3),
        "Change in the share flagged": Column({"metric": "flagged_share_change"}, 3),
    }
    return wide(table, ["attribute", "embedding", "group"], columns)


def planted(table: pd.DataFrame) -> pd.DataFrame:
    columns = {
        "Strongest probe's AUC, synthetic rows": Column(STRONGEST | {"metric": "auc"}),
        "Share removed": Column(STRONGEST | {"metric": "leakage_removed"}),
        "Change in the outcome's AUC": Column({"target": "long_stay", "metric": "auc_change"}, 3),
    }
    view = wide(where(table, rows=table["rows"].max()), ["attribute", "embedding"], columns)
    return view.rename(columns={"Attribute": "Planted bias"})


def early(table: pd.DataFrame) -> pd.DataFrame:
    columns = {
        "AUC in this study": Column({"metric": "auc"}),
        "Change from the whole stay": Column({"metric": "auc_change"}),
    }
    return wide(table, ["inputs"], columns)
