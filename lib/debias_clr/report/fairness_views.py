"""The tables of the chapters on fairness."""

import pandas as pd

from debias_clr.lookup import distinct, where
from debias_clr.report.labels import name
from debias_clr.report.layout import Column, wide
from debias_clr.stages.gap_rows import ALL, MODEL

ODDS, PARITY = "equalized_odds_difference", "demographic_parity_difference"


def with_methods(table: pd.DataFrame) -> pd.DataFrame:
    """Adds `method`, the mitigation or else the debiaser, and `needs` in words."""
    embedding = table.get("embedding", pd.Series("raw", table.index))
    return table.assign(
        method=table["mitigation"].where(embedding == "raw", embedding),
        needs=table["needs_attribute"].map({True: "yes", False: "no"}),
    )


def single_attributes(table: pd.DataFrame) -> pd.DataFrame:
    return with_methods(where(table[~table["attribute"].str.contains(" ")], model=MODEL))


def _of(metric: str, digits: int = 2, **keys: str) -> Column:
    return Column({"group": ALL, "metric": metric, **keys}, digits)


def _gap(title: str, metric: str, digits: int = 2) -> dict[str, Column]:
    return {title: _of(metric, digits), f"{title}, shuffled": _of(f"{metric}_shuffled", digits)}


def _headline(table: pd.DataFrame, index: list[str]) -> pd.DataFrame:
    columns = {"Balanced accuracy in this study": _of("balanced_accuracy")}
    columns |= _gap("Parity gap", PARITY) | _gap("Odds gap", ODDS)
    columns["Odds gap, change"] = _of(f"{ODDS}_change")
    return wide(table, index, columns).rename(columns={"Needs": "Needs the attribute"})


def mitigations(table: pd.DataFrame) -> pd.DataFrame:
    return _headline(single_attributes(table), ["attribute", "method", "needs"])


def other_gaps(table: pd.DataFrame) -> pd.DataFrame:
    columns = _gap("Opportunity gap in this study", "equal_opportunity_difference")
    columns |= _gap("Average odds gap", "average_odds_difference")
    columns |= _gap("Disparate impact", "disparate_impact")
    columns |= _gap("Parity ratio", "demographic_parity_ratio")
    return wide(single_attributes(table), ["attribute", "method"], columns)


def intersections(table: pd.DataFrame) -> pd.DataFrame:
    return _headline(table[table["attribute"].str.contains(" ")], ["attribute", "embedding"])


def classifiers(table: pd.DataFrame) -> pd.DataFrame:
    return _headline(table[table["model"] != MODEL], ["attribute", "model", "embedding"])


def calibration(table: pd.DataFrame) -> pd.DataFrame:
    columns = {"Outcome minus risk in this study": _of("excess_risk", 3)}
    columns |= _gap("Its gap", "excess_risk_gap", 3) | {"Brier score": _of("brier", 3)}
    return wide(table, ["attribute", "embedding"], columns)


def unawareness(table: pd.DataFrame) -> pd.DataFrame:
    columns = {
        "Flags changed by giving it, in this study": Column({"metric": "changed_share"}, 3),
        "Change in risk": Column({"metric": "risk_change"}, 3),
        "Change in Brier score": Column({"metric": "brier_change"}, 3),
        "Flags that flip with it": Column({"metric": "flip_attribute"}, 3),
        "Proxies' AUC": Column({"metric": "proxy_auc"}),
    }
    return wide(where(table, embedding="raw"), ["attribute", "group"], columns)


def individual(table: pd.DataFrame) -> pd.DataFrame:
    columns = {
        "Risk difference in this study: neighbours": _of("neighbour_difference", 3),
        "Neighbours in the other group": _of("other_group_difference", 3),
        "Any two stays": _of("random_difference", 3),
    }
    return wide(table, ["attribute", "embedding"], columns)


def counterfactual(table: pd.DataFrame) -> pd.DataFrame:
    columns = {
        "Flips in this study: other group's mean": _of("flip_other_mean", 3),
        "Own group's mean": _of("flip_own_mean", 3),
        "Difference": _of("flip_excess", 3),
    }
    return wide(table, ["attribute", "embedding"], columns)


def mediation(table: pd.DataFrame) -> pd.DataFrame:
    columns = {
        f"{name(part)} in this study": _of(f"{part}_gap", 3)
        for part in ("total", "mediated", "direct")
    }
    return wide(table, ["attribute"], columns)


def explanation(table: pd.DataFrame) -> pd.DataFrame:
    columns = {}
    for each in distinct(table, "attribute"):
        columns[f"{name(each)}: weight in this study"] = Column(
            {"attribute": each, "metric": "weight"}
        )
        columns[f"{name(each)}: gap"] = Column({"attribute": each, "metric": "gap_in_log_odds"}, 3)
    return wide(table, ["feature"], columns)


def alert(table: pd.DataFrame, outcome: str) -> pd.DataFrame:
    table = with_methods(where(table, outcome=outcome))
    whose = "in this study" if outcome == "sepsis" else "(semi-synthetic)"
    columns = {f"Balanced accuracy {whose}": _of("balanced_accuracy")}
    for group in distinct(table[table["group"] != ALL], "group"):
        columns[f"{name(group)}: cases found"] = _of("true_positive_rate", group=group)
    columns |= _gap("Odds gap", ODDS) | _gap("Parity gap", PARITY)
    return wide(table, ["method"], columns)


def lectures_weights(table: pd.DataFrame) -> pd.DataFrame:
    columns = {
        "Published count": Column({"metric": "published_count"}, 0),
        "Inverse-propensity weight": Column({"metric": "inverse_propensity"}),
        "Weighted count": Column({"metric": "weighted_count"}, 0),
        "Kamiran and Calders' weight": Column({"metric": "kamiran_calders"}, 3),
    }
    return wide(table, ["group", "label"], columns)


def two_groups(table: pd.DataFrame, metric: str, index: list[str], digits: int = 3) -> pd.DataFrame:
    """Each attribute's two groups side by side, with their gap and what chance would give."""
    named = table[table["group"] != ALL]
    place = named.groupby("attribute")["group"].transform(lambda own: pd.factorize(own)[0])
    pairs = named.groupby("attribute")["group"].agg(lambda own: " / ".join(map(name, own.unique())))
    table = table.assign(place=place, groups=table["attribute"].map(pairs).fillna("–"))
    columns = {
        "First group, in this study": Column({"place": 0, "metric": metric}, digits),
        "Second group": Column({"place": 1, "metric": metric}, digits),
    }
    return wide(
        table, ["attribute", "groups", *index], columns | _gap("Gap", f"{metric}_gap", digits)
    )
