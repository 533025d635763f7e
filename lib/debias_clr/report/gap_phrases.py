"""What the sentences of the chapters on fairness share: a gap against chance, and its changes."""

import pandas as pd

from debias_clr.fairness.gap_rows import ALL
from debias_clr.lookup import distinct, row, where
from debias_clr.report.labels import name
from debias_clr.report.phrases import could_turn, direction, lies_near, listed

PRINTED = 0.0005  # An excess must be over this to show at three decimals.
CHANCE = {True: "exceeds chance", False: "is within chance", None: "cannot be estimated"}


def beyond_chance(table: pd.DataFrame, metric: str, **keys: object) -> bool | None:
    """Is the gap with these keys above the middle 95% of those between shuffled groups?

    `None` if there is no such gap.
    """
    gap, chance = _gap_and_chance(table, metric, **keys)
    excess = gap["value"] - chance["high"]
    # A private study rounds a gap that has no `n` coarsely, and a tie could then be either.
    tied = excess == 0 and gap["value"] > 0 and pd.isna(gap["n"])
    return None if pd.isna(excess) or tied else bool(round(excess, 3) > 0)


def near_chance(table: pd.DataFrame, metric: str, **keys: object) -> bool:
    """Could a rerun answer `beyond_chance` otherwise?"""
    gap, chance = _gap_and_chance(table, metric, **keys)
    chance["value"] = chance["high"] + PRINTED
    return lies_near(gap, chance)


def changes_in(table: pd.DataFrame, metric: str) -> pd.DataFrame:
    """For each attribute and `method`, the row of its change, with its `direction` as `side`."""
    pairs = table.loc[table["method"] != "none", ["attribute", "method"]].drop_duplicates()
    changes = where(table, group=ALL, metric=f"{metric}_change")
    lines = pairs.merge(changes, how="left")
    return lines.assign(side=[direction(line) for _, line in lines.iterrows()])


def methods_that_change(table: pd.DataFrame, metric: str, what: str, verbs: tuple[str, str]) -> str:
    """Sentences that list the methods under which a metric clearly falls, and clearly rises.

    `what` names the metric, and `verbs` are for a fall and for a rise.
    """
    lines = changes_in(table, metric)
    untested = where(lines, side="absent")
    if len(untested) == len(lines):
        return f"There are too few patients to say what any method does to {what}."
    text = (
        f"Methods that clearly {verbs[0]} {what}: {_named(where(lines, side='below'), table)}. "
        f"That clearly {verbs[1]} it: {_named(where(lines, side='above'), table)}."
    )
    if close := [line for _, line in lines.iterrows() if could_turn(line)]:
        text += f" Borderline: {_named(pd.DataFrame(close), table)}."
    if len(untested):
        text += (
            f" Of {len(lines)} comparisons, {len(untested)} could not be made, for "
            f"{listed(distinct(untested, 'attribute'))}."
        )
    return text


def _gap_and_chance(table: pd.DataFrame, metric: str, **keys: object) -> list[pd.Series]:
    return [row(table, group=ALL, metric=each, **keys) for each in (metric, f"{metric}_shuffled")]


def _named(lines: pd.DataFrame, table: pd.DataFrame) -> str:
    """The methods of these lines, with their attributes unless they are all of the table's."""
    names = []
    for method, own in lines.groupby("method", sort=False):
        everywhere = len(own) == table["attribute"].nunique()
        names.append(name(method) if everywhere else f"{name(method)} ({listed(own['attribute'])})")
    return listed(names)
