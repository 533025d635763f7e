"""Rows of the long-form tables.

`patients` is the fewest distinct patients that a row rests on, counts or gives away. The public
writer uses it to suppress small cells, and does not publish it: see `report/disclosure.py`. Nor
does it publish `draws`, from which later notebooks make paired contrasts.

Rounding alone does not protect a small count, since the rounded parts of a whole can add up to
just one value for it. So each small count has a partner that is hidden too, in every table.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from debias_clr.errors import TooFewError
from debias_clr.evaluation.bootstrap import summarise
from debias_clr.rounding import MIN_PATIENTS

NO_PATIENTS = {"patients": 0}  # For a row that is about no patient.


def fewest_patients(patients: ArrayLike, *sides: ArrayLike) -> int:
    """The fewest distinct patients in any occupied cell, once the stays are split by `sides`."""
    ids = pd.Series(np.asarray(patients))
    if ids.empty or not sides:
        return ids.nunique()
    return int(ids.groupby([np.asarray(side) for side in sides], dropna=False).nunique().min())


def count(stays: pd.DataFrame, **keys: object) -> dict:
    """A row with these keys, whose value is the number of stays."""
    patients = stays["patient_id"].nunique()
    return {**keys, "metric": "stays", "value": len(stays), "patients": patients}


def counts_of(parts: Mapping[Any, pd.DataFrame], column: str, **keys: object) -> list[dict]:
    """Rows that count the stays of each part of a whole, with the part's name in `column`.

    A small part would be the whole less the others. So the next smallest parts share its
    `patients`, until at least two are hidden, with enough patients between them.
    """
    rows = [count(stays, **keys, **{column: label}) for label, stays in parts.items()]
    by_size = sorted((row for row in rows if row["patients"]), key=lambda row: row["patients"])
    sizes = [row["patients"] for row in by_size]
    for place, row in enumerate(by_size):
        if sizes[0] < MIN_PATIENTS and sum(sizes[:place]) < MIN_PATIENTS:
            row["patients"] = sizes[0]
    return rows


def count_among(stays: pd.DataFrame, chosen: pd.Series, **keys: object) -> dict:
    """A row that counts the `chosen` stays out of `n`, and so also gives away the others."""
    fewest = fewest_patients(stays["patient_id"], chosen)
    return count(stays[chosen], **keys) | {"n": len(stays), "patients": fewest}


def at_most(row: dict, patients: int) -> dict:
    """The row, resting on at most so many `patients`, so that it is hidden if those are few."""
    return row | {"patients": fewest_of([row["patients"], patients])}


def fewest_of(counts: Iterable[int]) -> int:
    """The least that is not zero. An empty cell gives nobody away."""
    return min(filter(None, counts), default=0)


def hidden_together(rows: list[dict]) -> list[dict]:
    """Each row is hidden if any is, so that each is the others' partner."""
    fewest = fewest_of(row["patients"] for row in rows)
    return [at_most(row, fewest) for row in rows]


def sizes_of(patients: np.ndarray, y: np.ndarray | None = None, *sides: np.ndarray) -> dict:
    """`n`, `events` and `patients` of an estimate made on these stays, with these classes.

    `sides` are whatever else it splits them by.
    """
    if y is None:
        return {"n": len(patients), "patients": fewest_patients(patients)}
    return {"n": len(y), "events": int(y.sum()), "patients": fewest_patients(patients, y, *sides)}


def estimate(metric: str, values: np.ndarray | float, **keys: object) -> dict:
    """A row with these keys. `values` is one number, or the sample's and then each draw's."""
    if np.isnan(np.ravel(values)[0]):
        return not_estimated(metric, "too few stays: a class is absent", **keys)
    return {**keys, "metric": metric, **summarise(np.ravel(values)), "draws": np.ravel(values)}


def not_estimated(metric: str, reason: TooFewError | str, **keys: object) -> dict:
    """A row with these keys and no value, whose `status` says why."""
    return {**keys, "metric": metric, "status": str(reason)}


def estimates(metric: str, results: Mapping, column: str, **keys: object) -> list[dict]:
    """A row for each of the `Results`, with its name in `column`: its estimate, or why not."""
    rows = []
    for name in results:
        own = keys | {column: name}
        try:
            rows.append(estimate(metric, results[name], **own))
        except TooFewError as reason:
            rows.append(not_estimated(metric, reason, **own))
    return rows
