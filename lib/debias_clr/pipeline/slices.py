"""An audit's parts: all the stays, and those of each period and site."""

from collections.abc import Callable, Iterable

import pandas as pd

from debias_clr.stages.cohort_tables import common
from debias_clr.stages.dataset import Dataset


def by_slice(
    data: Dataset,
    columns: Iterable[str],
    quotable_from: int,
    measure: Callable[[Dataset], list[dict]],
) -> pd.DataFrame:
    """Rare labels are pooled. A column with one value would add nothing to `all`."""
    parts = [("all", "all", data)]
    for column in columns:
        if column in data.stays and data.stays[column].nunique(dropna=False) > 1:
            labels = common(data.stays[column], data.stays, quotable_from).fillna("unknown")
            parts += [
                (column, label, data.subset((labels == label).to_numpy()))
                for label in sorted(set(labels))
            ]
    return pd.DataFrame(
        {"by": by, "slice": label, **row} for by, label, own in parts for row in measure(own)
    )
