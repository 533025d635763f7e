"""REDCap's checkbox fields, which it exports as one column for each choice."""

import re
from typing import NamedTuple

import pandas as pd

from debias_clr.sources.faults import refuse
from debias_clr.sources.missing import blanked, no_value_in

RAW_TITLE = re.compile(r"(\w+?)___(\w+)")
LABEL_TITLE = re.compile(r"(.+?)\s*\(choice\s*=\s*['\"]?(.+?)['\"]?\)", re.IGNORECASE | re.DOTALL)
TICKED = ("1", "1.0", "checked", "true", "yes")
UNTICKED = ("0", "0.0", "unchecked", "false", "no")


class Checkbox(NamedTuple):
    field: str
    choice: str


def checkbox_of(title: str) -> Checkbox | None:
    """`race___1` and `Race (choice=White)` are choices of the field `race`."""
    if raw := RAW_TITLE.fullmatch(title.strip()):
        return Checkbox(raw[1], re.sub(r"^_(?=\d)", "-", raw[2]))  # `race____1` is the code -1.
    label = LABEL_TITLE.fullmatch(title.strip())
    return Checkbox(label[1], label[2]) if label else None


def ticked_choices(cells: pd.DataFrame, column: str, choices: dict[int, str]) -> pd.Series:
    """Each row's ticked choices, joined by `;`. `choices` are by their places in `cells`."""
    joined = pd.Series("", cells.index, dtype="str")
    for place, choice in choices.items():
        box = blanked(cells.iloc[:, place], column).astype("str").str.lower()
        # One of REDCap's options writes the label for a tick. A `0` is never that.
        unticked = box.isna() | box.isin(UNTICKED)
        ticked = box.isin([*TICKED, choice.lower()]) & ~unticked
        cause = "a checkbox must be 1 or 0, or Checked or Unchecked"
        refuse(cells, column, ~ticked & ~unticked, cause)
        if choice.lower() not in no_value_in(column):
            joined = joined.mask(ticked, joined + ";" + choice)
    return joined.str.removeprefix(";").where(joined != "")
