"""Wording that follows the numbers. A change is called one only if its interval excludes zero."""

from collections.abc import Iterable

import pandas as pd

from debias_clr.lookup import distinct, row
from debias_clr.report.labels import number, with_interval
from debias_clr.report.tolerances import tolerance_of

WORD = "borderline"  # Said of a conclusion that a correct rerun could draw the other way.
MOST_NAMED = 4


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    """`a, b and c`; or `none`."""
    *others, last = list(items) or ["none"]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def found_among(found: Iterable[str], tested: int, untested: int) -> str:
    """The findings as a list, with how many comparisons could not be made.

    It says `none` only if some comparison could be made.
    """
    if not tested:
        return "unknown, since no comparison could be made"
    if untested:
        return f"{listed(found)} ({untested} of {tested + untested} comparisons could not be made)"
    return listed(found)


def counted(line: pd.Series) -> str:
    """A row's count, for a sentence."""
    return "a suppressed number of" if pd.isna(line["value"]) else number(line["value"], 0)


def estimated(line: pd.Series, digits: int = 2) -> str:
    """A row's value and interval, for a sentence."""
    return "not available" if pd.isna(line["value"]) else with_interval(line, digits)


def by_attribute(table: pd.DataFrame, **keys: object) -> dict[str, pd.Series]:
    """For each attribute, the row with these keys."""
    return {each: row(table, attribute=each, **keys) for each in distinct(table, "attribute")}


def spelled(rows: dict[str, pd.Series], digits: int = 2) -> str:
    """For instance `0.61 (0.59 to 0.64) for gender and 0.73 (0.69 to 0.76) for race`."""
    absent = [key for key, line in rows.items() if pd.isna(line["value"])]
    if len(absent) == len(rows):
        return "not available"
    text = listed(f"{estimated(rows[key], digits)} for {key}" for key in rows if key not in absent)
    return f"{text} (not available for {listed(absent, 'or')})" if absent else text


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


def lies_near(line: pd.Series, level: float | pd.Series) -> bool:
    """Could a rerun put the row's estimate on the other side of `level`, a number or a row?"""
    reach = tolerance_of(line)
    if isinstance(level, pd.Series):
        level, reach = level["value"], reach + tolerance_of(level)
    return abs(line["value"] - level) < reach


def borderline(keys: Iterable[str]) -> str:
    """For instance ` (borderline: gender and race)`, to follow a conclusion; or nothing."""
    names = list(keys)
    if len(names) > MOST_NAMED:
        return f" ({len(names)} comparisons are {WORD})"
    return f" ({WORD}: {listed(names)})" if names else ""


def marked_if(is_borderline: bool) -> str:
    """` (borderline)`, to follow a conclusion about one thing; or nothing."""
    return f" ({WORD})" if is_borderline else ""


def close_call(keys: list[str]) -> str:
    """A plain sentence that names these attributes as borderline; or nothing."""
    if not keys:
        return ""
    return f" For {listed(keys)} this is {WORD}: another computer could find otherwise."


def by_state(states: dict, sentences: dict, close: list[str]) -> str:
    """For each state that some attribute is in, its sentence, with those attributes for `{}`.

    `close` are the attributes whose state a rerun could change.
    """
    said = []
    for sentence in dict.fromkeys(sentences.values()):
        if own := [key for key, state in states.items() if sentences[state] == sentence]:
            said.append(sentence.format(listed(own)))
    return " ".join(said) + close_call(close)


def by_direction(rows: dict[str, pd.Series], words: dict[str, str], level: float = 0) -> str:
    """For instance `falls for gender and race; shows no clear change for ethnicity`.

    `words` has a phrase for each `direction` of the named `rows` from `level`.
    """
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
    """The least and the greatest value, such as `0.51 to 0.52`."""
    if values.isna().all():
        return "not available"
    if len(values.dropna()) == 1:
        return number(values.min(), digits)
    return f"{number(values.min(), digits)} to {number(values.max(), digits)}"


CHANGE = {"below": "falls", "above": "rises", "unclear": "shows no clear change"}
