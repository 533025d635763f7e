"""When two runs' tables agree, row by row and in the means of the chaotic learners."""

import io
from dataclasses import dataclass, field

import pandas as pd

from debias_clr.report.tolerances import (
    BINNED,
    CHAOTIC_LEARNERS,
    MEAN_SHARE,
    STAYS_THAT_MAY_CHANGE_BIN,
    kind_of,
    tolerance_of,
)
from debias_clr.workflow.compare import MEASURES, side_by_side

ESTIMATES = ["value", "low", "high"]
SIDES = "(a: committed, b: rerun)"
FEWEST_FOR_A_MEAN = 6
MOST_SHOWN = 20


@dataclass(frozen=True)
class Compared:
    """`rows` and `means` have a `gap` and what is `allowed`. `faults` are beyond rounding."""

    faults: list[str]
    rows: pd.DataFrame = field(default_factory=pd.DataFrame)
    means: pd.DataFrame = field(default_factory=pd.DataFrame)


def compare_table(name: str, committed: str, rerun: str) -> Compared:
    """Two CSV texts. What a row is allowed depends on the committed row alone."""
    before, after = (pd.read_csv(io.StringIO(text)) for text in (committed, rerun))
    keys = [column for column in before if column not in MEASURES]
    if list(before) != list(after):
        return Compared([f"{name}.csv differs: it has other columns."])
    if not before[keys].equals(after[keys]):
        unmatched = side_by_side(before, after).query("found != 'both'")
        shown = _shown(unmatched) if len(unmatched) else "They are repeated, or in another order."
        return Compared([f"{name}.csv differs: it has other rows {SIDES}\n{shown}"])

    rows, faults = _gaps(before, after, keys), []
    if (wrong := _wrong(rows)).any():
        faults.append(f"{name}.csv differs in {wrong.sum()} rows {SIDES}\n{_shown(rows[wrong])}")
    means = _mean_gaps(rows)
    if (wrong := means["gap"] > means["allowed"]).any():
        faults.append(f"{name}.csv differs in a learner's mean\n{_shown(means[wrong])}")
    return Compared(faults, rows.assign(table=name), means.assign(table=name))


def _gaps(before: pd.DataFrame, after: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """A row's gap is the largest of those of its value and its bounds."""
    rows = before.merge(
        after.drop(columns=keys), left_index=True, right_index=True, suffixes=("_a", "_b")
    )
    moved = (before[ESTIMATES] - after[ESTIMATES]).abs().max(axis="columns")
    lines = [line for _, line in before.iterrows()]
    return rows.assign(
        kind=list(map(kind_of, lines)),
        gap=moved.fillna(0).round(9),
        allowed=list(map(tolerance_of, lines)),
    )


def _mean_gaps(rows: pd.DataFrame) -> pd.DataFrame:
    """For each chaotic learner and metric, how far the mean of its rows has moved.

    Rounding moves one fit up and the next down, where a fault tends to move them all one way.
    Changes are left out, since they all move with the one fit that they are measured from.
    """
    models = rows.get("model", pd.Series(index=rows.index, dtype=str))
    own = rows.assign(model=models, moved=rows["value_b"] - rows["value_a"])
    own = own[models.isin(CHAOTIC_LEARNERS) & ~own["metric"].str.endswith("_change")]
    own = own[own["kind"] != "exact"].dropna(subset="moved")
    means = own.groupby(["model", "metric"], as_index=False).agg(
        rows=("moved", "size"), gap=("moved", "mean"), allowed=("allowed", "mean")
    )
    means = means[means["rows"] >= FEWEST_FOR_A_MEAN]
    return means.assign(gap=means["gap"].abs(), allowed=MEAN_SHARE * means["allowed"])


def _wrong(rows: pd.DataFrame) -> pd.Series:
    """All but the estimates must be equal, except in a bin, whose few stays decide what it gets."""
    unequal = pd.Series(False, rows.index)
    for name in MEASURES:
        if f"{name}_a" in rows:
            a, b = rows[f"{name}_a"], rows[f"{name}_b"]
            unequal |= a.isna() != b.isna()
            if name not in ESTIMATES:
                unequal |= a.notna() & (a != b)
    same_bin = (rows["n_a"] - rows["n_b"]).abs() <= STAYS_THAT_MAY_CHANGE_BIN
    excused = rows["metric"].str.startswith(BINNED) & same_bin & rows["value_b"].notna()
    return (rows["gap"] > rows["allowed"]) | (unequal & ~excused)


def _shown(rows: pd.DataFrame) -> str:
    return rows.head(MOST_SHOWN).dropna(axis="columns", how="all").to_string(index=False)
