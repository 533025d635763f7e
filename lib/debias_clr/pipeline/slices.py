"""An audit's parts: all the stays, each group's, and those of each period, region and site."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from debias_clr.evaluation.dataset import Dataset
from debias_clr.report.cohort_tables import common

COLUMNS = ("period", "region", "site")
ALL, GROUP, UNKNOWN = "all", "group", "unknown"


class Slice(NamedTuple):
    """`rows` is a mask of the stays. `attribute` is that of a group."""

    by: str
    label: str
    rows: np.ndarray
    attribute: str | None = None


def slices_of(data: Dataset, columns: Iterable[str], quotable_from: int) -> list[Slice]:
    """All the stays, and then those of each value of these columns, such as each site.

    Rare labels are pooled. A column with one value is left out, since it would add nothing.
    """
    found = [Slice(ALL, ALL, np.ones(len(data.stays), bool))]
    for column in columns:
        if column in data.stays and data.stays[column].nunique(dropna=False) > 1:
            labels = common(data.stays[column], data.stays, quotable_from).fillna(UNKNOWN)
            found += [
                Slice(column, each, (labels == each).to_numpy()) for each in sorted(set(labels))
            ]
    return found


def groups_of(data: Dataset, attributes: Iterable[str]) -> list[Slice]:
    return [
        Slice(GROUP, label, data.groups(attribute) == code, attribute)
        for attribute in attributes
        for code, label in enumerate(data.pair(attribute))
    ]
