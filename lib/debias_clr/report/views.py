"""The paper's tables as the book shows them. Each says whose numbers it holds."""

import pandas as pd

from debias_clr.lookup import distinct, first_split, row, where
from debias_clr.report.labels import name
from debias_clr.report.layout import Column, as_listed, wide


def counts(table: pd.DataFrame, index: list[str], title: str = "Stays") -> pd.DataFrame:
    return wide(table, index, {f"{title} in this study": Column(digits=0)})


def data_files(table: pd.DataFrame) -> pd.DataFrame:
    return wide(table, ["table", "sha256"], {})


def cohort(table: pd.DataFrame) -> pd.DataFrame:
    of_stays = table["metric"] == "stays"
    table = table.assign(total=row(table, level="stays")["published"])
    table[["n", "total"]] = table[["n", "total"]].where(of_stays)
    columns = {
        "This study": Column(share_of="n"),
        "Published": Column(source="published", share_of="total"),
    }
    return wide(table, ["characteristic", "level"], columns)


def missing_inputs(table: pd.DataFrame) -> pd.DataFrame:
    columns = {
        name(input): Column({"input": input}, share_of="n") for input in distinct(table, "input")
    }
    return wide(table, ["attribute", "group"], columns)


def blocks(table: pd.DataFrame) -> pd.DataFrame:
    columns = {
        "Features in this study": Column({"metric": "features"}, 0),
        "Share of variance": Column({"metric": "variance_share"}),
    }
    return wide(table, ["block"], columns)


def selection(table: pd.DataFrame) -> pd.DataFrame:
    table = where(first_split(table), protocol="held_out", metric="selected_share")
    columns = {
        f"Selected for {attribute} in this study": Column({"attribute": attribute})
        for attribute in distinct(table, "attribute")
    }
    return wide(table, ["block"], columns)


def attribute_prediction(table: pd.DataFrame) -> pd.DataFrame:
    held_out, theirs = {"protocol": "held_out"}, {"protocol": "as_published", "metric": "accuracy"}
    columns = {
        "Published accuracy": Column(theirs, 3, "published"),
        "This study, as published: accuracy": Column(theirs, 3),
        "This study, held out: accuracy": Column(held_out | {"metric": "accuracy"}),
        "This study, held out: AUC": Column(held_out | {"metric": "auc"}),
    }
    return wide(first_split(table), ["attribute", "features", "model"], columns)


def counterfactuals(table: pd.DataFrame) -> pd.DataFrame:
    columns = {
        f"This study: {metric.replace('_', ' ')}": Column({"metric": metric}, 3)
        for metric in distinct(table, "metric")
    }
    return wide(first_split(table), ["attribute"], columns)


def training(table: pd.DataFrame) -> pd.DataFrame:
    columns = {
        "Steps in this study": Column({"metric": "steps"}, 0),
        "First loss": Column({"metric": "first_loss"}),
        "Last loss": Column({"metric": "last_loss"}),
        "Moved from raw": Column({"metric": "moved"}),
        "Moved by training": Column({"metric": "moved_by_training"}),
    }
    table = first_split(table).sort_values(["attribute", "embedding"], key=as_listed, kind="stable")
    return wide(table, ["attribute", "embedding", "fraction"], columns)


def sc_weat(table: pd.DataFrame, phenotypes: str) -> pd.DataFrame:
    effect = {"metric": "effect_size"}
    columns = {
        "Published": Column(effect | {"stays": "training"}, 1, "published"),
        "Steps in this study": Column({"metric": "steps", "stays": "training"}, 0),
        "This study, training stays": Column(effect | {"stays": "training"}),
        "This study, held out": Column(effect | {"stays": "held_out"}),
        "Change in size, held out": Column({"metric": "size_change", "stays": "held_out"}),
    }
    table = where(first_split(table), phenotypes=phenotypes)
    return wide(table, ["attribute", "fraction", "embedding"], columns)


def length_of_stay(table: pd.DataFrame, protocol: str) -> pd.DataFrame:
    """Tables III and IV, one below the other."""
    scores = ["accuracy", "mcc", "kappa"]
    digits = 2 if protocol == "held_out" else 3
    columns = {f"This study: {name(m)}": Column({"metric": m}, digits) for m in [*scores, "auc"]}
    columns |= {f"Published: {name(m)}": Column({"metric": m}, 3, "published") for m in scores}
    table = where(first_split(table), protocol=protocol)
    table = table.sort_values(["attribute", "model"], key=as_listed, kind="stable")
    return wide(table, ["attribute", "model", "embedding"], columns)
