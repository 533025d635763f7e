"""What the tables of the chapters on fairness share."""

import pandas as pd

from debias_clr.fairness.gap_rows import ALL
from debias_clr.report.labels import name
from debias_clr.report.layout import Column, wide

ODDS, PARITY = "equalized_odds_difference", "demographic_parity_difference"


def with_methods(table: pd.DataFrame) -> pd.DataFrame:
    """Adds `method`, the mitigation or else the debiaser, and `needs` the attribute, in words."""
    embedding = table.get("embedding", pd.Series("raw", table.index))
    return table.assign(
        method=table["mitigation"].where(embedding == "raw", embedding),
        needs=table["needs_attribute"].map({True: "yes", False: "no"}),
    )


def overall(metric: str, digits: int = 2) -> Column:
    """The column of a metric that is about all the groups together."""
    return Column({"group": ALL, "metric": metric}, digits)


def gap_columns(title: str, metric: str, digits: int = 2) -> dict[str, Column]:
    """Two columns, by their headings: a gap, and the gap between shuffled groups."""
    shuffled = overall(f"{metric}_shuffled", digits)
    return {title: overall(metric, digits), f"{title}, shuffled": shuffled}


def two_groups(table: pd.DataFrame, metric: str, index: list[str], digits: int = 3) -> pd.DataFrame:
    """A view with each attribute's two groups side by side, their gap, and what chance gives."""
    named = table[table["group"] != ALL]
    place = named.groupby("attribute")["group"].transform(lambda own: pd.factorize(own)[0])
    pairs = named.groupby("attribute")["group"].agg(lambda own: " / ".join(map(name, own.unique())))
    table = table.assign(place=place, groups=table["attribute"].map(pairs).fillna("–"))
    columns = {
        "First group, in this study": Column({"place": 0, "metric": metric}, digits),
        "Second group": Column({"place": 1, "metric": metric}, digits),
    }
    columns |= gap_columns("Gap", f"{metric}_gap", digits)
    return wide(table, ["attribute", "groups", *index], columns)
