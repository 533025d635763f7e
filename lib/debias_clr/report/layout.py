"""A long-form table laid out for reading."""

from dataclasses import dataclass, field

import pandas as pd

from debias_clr.lookup import row
from debias_clr.report.labels import ABSENT, name, number, with_interval

VERBATIM = ("recorded", "phenotype", "sha256", "table")


@dataclass(frozen=True)
class Column:
    """A column of a view. Each cell is from the row that has its line's keys, and these `keys`.

    It shows that row's `source` to so many `digits`, and a `value` with its interval. With
    `share_of`, it shows a count, and its share of that other column.
    """

    keys: dict = field(default_factory=dict)
    digits: int = 2
    source: str = "value"
    share_of: str | None = None

    def cell(self, found: pd.Series) -> str:
        if self.share_of:
            count, whole = found[self.source], found[self.share_of]
            share = f" ({count / whole:.0%})" if count >= 0 and whole > 0 else ""
            return number(count, 0) + share
        if self.source == "value":
            return with_interval(found, self.digits)
        return number(found[self.source], self.digits)


def wide(table: pd.DataFrame, index: list[str], columns: dict[str, Column]) -> pd.DataFrame:
    """A long-form table as a view, with a line per set of `index` keys, and `columns` by heading.

    A label that repeats the one above is left blank. Reasons for absent values become notes.
    """
    lines, reasons, above = [], [], ()
    for labels, part in table.groupby(index, sort=False):
        line = {}
        for place, (key, label) in enumerate(zip(index, labels, strict=True), 1):
            text = label if key in VERBATIM else name(label)
            line[name(key)] = "" if labels[:place] == above[:place] else text
        for title, column in columns.items():
            found = row(part, **column.keys)
            line[title] = column.cell(found)
            reasons.append(found["status"])
        lines.append(line)
        above = labels
    view = pd.DataFrame(lines, columns=[*map(name, index), *columns])
    notes = [f"{ABSENT} {why}." for why in pd.Series(reasons).dropna().unique()]
    view.attrs = table.attrs | {"notes": notes}
    return view


def counts(table: pd.DataFrame, index: list[str], title: str = "Stays") -> pd.DataFrame:
    """A view of a table of counts, with a line per combination of `index`."""
    return wide(table, index, {f"{title} in this study": Column(digits=0)})


def as_listed(column: pd.Series) -> pd.Series:
    """A key for sorting that keeps labels in the order in which they first appear."""
    return pd.Series(pd.factorize(column)[0], column.index)
