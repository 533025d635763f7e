"""Wording that follows the numbers. A change is called one only if its interval excludes zero."""

from collections.abc import Iterable

import pandas as pd

from debias_clr.lookup import distinct, row
from debias_clr.report.borderline import WORD
from debias_clr.report.labels import number, with_interval
from debias_clr.report.tolerances import tolerance_of

MOST_NAMED = 4


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    *others, last = list(items) or ["none"]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def found_among(found: Iterable[str], tested: int, untested: int) -> str:
    """What some comparisons found. It is `none` only of those that could be made."""
    if not tested:
        return "unknown, since no comparison could be made"
    if untested:
        return f"{listed(found)} ({untested} of {tested + untested} comparisons could not be made)"
    return listed(found)


def counted(line: pd.Series) -> str:
    return "a suppressed number of" if pd.isna(line["value"]) else number(line["value"], 0)


def estimated(line: pd.Series, digits: int = 2) -> str:
    return "not available" if pd.isna(line["value"]) else with_interval(line, digits)


def by_attribute(table: pd.DataFrame, **keys: object) -> dict[str, pd.Series]:
    return {each: row(table, attribute=each, **keys) for each in distinct(table, "attribute")}


def spelled(rows: dict[str, pd.Series], digits: int = 2) -> str:
    absent = [key for key, line in rows.items() if pd.isna(line["value"])]
    if len(absent) == len(rows):
        return "not available"
    text = listed(f"{estimated(rows[key], digits)} for {key}" for key in rows if key not in absent)
    return text + f" (not available for {listed(absent, 'or')})" * bool(absent)


def direction(line: pd.Series, level: float = 0) -> str:
    """`above` or `below` the level, `unclear` if the interval holds it, or `absent`."""
    if pd.isna(line["low"]) or pd.isna(level):
        return "absent"
    # At three decimals, so that an interval printed as ending in 0.000 is not called a change.
    low, high = round(line["low"] - level, 3), round(line["high"] - level, 3)
    return "above" if low > 0 else "below" if high < 0 else "unclear"


def could_turn(line: pd.Series, level: float | pd.Series = 0) -> bool:
    """Could a rerun find another `direction`? `level` is a number, or the row that estimates it."""
    reach = tolerance_of(line)
    if isinstance(level, pd.Series):
        level, reach = level["value"], reach + tolerance_of(level)
    return direction(line, level - reach) != direction(line, level + reach)


def borderline(keys: Iterable[str]) -> str:
    """For instance ` (borderline: gender and race)`, to follow a conclusion; or nothing."""
    names = list(keys)
    if len(names) > MOST_NAMED:
        return f" ({len(names)} comparisons are {WORD})"
    return f" ({WORD}: {listed(names)})" if names else ""


def marked_if(is_borderline: bool) -> str:
    """The same, after a conclusion about one thing."""
    return f" ({WORD})" if is_borderline else ""


def by_direction(rows: dict[str, pd.Series], words: dict[str, str], level: float = 0) -> str:
    """For instance `falls for gender and race; shows no clear change for ethnicity`."""
    parts, named = [], 0
    for side, word in (words | {"absent": "cannot be estimated"}).items():
        keys = [key for key, line in rows.items() if direction(line, level) == side]
        if len(keys) > 3 and len(keys) + named == len(rows):
            parts.append(f"{word} for {'the other' if named else 'all'} {len(keys)}")
        elif keys:
            parts.append(f"{word} for {listed(keys)}")
        named += len(keys)
    close = [key for key, line in rows.items() if could_turn(line, level)]
    note = marked_if(bool(close)) if len(rows) == 1 else borderline(close)
    return ("; ".join(parts) or "cannot be estimated") + note


def span(values: pd.Series, digits: int = 2) -> str:
    if values.isna().all():
        return "not available"
    if len(values.dropna()) == 1:
        return number(values.min(), digits)
    return f"{number(values.min(), digits)} to {number(values.max(), digits)}"


CHANGE = {"below": "falls", "above": "rises", "unclear": "shows no clear change"}
